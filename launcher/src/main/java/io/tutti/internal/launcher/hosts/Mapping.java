package io.tutti.internal.launcher.hosts;

import io.tutti.internal.launcher.LaunchException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** How ranks are dealt to hosts. Once all slots are taken, dealing starts over. */
public enum Mapping {
    /** A host's slots are filled before the next host's. */
    SLOT,
    /** Each host gets one rank in turn. */
    NODE;

    /** Adds up the entries of each host, in the order of their first. */
    public static List<Host> merge(List<Host> entries) {
        Map<String, Host> hosts = new LinkedHashMap<>();
        entries.forEach(entry -> hosts.merge(entry.destination(), entry, Host::plus));
        return List.copyOf(hosts.values());
    }

    /** The host of each rank. */
    public List<Host> deal(int ranks, List<Host> hosts) {
        long room = hosts.stream().mapToLong(Host::maxSlots).sum();
        if (room < ranks) {
            throw new LaunchException(ranks + " ranks are more than the " + room + " that max_slots allows");
        }
        List<Host> dealt = new ArrayList<>();
        int[] counts = new int[hosts.size()];
        for (long pass = 1; dealt.size() < ranks; ) {
            int before = dealt.size();
            for (int i = 0; i < hosts.size(); i++) {
                Host host = hosts.get(i);
                long free = Math.min(host.maxSlots(), pass * host.slots()) - counts[i];
                for (long turn = this == SLOT ? free : Math.min(free, 1); turn > 0 && dealt.size() < ranks; turn--) {
                    dealt.add(host);
                    counts[i]++;
                }
            }
            if (dealt.size() == before) {
                pass++;
            }
        }
        return dealt;
    }
}
