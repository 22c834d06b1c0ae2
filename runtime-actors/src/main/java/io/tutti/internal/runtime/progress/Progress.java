package io.tutti.internal.runtime.progress;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Moves a rank forward on the threads that wait for it, so that no message changes threads.
 *
 * <p>A call runs between {@link #enter} and {@link #exit}. While it waits it polls, for itself and for everyone else:
 * first spinning, then yielding, then between naps that grow with the time waited. If another thread is polling
 * already it naps at once, and that thread wakes it. When no thread polls, {@link Standby} does.
 */
@SuppressWarnings("ThreadPriorityCheck") // yielding is how ranks that share a core take turns
public final class Progress {
    public static final long FOREVER = Long.MAX_VALUE;
    public static final long NO_WAIT = -1;

    /** A waiter takes one frame at a time: looking for a second would cost a cache miss before it can return. */
    private static final int WAITING_LIMIT = 1;

    private static final long NOT_IDLE = Long.MIN_VALUE;
    private static final int BATCH_LIMIT = 64;
    private static final int LINGER_POLLS = 256;

    /** A short wait never reads the clock. */
    private static final int POLLS_PER_CLOCK_READ = 8;

    private static final long SPIN_NS = 20_000;
    private static final long YIELD_NS = 2_000_000;
    private static final long MIN_NAP_NS = 50_000;
    /** Each waking costs tens of microseconds, and an idle rank should take well under 2% of a core. */
    static final long MAX_NAP_NS = 40_000_000;

    /** A nap lasts this fraction of the time waited so far, which bounds the delay that it can add. */
    static final int NAP_DIVISOR = 32;

    /** A longer time-out is none. */
    private static final long MAX_TIMEOUT_NS = FOREVER / 2;

    private final ProgressLock lock = new ProgressLock();
    private final Sleepers sleepers = new Sleepers();
    private final Tasks tasks = new Tasks(lock);
    private final Callbacks callbacks = new Callbacks();
    private final long firstThread = Thread.currentThread().getId();
    private final Engine engine;
    private final Core core;

    private int awakeWaiters;
    private int polls;
    private long waitsEnded;
    private long restedNs;
    private boolean isSingleThreaded = true;
    private long stallNs = FOREVER;
    private Runnable stallListener = () -> {};

    /** The standby thread, while it naps for longer than a rank in use can afford. */
    private volatile @Nullable Thread dozer;

    /** With {@code hasOwnCore} false, waiting never spins: that would keep the awaited rank off the core. */
    public Progress(Engine engine, boolean hasOwnCore) {
        this.engine = engine;
        core = new Core(!hasOwnCore);
    }

    public Tasks tasks() {
        return tasks;
    }

    public Callbacks callbacks() {
        return callbacks;
    }

    /** Takes the progress lock, which every method here and every operation needs. It is not reentrant. */
    public void enter() {
        lock.lock();
        if (Thread.currentThread().getId() != firstThread) {
            isSingleThreaded = false;
        }
    }

    public void exit() {
        sleepers.wakeThoseDone();
        lock.unlock();
        if (dozer != null) {
            Thread standby = dozer;
            dozer = null;
            LockSupport.unpark(standby);
        }
    }

    /** Looks at the rank under its lock, from a thread that does not thereby count as one of the application's. */
    public <T> T inspect(Supplier<T> look) {
        lock.lock();
        try {
            return look.get();
        } finally {
            lock.unlock();
        }
    }

    /** How long waiting threads have yielded or napped, together. */
    public long restedNs() {
        return restedNs;
    }

    /** Whether only the thread that created the rank has ever called it. */
    public boolean isSingleThreaded() {
        return isSingleThreaded;
    }

    /** A number that stays the same while the application stands still in a wait, or {@link #NO_WAIT}. */
    public long currentWait() {
        return awakeWaiters + sleepers.parked() > 0 ? waitsEnded : NO_WAIT;
    }

    public long waitsEnded() {
        return waitsEnded;
    }

    /** Has the listener called, with the lock held, once for each wait with no time-out that lasts this long. */
    public void onStall(Duration after, Runnable listener) {
        stallNs = TimeUnit.NANOSECONDS.convert(after);
        stallListener = listener;
    }

    /** Looks at the long waits, with the lock but not as a caller. Returns nothing if the lock stays taken. */
    public <T> Optional<T> inspect(Function<List<Sleeper>, T> look, Duration patience) {
        if (!lock.tryLock(patience)) {
            return Optional.empty();
        }
        try {
            return Optional.of(look.apply(sleepers.all()));
        } finally {
            exit();
        }
    }

    /** Does what can be done without waiting, and returns 0 only if that was nothing. */
    public int poll() {
        int work = poll(BATCH_LIMIT);
        engine.flush();
        return work;
    }

    private int poll(int limit) {
        polls++;
        int work = tasks.runAll();
        // Tasks may have reached the caller's goal, and then it should not pay for a look at the links.
        if (work == 0 || limit > WAITING_LIMIT) {
            work += engine.poll(limit) + tasks.runAll();
        }
        if (work > 0) {
            sleepers.wakeThoseDone();
        }
        return work;
    }

    /**
     * Polls until the goal is reached. Other threads get the lock in between.
     *
     * @return false if the time ran out or the thread is interrupted; its flag then stays set
     */
    public boolean await(Goal goal, long timeoutNs) {
        boolean isReached = goal.isReached() || pollUntil(goal, timeoutNs);
        engine.flush();
        return isReached;
    }

    /** Like {@link #await}, but keeps an interrupt for later. */
    public boolean awaitUninterruptibly(Goal goal, long timeoutNs) {
        long startNs = System.nanoTime();
        boolean wasInterrupted = false;
        while (!await(goal, timeoutNs - (System.nanoTime() - startNs)) && Thread.interrupted()) {
            wasInterrupted = true;
        }
        if (wasInterrupted) {
            Thread.currentThread().interrupt();
        }
        return goal.isReached();
    }

    /** Waits for an operation to end. After an interrupt it ends as soon as it safely can. */
    public void finish(Operation operation) {
        if (!await(operation, FOREVER)) {
            operation.interrupt();
            awaitUninterruptibly(operation, FOREVER);
        }
    }

    /**
     * Lets an actor spin briefly on the links, for an answer that is about to arrive. That is cheaper than ending its
     * turn and getting a message.
     */
    public boolean linger(Goal goal) {
        for (int idlePolls = 0; !goal.isReached(); ) {
            if (lock.isWanted() || tasks.hasLocalWork()) {
                return false;
            }
            if (engine.poll(WAITING_LIMIT) == 0) {
                // Also on a shared core it looks once: the slower of two ranks always finds its answer there.
                if (++idlePolls > LINGER_POLLS || core.isShared()) {
                    return false;
                }
                Thread.onSpinWait();
            }
        }
        return true;
    }

    private boolean pollUntil(Goal goal, long timeoutNs) {
        long startNs = timeoutNs == FOREVER ? 0 : System.nanoTime();
        long idleSinceNs = NOT_IDLE;
        int spins = 0;
        int rests = 0;
        boolean hasJustSpunInVain = false;
        Sleeper sleeper = null;
        awakeWaiters++;
        try {
            while (true) {
                boolean hasWorked = poll(WAITING_LIMIT) > 0;
                if (hasJustSpunInVain && hasWorked) {
                    core.onAnsweredByFirstYield();
                }
                hasJustSpunInVain = false;
                if (goal.isReached()) {
                    return true;
                }
                long remainingNs = timeoutNs == FOREVER ? FOREVER : timeoutNs - (System.nanoTime() - startNs);
                if (remainingNs <= 0 || Thread.currentThread().isInterrupted()) {
                    return false;
                }
                if (lock.isWanted()) {
                    lock.makeWay();
                }
                if (hasWorked && (idleSinceNs == NOT_IDLE || !engine.takeChore())) {
                    idleSinceNs = NOT_IDLE;
                    spins = 0;
                    rests = 0;
                } else if (spins++ < POLLS_PER_CLOCK_READ && maySpin()) {
                    Thread.onSpinWait();
                } else {
                    long nowNs = System.nanoTime();
                    idleSinceNs = idleSinceNs == NOT_IDLE ? nowNs : idleSinceNs;
                    if (nowNs - idleSinceNs < SPIN_NS && maySpin()) {
                        spins = 0;
                        continue;
                    }
                    spins = POLLS_PER_CLOCK_READ;
                    hasJustSpunInVain = rests++ == 0 && maySpin();
                    if (nowNs - idleSinceNs < YIELD_NS && awakeWaiters == 1 && core.takeYield()) {
                        yieldCore();
                    } else {
                        sleeper = sleeper != null
                                ? sleeper
                                : sleepers.addCaller(goal, idleSinceNs, timeoutNs < MAX_TIMEOUT_NS);

                        nap(sleeper, nowNs, nowNs - idleSinceNs, remainingNs);
                    }
                    restedNs += System.nanoTime() - nowNs;
                }
            }
        } finally {
            if (sleeper != null) {
                sleepers.remove(sleeper);
            }
            awakeWaiters--;
            waitsEnded++;
        }
    }

    private boolean maySpin() {
        return awakeWaiters == 1 && !core.isShared();
    }

    private void yieldCore() {
        lock.unlock();
        Thread.yield();
        lock.lock();
    }

    private void nap(Sleeper sleeper, long nowNs, long idleNs, long remainingNs) {
        sleeper.goal.onStall();
        if (sleeper.goal.isReached()) {
            return;
        }
        if (!sleeper.hasTimeout && !sleeper.isStalled && nowNs - sleeper.sinceNs >= stallNs) {
            sleeper.isStalled = true;
            stallListener.run();
        }
        sleepers.wakeThoseDone();
        sleepers.setParked(sleeper, true);
        // The more sleepers, the longer each may sleep for the links to be polled just as often.
        long napNs = Math.max(MIN_NAP_NS, Math.min(MAX_NAP_NS, idleNs / NAP_DIVISOR)) * sleepers.parked();
        awakeWaiters--;
        lock.unlock();
        LockSupport.parkNanos(this, Math.min(napNs, remainingNs));
        lock.lock();
        awakeWaiters++;
        sleepers.setParked(sleeper, false);
    }

    /** Changes whenever someone polls. Read without the lock, so only a hint. */
    int pollCount() {
        return polls;
    }

    /** Parks the standby thread, and returns false if a call has ended meanwhile and may have left it work. */
    boolean doze(long napNs) {
        dozer = Thread.currentThread();
        LockSupport.parkNanos(this, napNs);
        boolean wasLeftAlone = dozer != null;
        dozer = null;
        return wasLeftAlone;
    }

    /** Looks for what keeps the operations of {@link Callbacks} from ending. */
    void checkUnattended() {
        lock.lock();
        try {
            callbacks.onStall();
        } finally {
            exit();
        }
    }

    /** Polls once on behalf of an absent application; returns -1 if it is present. */
    int pollUnattended() {
        if (lock.isWanted() || !lock.tryLock()) {
            return -1;
        }
        try {
            int work = awakeWaiters > 0 ? -1 : poll();
            return work > 0 && engine.takeChore() ? 0 : work;
        } finally {
            exit();
        }
    }
}
