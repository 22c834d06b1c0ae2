# For the benchmarks: two hosts in network namespaces, joined by a veth pair, and in $work/shell a stand-in for ssh.

first_host=10.231.0.1 second_host=10.231.0.2 on_first_host='' on_switch=''

# make_namespaces MTU [switched]: with a second word, a bridge in a third namespace stands between the two.
make_namespaces() {
  on_first_host="ip netns exec tutti-$$-$first_host"
  for host in $first_host $second_host; do
    ip netns add "tutti-$$-$host" || die "network namespaces take root and iproute2"
  done
  if [ $# -gt 1 ]; then
    ip netns add "tutti-$$-switch"
    on_switch="ip netns exec tutti-$$-switch"
    $on_switch ip link add switch up type bridge
    $on_switch ip link add first up master switch type veth peer name wire netns "tutti-$$-$first_host"
    $on_switch ip link add second up master switch type veth peer name wire netns "tutti-$$-$second_host"
  else
    $on_first_host ip link add wire type veth peer name wire netns "tutti-$$-$second_host"
  fi
  for host in $first_host $second_host; do
    ip -n "tutti-$$-$host" address add "$host/24" dev wire
    ip -n "tutti-$$-$host" link set wire mtu "$1" up
    ip -n "tutti-$$-$host" link set lo up
  done
  # The kernel reports a link's carrier up to a second late, and until then Java takes the link for down.
  sleep 1.1
  # Each host gets a name of its own, or Open MPI would take the two for one.
  cat >"$work/shell" <<SHELL
#!/bin/sh
host=\$1
shift
exec ip netns exec "tutti-$$-\$host" unshare --uts sh -c 'hostname "\$0" && exec sh -c "\$1"' "host-\${host##*.}" "\$*"
SHELL
  chmod +x "$work/shell"
}

remove_namespaces() {
  # What runs on the switch was started for it.
  [ -z "$on_switch" ] || ip netns pids "tutti-$$-switch" | xargs -r kill
  for host in ${on_first_host:+$first_host $second_host} ${on_switch:+switch}; do
    ip netns delete "tutti-$$-$host" || true
  done
  on_first_host='' on_switch=''
}
