package io.tutti.internal.transport;

import java.io.IOException;
import java.nio.file.Files;

/**
 * How large a rank's links are: as large as helps, but small enough that all ranks of the host fit its shared memory
 * even when every link is in use. The files are sparse, so running out later would crash the JVM.
 */
public record MemoryBudget(int ringCapacity, int termLength) {
    private static final int KIB = 1024;
    private static final int MIB = 1024 * KIB;

    private static final MemoryBudget SMALLEST = new MemoryBudget(32 * KIB, 64 * KIB);
    static final MemoryBudget LARGEST = new MemoryBudget(512 * KIB, 2 * MIB);

    /** The files of an Aeron driver, at the smallest sizes that it accepts. */
    static final long DRIVER_BYTES = 13 * MIB;

    /** What is left of them after {@link DriverSettings#launchSmall}, with room to grow. */
    private static final long SMALL_DRIVER_BYTES = MIB / 2;

    /** Where memory is plentiful, a rank with many peers still takes smaller links instead of more than this. */
    private static final long MAX_BYTES_PER_RANK = 128 * MIB;

    /**
     * The shared memory without which a node cannot run.
     *
     * @param remoteRanks how many ranks the other nodes have
     */
    public static long minimumBytes(int ranksOnNode, int remoteRanks, LinkKind withinNode) {
        boolean ipc = withinNode == LinkKind.IPC;
        int udp = remoteRanks + (withinNode == LinkKind.UDP ? ranksOnNode - 1 : 0);
        int local = ranksOnNode - 1 + remoteRanks - udp;
        long running = ranksOnNode * SMALLEST.bytesPerRank(ipc ? 0 : local, ipc ? local : 0, udp);
        // UDP drivers can start one at a time, and before any link is in use.
        long starting = udp == 0 ? 0 : DRIVER_BYTES + (ranksOnNode - 1) * SMALL_DRIVER_BYTES;
        return Math.max(running, starting) + (ipc ? DRIVER_BYTES : 0);
    }

    static MemoryBudget of(LinkPlan plan) throws IOException {
        return within(Files.getFileStore(plan.directory()).getUsableSpace(), plan);
    }

    static MemoryBudget within(long freeBytes, LinkPlan plan) {
        int ring = plan.peers(LinkKind.RING).length;
        int ipc = plan.peers(LinkKind.IPC).length;
        int udp = plan.peers(LinkKind.UDP).length;
        long needed = SMALLEST.bytesPerRank(ring, ipc, udp);
        if (needed > freeBytes) {
            throw new LinkException("too little shared memory: rank %d needs %d KiB in %s, which has %d KiB free"
                    .formatted(plan.rank(), needed / KIB, plan.directory(), freeBytes / KIB));
        }
        // Half is left for windows and for other jobs.
        long allowance = Math.min(MAX_BYTES_PER_RANK, freeBytes / 2 / plan.ranksOnHost());
        MemoryBudget budget = LARGEST;
        while (budget.bytesPerRank(ring, ipc, udp) > Math.max(allowance, needed)) {
            budget = budget.halved();
        }
        return budget;
    }

    /** A log of three terms that stays near the core's cache moves long messages faster than a wider window would. */
    int udpTermLength() {
        return Math.min(termLength, 512 * KIB);
    }

    private MemoryBudget halved() {
        return new MemoryBudget(
                Math.max(SMALLEST.ringCapacity, ringCapacity / 2), Math.max(SMALLEST.termLength, termLength / 2));
    }

    long bytesPerRank(int ringPeers, int ipcPeers, int udpPeers) {
        return (ringPeers == 0 ? 0 : RingFile.length(ringPeers, ringCapacity))
                + ipcPeers * logBytes(termLength)
                + (udpPeers == 0 ? 0 : SMALL_DRIVER_BYTES + 2L * udpPeers * logBytes(udpTermLength()));
    }

    private static long logBytes(int term) {
        return 3L * term + 4 * KIB;
    }
}
