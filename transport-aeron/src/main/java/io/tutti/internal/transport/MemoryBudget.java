package io.tutti.internal.transport;

import static io.aeron.logbuffer.LogBufferDescriptor.TERM_MIN_LENGTH;

/**
 * How large a rank's links may grow: as large as helps, but small enough that the ranks of a host fit its shared memory
 * together. Links within the node and UDP links have an allowance each, so a larger job does not shrink the rings.
 *
 * @param udpAllowance what the logs of the larger UDP links may take together
 */
public record MemoryBudget(int ringCapacity, int ipcTermLength, long udpAllowance) {
    private static final int KIB = 1024;
    private static final int MIB = 1024 * KIB;

    private static final MemoryBudget SMALLEST = new MemoryBudget(32 * KIB, 64 * KIB, 0);

    /** For the links to other jobs, which the budget of this one has not counted on. */
    static final MemoryBudget FOR_GUESTS = new MemoryBudget(0, 0, 16 * MIB);

    /** A log of three terms that stays near the core's cache moves long messages faster than a wider window would. */
    static final int MAX_UDP_TERM_LENGTH = 512 * KIB;

    /** The files of an Aeron driver, at the smallest sizes that it accepts. */
    static final long DRIVER_BYTES = 13 * MIB;

    /** What is left of them after {@link DriverSettings#launchSmall}, with room to grow. */
    private static final long SMALL_DRIVER_BYTES = MIB / 2;

    /** Where memory is plentiful, a rank with many peers still takes smaller links instead of more than this. */
    private static final long MAX_BYTES_PER_RANK = 128 * MIB;

    /** A rank has a UDP link to the peer that it watches, and one to the peer that watches it. */
    private static final int MIN_UDP_LINKS = 2;

    /**
     * The shared memory without which a node cannot start.
     *
     * @param remoteRanks how many ranks the other nodes have
     */
    public static long minimumBytes(int ranksOnNode, int remoteRanks, LinkKind withinNode) {
        boolean ipc = withinNode == LinkKind.IPC;
        int udp = remoteRanks + (withinNode == LinkKind.UDP ? ranksOnNode - 1 : 0);
        int local = ranksOnNode - 1 + remoteRanks - udp;
        long running = ranksOnNode * (SMALLEST.bytesWithinNode(ipc ? 0 : local, ipc ? local : 0) + minUdpBytes(udp));
        // UDP drivers can start one at a time, and before any link is in use.
        long starting = udp == 0 ? 0 : DRIVER_BYTES + (ranksOnNode - 1) * SMALL_DRIVER_BYTES;
        return Math.max(running, starting) + (ipc ? DRIVER_BYTES : 0);
    }

    private static long minUdpBytes(int peers) {
        return peers == 0 ? 0 : SMALL_DRIVER_BYTES + Math.min(peers, MIN_UDP_LINKS) * 2L * logBytes(TERM_MIN_LENGTH);
    }

    static MemoryBudget of(LinkPlan plan, SharedMemory memory) {
        return within(memory.freeBytes(2 * MAX_BYTES_PER_RANK * plan.ranksOnHost()), plan);
    }

    static MemoryBudget within(long freeBytes, LinkPlan plan) {
        int ring = plan.peers(LinkKind.RING).length;
        int ipc = plan.peers(LinkKind.IPC).length;
        long least = SMALLEST.bytesWithinNode(ring, ipc);
        long needed = least + minUdpBytes(plan.peers(LinkKind.UDP).length);
        if (needed > freeBytes) {
            throw new SharedMemoryException(
                    "too little shared memory: rank %d needs %d KiB in %s, which has %d KiB free"
                            .formatted(plan.rank(), needed / KIB, plan.directory(), freeBytes / KIB));
        }
        // Half for the node's links and a quarter for UDP. The rest is left for windows and for other jobs.
        long allowance = Math.min(MAX_BYTES_PER_RANK, freeBytes / 2 / plan.ranksOnHost());
        MemoryBudget budget = new MemoryBudget(512 * KIB, 2 * MIB, allowance / 2);
        while (budget.bytesWithinNode(ring, ipc) > Math.max(allowance, least)) {
            budget = budget.halved();
        }
        return budget;
    }

    /** For a UDP link that opens beside so many others. The first links of a rank tend to be its busiest. */
    int udpTermLength(int openLinks) {
        int length = MAX_UDP_TERM_LENGTH;
        // Each has a log for either direction, and half of the allowance is left for later, smaller links.
        while (length > TERM_MIN_LENGTH && (openLinks + 1) * 2L * logBytes(length) > udpAllowance / 2) {
            length /= 2;
        }
        return length;
    }

    private MemoryBudget halved() {
        return new MemoryBudget(
                Math.max(SMALLEST.ringCapacity, ringCapacity / 2),
                Math.max(SMALLEST.ipcTermLength, ipcTermLength / 2),
                udpAllowance);
    }

    long bytesWithinNode(int ringPeers, int ipcPeers) {
        return (ringPeers == 0 ? 0 : RingFile.length(ringPeers, ringCapacity)) + ipcPeers * logBytes(ipcTermLength);
    }

    private static long logBytes(int term) {
        return 3L * term + 4 * KIB;
    }
}
