package io.tutti.internal.control.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DeadlockTest {

    @Test
    void findsTheCycleBehindThoseThatWaitForIt() {
        Map<Integer, Snapshot> ranks =
                Map.of(0, needing(3), 1, needing(2), 2, needing(3), 3, needing(1), 4, needing(5));

        assertThat(Deadlock.between(ranks, ranks))
                .contains(new Deadlock(List.of(1, 2, 3), new TreeSet<>(Set.of(0, 1, 2, 3))));
    }

    @Test
    void isNoneIfARankHasMovedOrMayStillGetAFrame() {
        Map<Integer, Snapshot> embrace = Map.of(0, needing(1), 1, needing(0));
        Snapshot moved = new Snapshot(8, true, needing(0).waits(), List.of(), List.of());
        Snapshot sending = new Snapshot(7, true, needing(0).waits(), List.of(0), List.of());
        Snapshot fresh = new Snapshot(7, false, needing(0).waits(), List.of(), List.of());

        assertThat(Deadlock.between(embrace, embrace)).isPresent();
        assertThat(Deadlock.between(embrace, Map.of(0, needing(1), 1, moved))).isEmpty();
        assertThat(Deadlock.between(embrace, Map.of(0, needing(1), 1, sending))).isEmpty();
        assertThat(Deadlock.between(Map.of(0, needing(1), 1, fresh), embrace)).isEmpty();
    }

    @Test
    void aLongCycleHasAShortHeadline() {
        Map<Integer, Snapshot> ring = IntStream.range(0, 4096)
                .boxed()
                .collect(Collectors.toMap(rank -> rank, rank -> needing((rank + 1) % 4096)));

        assertThat(Deadlock.among(ring).orElseThrow().headline())
                .endsWith("14, 15 and 4080 more each wait for the next, and the last for the first");
    }

    private static Snapshot needing(int rank) {
        return new Snapshot(7, true, List.of(List.of(List.of(rank))), List.of(), List.of());
    }
}
