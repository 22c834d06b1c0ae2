# Run by sh on another host, which has read all of this before the launcher says more. See RemoteShell.java.
# The launcher has set $java to its own JVM, and $cache to the user's choice, if any.
cache=${cache:-${XDG_CACHE_HOME:-$HOME/.cache}/tutti}
(umask 077 && mkdir -p "$cache") && cache=$(cd "$cache" && pwd) || exit
[ -x "$java" ] || java=$(command -v "${JAVA_HOME:+$JAVA_HOME/bin/}java") || {
  echo "cannot find java on the PATH; name it with --remote-java" >&2
  exit 127
}
# As in bin/tutti, Java needs a locale for arguments that are not ASCII.
case ${LC_ALL:-${LC_CTYPE:-${LANG:-C}}} in
  C | POSIX) if [ -n "${LC_ALL:-}" ]; then export LC_ALL=C.UTF-8; else export LC_CTYPE=C.UTF-8; fi ;;
esac
printf '\ntutti-cache %s\n' "$cache"

read -r names
missing=
for name in $names; do
  [ -f "$cache/$name" ] || missing="$missing $name"
done
echo "tutti-missing $missing"

# Hosts may share the cache, so a jar gets its name only once it is whole.
for name in $missing; do
  read -r size && part=$(mktemp "$cache/part.XXXXXX") || exit
  head -c "$size" >"$part" && [ $(wc -c <"$part") = "$size" ] && mv -f "$part" "$cache/$name" || {
    rm -f "$part"
    exit 1
  }
  echo "tutti-stored "
done

read -r classpath
read -r arguments
exec "$java" -cp "$classpath" $arguments
