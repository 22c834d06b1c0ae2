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
# Only Linux shows variables, with null bytes between them, which only GNU's grep reads past. Head names each file that
# it copies. A variable could imitate such a name, so each find is checked in its own file.
orphans=$(head -c 1000000 /proc/[0-9]*/environ | tr '\000' '\n' | WANTED="TUTTI_JOB=$job" awk -F / '
  /^==> / { pid = $3 + 0 }
  $0 == ENVIRON["WANTED"] { print pid }' | while read -r pid; do
  tr '\000' '\n' <"/proc/$pid/environ" | grep -qxF "TUTTI_JOB=$job" && echo "$pid"
done)
kill -s KILL "$@" $descendants $orphans

cd /
rm -rf "$job" || { sleep 1; rm -rf "$job"; }
