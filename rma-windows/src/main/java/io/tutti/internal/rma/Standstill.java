package io.tutti.internal.rma;

import io.tutti.buffer.Buffer;
import io.tutti.internal.data.Region;
import io.tutti.internal.runtime.progress.Progress;
import java.util.Arrays;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds out whether a wait for the other ranks is hopeless because they all wait for something else. It serves calls
 * that also run while an exception unwinds, when the others may be waiting for this very rank. It needs the lock.
 */
final class Standstill {
    private final Home home;
    private final Target[] targets;
    private final long periodNs;
    private final long[] waits;
    private final @Nullable Reply[] probes;
    private long[] earlierWaits;
    private long lastProbeNs = System.nanoTime();

    /** A standstill is found after three periods: one to begin asking, and one after each of two answers. */
    Standstill(Home home, Target[] targets, long periodNs) {
        this.home = home;
        this.targets = targets;
        this.periodNs = periodNs;
        probes = new Reply[targets.length];
        waits = new long[targets.length];
        Arrays.fill(waits, Progress.NO_WAIT);
        earlierWaits = waits.clone();
    }

    /** Whether each other rank that remains has been in one and the same wait for a period. Call it now and then. */
    boolean isFound() {
        if (System.nanoTime() - lastProbeNs < periodNs) {
            return false;
        }
        lastProbeNs = System.nanoTime();
        int[] others = IntStream.range(0, targets.length)
                .filter(rank -> rank != home.self && !home.isGone(rank))
                .toArray();
        if (IntStream.of(others)
                .mapToObj(rank -> probes[rank])
                .anyMatch(probe -> probe != null && !probe.isReached())) {
            return false;
        }
        if (IntStream.of(others)
                .allMatch(rank -> waits[rank] != Progress.NO_WAIT && waits[rank] == earlierWaits[rank])) {
            return true;
        }
        earlierWaits = waits.clone();
        IntStream.of(others).forEach(this::probe);
        return false;
    }

    private void probe(int rank) {
        Line line = targets[rank].line;
        probes[rank] = line.expect(RequestFrame.REPLY_TAG, Region.of(Buffer.of(waits, rank, 1)), 0, Long.BYTES);
        // Not on the line, which a close drains: a rank that closes meanwhile will never take this request.
        home.send(rank, home.frame(0).begin(RequestFrame.Kind.PROBE, 0));
    }

    /** Stops waiting for answers. Only a closed window may do so, since they would pass for later replies. */
    void abandon() {
        Arrays.stream(probes).filter(Objects::nonNull).forEach(Reply::cancel);
    }
}
