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
    private static final long SPIN_NS = 50_000;

    /** After this much of a wait, the cost of a wake-up no longer counts. */
    static final long YIELD_NS = 2_000_000;

    /**
     * The first wait after so long a pause does not yield. The other rank has blocked by then, and once woken it often
     * gets no core until this one blocks.
     */
    private static final long SILENCE_NS = 100_000_000;

    /** A yield that lasts so long has given away a time slice. */
    private static final long SLOW_YIELD_NS = 1_000_000;

    /** About what a wake-up costs both ranks, and so what a quick yield saves. */
    private static final long WAKE_UP_NS = 50_000;

    /** Savings beyond this are forgotten, so that a new busy thread is soon noticed. */
    private static final long MAX_SAVINGS_NS = 10_000_000;

    /** A short wait never reads the clock. */
    private static final int POLLS_PER_CLOCK_READ = 8;

    private static final int MAX_SPINS_SKIPPED = 256;

    /** Yields are suspended for a multiple of what the slow one lost, which doubles while they stay slow. */
    private static final int MIN_PENALTY = 1;

    private static final int MAX_PENALTY = 64;
    private static final long MAX_SUSPENSION_NS = 1_000_000_000;

    private enum Spin {
        NOT_BEGUN,
        UNDER_WAY,
        OVER
    }

    private final CoreShare share;
    private Spin spin = Spin.NOT_BEGUN;
    private int spinPolls;
    private long spinStartNs;
    private int skipsAfterFailure;
    private int spinsToSkip;
    private int penalty = MIN_PENALTY;
    private long savingsNs;
    private long yieldsResumeNs;
    private long lastWaitStartNs;

    IdlePolicy(CoreShare share, long nowNs) {
        this.share = share;
        yieldsResumeNs = nowNs;
        lastWaitStartNs = nowNs;
    }

    /** Whether the next spin is likely to pay. */
    boolean favorsSpin() {
        return share != CoreShare.SHARED && spinsToSkip == 0;
    }

    /** Notes that a poll has found something, or that a wait is over. The next idle poll may begin a new spin. */
    void onProgress() {
        skipsAfterFailure = spin == Spin.UNDER_WAY ? 0 : skipsAfterFailure;
        spin = Spin.NOT_BEGUN;
    }

    /** Spins for a moment, after a poll that found nothing. Returns false instead if spinning is over. */
    boolean spin() {
        if (spin == Spin.NOT_BEGUN) {
            spin = favorsSpin() ? Spin.UNDER_WAY : Spin.OVER;
            spinsToSkip = Math.max(0, spinsToSkip - 1);
            spinPolls = 0;
        }
        if (spin == Spin.UNDER_WAY && ++spinPolls % POLLS_PER_CLOCK_READ == 0) {
            checkSpin(System.nanoTime());
        }
        Thread.onSpinWait();
        return spin == Spin.UNDER_WAY;
    }

    private void checkSpin(long nowNs) {
        if (spinPolls == POLLS_PER_CLOCK_READ) {
            spinStartNs = nowNs;
        } else if (nowNs - spinStartNs >= SPIN_NS) {
            spin = Spin.OVER;
            spinsToSkip = skipsAfterFailure;
            skipsAfterFailure = Math.min(MAX_SPINS_SKIPPED, 2 * skipsAfterFailure + 1);
        }
    }

    boolean mayYield(long nowNs, long waitedNs) {
        long startNs = nowNs - waitedNs;
        if (startNs - lastWaitStartNs > SILENCE_NS && startNs - yieldsResumeNs >= 0) {
            yieldsResumeNs = startNs + YIELD_NS;
        }
        lastWaitStartNs = startNs;
        return share != CoreShare.THROTTLED && waitedNs < YIELD_NS && nowNs - yieldsResumeNs >= 0;
    }

    /** A slow yield is paid from what the quick ones have saved. If that is not enough, yields are suspended. */
    void onYielded(long startNs, long endNs) {
        long lostNs = endNs - startNs;
        if (lostNs < SLOW_YIELD_NS) {
            savingsNs = Math.min(MAX_SAVINGS_NS, savingsNs + WAKE_UP_NS);
            penalty = savingsNs >= SLOW_YIELD_NS ? MIN_PENALTY : penalty;
        } else if (savingsNs >= lostNs) {
            savingsNs -= lostNs;
        } else {
            savingsNs = 0;
            yieldsResumeNs = endNs + Math.min(MAX_SUSPENSION_NS, penalty * lostNs);
            penalty = Math.min(MAX_PENALTY, 2 * penalty);
        }
    }
}
