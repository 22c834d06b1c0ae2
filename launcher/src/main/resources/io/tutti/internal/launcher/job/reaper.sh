# Cleans up after the job in directory $1, however its launcher ends. See Reaper.java.
trap '' HUP INT QUIT TERM
job=$1

# Each line names a rank that has exited. What it left running goes with it.
while read -r pid; do
  kill -s KILL -- "-$pid"
  rm -f "$job/pids/$pid"
done

# The launcher is done or dead. After the move, a rank that is only now starting cannot register, and gives up.
mv "$job/pids" "$job/doomed" && cd "$job/doomed" && set -- [0-9]* && [ -e "$1" ] && {
  # Descendants that have left their rank's process group are found through their parents.
  descendants=$(ps -A -o pid= -o ppid= | awk -v ranks="$*" '
    function visit(pid, child) { for (child in parent) if (parent[child] == pid) { print child; visit(child) } }
    { parent[$1] = $2 }
    END { for (i = split(ranks, pids); i > 0; i--) visit(pids[i]) }')
  for pid in "$@" $descendants; do
    kill -s KILL -- "-$pid" "$pid"
  done
}
cd /
rm -rf "$job" || { sleep 1; rm -rf "$job"; }
