# Cleans up after the job in directory $1, however its launcher ends. See Reaper.java.
trap '' HUP INT QUIT TERM
job=$1

# Each line names a rank that has exited.
while read -r pid; do
  rm -f "$job/pids/$pid"
done

# The launcher is done or dead. After the move, a rank that is only now starting cannot register, and gives up.
mv "$job/pids" "$job/doomed" && cd "$job/doomed" && set -- [0-9]* && [ -e "$1" ] || set --

# Descendants are found through their parents, and orphans by the variable that they have inherited.
descendants=$([ $# = 0 ] || ps -A -o pid= -o ppid= | awk -v ranks="$*" '
  function visit(pid, child) { for (child in parent) if (parent[child] == pid) { print child; visit(child) } }
  { parent[$1] = $2 }
  END { for (i = split(ranks, pids); i > 0; i--) visit(pids[i]) }')
# Only Linux shows the variables of a process. Those of another job may begin alike, so the match must be whole.
orphans=$(grep -lsF "TUTTI_JOB=$job" /proc/[0-9]*/environ | while read -r file; do
  tr '\000' '\n' <"$file" | grep -qxF "TUTTI_JOB=$job" && echo "$file"
done | cut -d / -f 3)
kill -s KILL "$@" $descendants $orphans

cd /
rm -rf "$job" || { sleep 1; rm -rf "$job"; }
