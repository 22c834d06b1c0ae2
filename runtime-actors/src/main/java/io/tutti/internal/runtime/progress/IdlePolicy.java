package io.tutti.internal.runtime.progress;

/**
 * What a waiter does while its polls find nothing: it spins, then yields, then blocks. It leaves out a step that has
 * lately not paid.
 *
 * <p>A spin pays if the answer comes within it, which it cannot while the awaited rank needs this very core. A yield
 * pays while only ranks want the core, since they soon yield it back. A compiler or a busy thread of the program keeps
 * it for a whole time slice, and only a thread that has blocked can be woken before that is over.
 */
final class IdlePolicy {
    /** Longer than a wake-up, or two ranks that have once blocked would go on waking each other. */
    static final long SPIN_NS = 50_000;

    /** After this much of a wait, the cost of a wake-up no longer counts. */
    static final long YIELD_NS = 2_000_000;

    /** A yield that lasts so long has given away a time slice. */
    static final long SLOW_YIELD_NS = 500_000;

    private static final int MAX_SPINS_SKIPPED = 256;

    /** Yields are suspended for a multiple of what the slow one lost, which doubles while they stay slow. */
    private static final int MIN_PENALTY = 4;

    private static final int MAX_PENALTY = 256;
    private static final long MAX_SUSPENSION_NS = 1_000_000_000;

    private final CoreShare share;
    private int skipsAfterFailure;
    private int spinsToSkip;
    private int penalty = MIN_PENALTY;
    private long yieldsResumeNs;

    IdlePolicy(CoreShare share, long nowNs) {
        this.share = share;
        yieldsResumeNs = nowNs;
    }

    /** Whether the next spin is likely to pay. */
    boolean favorsSpin() {
        return share != CoreShare.SHARED && spinsToSkip == 0;
    }

    /** The same, asked once for each spin that could begin. */
    boolean takeSpin() {
        boolean isFavored = favorsSpin();
        spinsToSkip = Math.max(0, spinsToSkip - 1);
        return isFavored;
    }

    void onSpinAnswered() {
        skipsAfterFailure = 0;
    }

    void onSpinInVain() {
        spinsToSkip = skipsAfterFailure;
        skipsAfterFailure = Math.min(MAX_SPINS_SKIPPED, 2 * skipsAfterFailure + 1);
    }

    boolean mayYield(long nowNs, long waitedNs) {
        return share != CoreShare.THROTTLED && waitedNs < YIELD_NS && nowNs - yieldsResumeNs >= 0;
    }

    void onYielded(long startNs, long endNs) {
        long lostNs = endNs - startNs;
        if (lostNs >= SLOW_YIELD_NS) {
            boolean havePaid = startNs - yieldsResumeNs > MIN_PENALTY * lostNs;
            penalty = havePaid ? Math.max(MIN_PENALTY, penalty / 4) : Math.min(MAX_PENALTY, 2 * penalty);
            yieldsResumeNs = endNs + Math.min(MAX_SUSPENSION_NS, penalty * lostNs);
        }
    }
}
