package io.tutti.internal.rma;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.agrona.BitUtil;

/**
 * The synchronisation state of one rank's part of a window. Ranks that have it mapped work on it directly, and the
 * rank's {@link SyncActor} does so for the others.
 *
 * <pre>
 * next ticket | guard, signal waiters, is lent, promotions | a lock claim for each rank |
 * for each kind of notice, a count for each rank
 * </pre>
 *
 * <p>The lock is a bakery: a rank takes a ticket, writes it into its claim, and holds the lock once no conflicting
 * claim has an earlier one. So nobody is overtaken unless by {@link #promote}, a waiter can withdraw, and it
 * knows whom it waits for.
 */
@SuppressWarnings("EnumOrdinal") // ordinals are rows
final class SyncState {
    static final int NOBODY = -1;

    private static final VarHandle LONGS = MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.nativeOrder());
    private static final int LINE = 128;
    private static final int TICKET = 0;
    private static final int GUARD = LINE;
    private static final int SIGNAL_WAITERS = GUARD + Long.BYTES;
    private static final int IS_LENT = SIGNAL_WAITERS + Long.BYTES;
    private static final int PROMOTIONS = IS_LENT + Long.BYTES;
    private static final int CLAIMS = 2 * LINE;

    // A claim is 0, or a ticket above one of these bits.
    private static final long SHARED = 1;
    private static final long EXCLUSIVE = 2;
    private static final int TICKET_SHIFT = 2;

    private final ByteBuffer block;
    private final int ranks;

    SyncState(ByteBuffer block, int ranks) {
        this.block = block;
        this.ranks = ranks;
    }

    /** A block of the rank's own memory, for a window that is not mapped. */
    static SyncState unshared(int ranks) {
        return new SyncState(ByteBuffer.allocateDirect(bytes(ranks)), ranks);
    }

    SyncState copy() {
        SyncState copy = unshared(ranks);
        copy.block.put(0, block, 0, bytes(ranks));
        return copy;
    }

    static int bytes(int ranks) {
        return CLAIMS + (1 + SyncMessage.values().length) * rowBytes(ranks);
    }

    private static int rowBytes(int ranks) {
        return BitUtil.align(ranks * Long.BYTES, LINE);
    }

    void claim(int rank, LockMode mode) {
        long bit = mode == LockMode.SHARED ? SHARED : EXCLUSIVE;
        // Until its ticket is written the claim counts as the earliest, or a later one could slip past it.
        LONGS.setRelease(block, claimOf(rank), bit);
        long ticket = (long) LONGS.getAndAdd(block, TICKET, 1L) + 1;
        LONGS.setVolatile(block, claimOf(rank), ticket << TICKET_SHIFT | bit);
    }

    void withdraw(int rank) {
        LONGS.setVolatile(block, claimOf(rank), 0L);
    }

    boolean hasClaim(int rank) {
        return read(claimOf(rank)) != 0;
    }

    /** The rank with the earliest of the claims that keep this one's waiting, or {@link #NOBODY}. */
    int blockerOf(int rank) {
        long promotions;
        int blocker;
        // A promoted claim may appear behind the search, and the one whose ticket it took may go ahead of it.
        do {
            promotions = read(PROMOTIONS);
            blocker = findBlockerOf(rank);
        } while (blocker == NOBODY && promotions != read(PROMOTIONS));
        return blocker;
    }

    /** Gives a shared claim the ticket of the earliest shared one. Only the owner's actor may call it. */
    void promote(int rank) {
        long own = read(claimOf(rank));
        for (int other = 0; other < ranks; other++) {
            long claim = read(claimOf(other));
            if ((own & claim & SHARED) != 0 && claim > SHARED && claim < own) {
                LONGS.setVolatile(block, claimOf(rank), claim);
                LONGS.getAndAdd(block, PROMOTIONS, 1L);
                // If that claim has gone meanwhile, an exclusive one may hold the lock by now.
                own = read(claimOf(other)) == claim ? claim : own;
                LONGS.setVolatile(block, claimOf(rank), own);
            }
        }
    }

    private int findBlockerOf(int rank) {
        long own = read(claimOf(rank));
        long earliest = own;
        int blocker = NOBODY;
        for (int other = 0; other < ranks; other++) {
            long claim = read(claimOf(other));
            if (claim != 0 && claim < earliest && ((claim | own) & EXCLUSIVE) != 0) {
                earliest = claim;
                blocker = other;
            }
        }
        return blocker;
    }

    void record(SyncMessage notice, int sender) {
        LONGS.setRelease(block, countOf(notice, sender), count(notice, sender) + 1);
    }

    long count(SyncMessage notice, int sender) {
        return read(countOf(notice, sender));
    }

    /** Counts the owner's threads that wait for a signal, so that other ranks wake it only then. */
    void addSignalWaiters(long change) {
        LONGS.getAndAdd(block, SIGNAL_WAITERS, change);
    }

    boolean hasSignalWaiters() {
        return read(SIGNAL_WAITERS) != 0;
    }

    /** Notes that a program has got a buffer of this part, which must stay valid for as long as it is reachable. */
    void markLent() {
        LONGS.setVolatile(block, IS_LENT, 1L);
    }

    boolean isLent() {
        return read(IS_LENT) != 0;
    }

    /** The word of the {@link AccumulateLock}. */
    ByteBuffer guardWord() {
        return block.slice(GUARD, Integer.BYTES);
    }

    private long read(int index) {
        return (long) LONGS.getVolatile(block, index);
    }

    private static int claimOf(int rank) {
        return CLAIMS + rank * Long.BYTES;
    }

    private int countOf(SyncMessage notice, int sender) {
        return claimOf(sender) + (1 + notice.ordinal()) * rowBytes(ranks);
    }
}
