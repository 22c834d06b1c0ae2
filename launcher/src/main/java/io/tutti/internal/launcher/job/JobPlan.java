package io.tutti.internal.launcher.job;

import io.tutti.internal.transport.MemoryBudget;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** The shape of a job: how many ranks, on how many nodes, joined how, for how long. */
public record JobPlan(int ranks, int nodes, Transport transport, Optional<Duration> timeout, OnFailure onFailure) {

    /** What becomes of the job when a rank dies. */
    public enum OnFailure {
        ABORT,
        CONTINUE
    }

    /** The link within a node. Between nodes it is always UDP. */
    public enum Transport {
        AUTO,
        RING,
        IPC,
        UDP
    }

    int ranksOn(int node) {
        return ranks / nodes + (node < ranks % nodes ? 1 : 0);
    }

    /** The node of each rank: blocks, as even as possible. */
    List<Integer> nodeOfEachRank() {
        List<Integer> map = new ArrayList<>();
        for (int node = 0; node < nodes; node++) {
            map.addAll(Collections.nCopies(ranksOn(node), node));
        }
        return List.copyOf(map);
    }

    long minimumSharedBytes() {
        if (transport == Transport.UDP) {
            return ranks * MemoryBudget.minimumBytes(1, ranks - 1, false);
        }
        long bytes = 0;
        for (int node = 0; node < nodes; node++) {
            bytes += MemoryBudget.minimumBytes(ranksOn(node), ranks - ranksOn(node), transport == Transport.IPC);
        }
        return bytes;
    }
}
