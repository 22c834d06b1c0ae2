package io.tutti.random;

import io.tutti.Ranks;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The ranks of a job and the links between them. Rings have most weight, since their jobs start soonest. */
enum Layout {
    RING_2("ring", 2, 8),
    RING_3("ring", 3, 8),
    RING_4("ring", 4, 6),
    IPC_3("ipc", 3, 1),
    UDP_2("udp", 2, 1),
    TWO_NODES_3("nodes", 3, 1),
    TWO_NODES_4("nodes", 4, 1);

    static final List<Layout> WEIGHTED = Stream.of(values())
            .flatMap(layout -> Collections.nCopies(layout.weight, layout).stream())
            .toList();

    final int size;
    private final String links;
    private final int weight;

    Layout(String links, int size, int weight) {
        this.links = links;
        this.size = size;
        this.weight = weight;
    }

    boolean isOneNode() {
        return !links.equals("nodes");
    }

    Ranks start() {
        // A close that an exception has led into a deadlock then gives up sooner.
        Map<String, String> settings = Map.of(
                "TUTTI_TRANSPORT",
                isOneNode() ? links : "auto",
                "TUTTI_DEADLINE",
                "8s",
                "TUTTI_DEADLOCK_AFTER",
                "100ms",
                "TUTTI_DEADLOCK",
                "off");
        return new Ranks(
                settings,
                IntStream.range(0, size).map(rank -> isOneNode() ? 0 : rank % 2).toArray());
    }
}
