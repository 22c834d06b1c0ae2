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
 * first spinning, then yielding, as far as its {@link IdlePolicy} allows, and then as one of the {@link Sleepers}. When
 * no thread polls, the {@link ProgressThread} does.
 */
@SuppressWarnings("ThreadPriorityCheck") // yielding is how ranks that share a core take turns
public final class Progress {
    public static final long FOREVER = Long.MAX_VALUE;

    /** A waiter takes one frame at a time: looking for a second would cost a cache miss before it can return. */
    private static final int WAITING_LIMIT = 1;

    private static final long NOT_YET = Long.MIN_VALUE;
    private static final int BATCH_LIMIT = 64;
    private static final int LINGER_POLLS = 256;

    /**
     * A long wait makes its {@linkplain WaitCondition#onStall costly checks} after this time, and whenever it wakes
     * later.
     */
    private static final long FIRST_REVIEW_NS = 10_000_000;

    /** It then wakes so often, and later after an eighth of its age. */
    static final long REVIEW_NS = 250_000_000;

    /** With cold caches a wake-up takes up to 0.3 ms, and idling should cost next to nothing. */
    private static final long MAX_SLEEP_NS = 1_000_000_000;

    /**
     * A condition that {@linkplain WaitCondition#needsPolling needs polling} is looked at after this fraction of the
     * time waited.
     */
    private static final int POLLING_DIVISOR = 32;

    /** A longer time-out is none. */
    private static final long MAX_TIMEOUT_NS = FOREVER / 2;

    private final ProgressLock lock = new ProgressLock();
    private final Sleepers sleepers;
    private final Tasks tasks;
    private final Callbacks callbacks = new Callbacks();
    private final long firstThread = Thread.currentThread().getId();
    private final Engine engine;
    private IdlePolicy idle;

    private int waiters;
    private int polls;
    private int fruitfulPolls;
    private long waitsEnded;
    private long restedNs;
    private boolean isSingleThreaded = true;
    private long stallNs = FOREVER;
    private Runnable stallListener = () -> {};

    /** The progress thread, while it is parked until the waiters have gone. */
    private @Nullable Thread relieved;

    public Progress(Engine engine, CoreShare share) {
        this.engine = engine;
        idle = new IdlePolicy(share, System.nanoTime());
        sleepers = new Sleepers(lock, engine);
        tasks = sleepers.tasks();
    }

    /** Corrects the share, once the rank knows who else runs on its cores. */
    public void setShare(CoreShare share) {
        idle = new IdlePolicy(share, System.nanoTime());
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
        if (waiters > 0 || relieved != null || sleepers.hasBlocker()) {
            handOver();
        }
        lock.unlock();
    }

    private void handOver() {
        sleepers.handOver(waiters);
        if (waiters == 0 && relieved != null) {
            LockSupport.unpark(relieved);
            relieved = null;
        }
    }

    /** Has a thread look at its condition again, which the caller has reached without the lock. */
    public void wake(@Nullable Thread waiter) {
        sleepers.wake(waiter);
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

    /** How long waiting threads have yielded or slept, together. */
    public long restedNs() {
        return restedNs;
    }

    /** Whether only the thread that created the rank has ever called it. */
    public boolean isSingleThreaded() {
        return isSingleThreaded;
    }

    /** The waits that have lasted long enough to stop polling. */
    public List<Sleeper> sleepers() {
        return sleepers.all();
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
        // Tasks may have reached the caller's condition, and then it should not pay for a look at the links.
        if (work == 0 || limit > WAITING_LIMIT) {
            work += engine.poll(limit) + tasks.runAll();
        }
        if (work > 0) {
            fruitfulPolls++;
            sleepers.wakeThoseDone();
        }
        return work;
    }

    /**
     * Polls until the condition is reached. Other threads get the lock in between.
     *
     * @return false if the time ran out or the thread is interrupted; its flag then stays set
     */
    public boolean await(WaitCondition condition, long timeoutNs) {
        boolean isReached = condition.isReached() || pollUntil(condition, timeoutNs);
        engine.flush();
        return isReached;
    }

    /** Like {@link #await}, but keeps an interrupt for later. */
    public boolean awaitUninterruptibly(WaitCondition condition, long timeoutNs) {
        long startNs = System.nanoTime();
        boolean wasInterrupted = false;
        while (!await(condition, timeoutNs - (System.nanoTime() - startNs)) && Thread.interrupted()) {
            wasInterrupted = true;
        }
        if (wasInterrupted) {
            Thread.currentThread().interrupt();
        }
        return condition.isReached();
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
    public boolean linger(WaitCondition condition) {
        for (int idlePolls = 0; !condition.isReached(); ) {
            if (lock.isWanted() || tasks.hasLocalWork()) {
                return false;
            }
            if (engine.poll(WAITING_LIMIT) == 0) {
                // Also on a shared core it looks once: the slower of two ranks always finds its answer there.
                if (++idlePolls > LINGER_POLLS || !idle.favorsSpin()) {
                    return false;
                }
                Thread.onSpinWait();
            }
        }
        return true;
    }

    private boolean pollUntil(WaitCondition condition, long timeoutNs) {
        // A short wait never reads the clock.
        long startNs = timeoutNs == FOREVER ? NOT_YET : System.nanoTime();
        boolean wasOvertaken = false;
        Sleeper sleeper = null;
        waiters++;
        try {
            while (true) {
                boolean hasWorked = poll(WAITING_LIMIT) > 0;
                if (condition.isReached()) {
                    return true;
                }
                long remainingNs = timeoutNs == FOREVER ? FOREVER : timeoutNs - (System.nanoTime() - startNs);
                if (remainingNs <= 0 || Thread.currentThread().isInterrupted()) {
                    return false;
                }
                if (lock.isWanted()) {
                    lock.makeWay();
                }
                if (hasWorked) {
                    idle.onProgress();
                    wasOvertaken = false;
                    continue;
                }
                if (isOnlyPoller() && idle.spin()) {
                    continue;
                }
                long nowNs = System.nanoTime();
                startNs = startNs == NOT_YET ? nowNs : startNs;
                if (isOnlyPoller() && idle.mayYield(nowNs, nowNs - startNs)) {
                    yieldCore(nowNs);
                } else {
                    sleeper = sleeper != null
                            ? sleeper
                            : sleepers.addCaller(condition, startNs, timeoutNs < MAX_TIMEOUT_NS);
                    wasOvertaken = sleep(sleeper, nowNs, remainingNs, wasOvertaken);
                }
            }
        } finally {
            if (sleeper != null) {
                sleepers.remove(sleeper);
            }
            idle.onProgress();
            waiters--;
            waitsEnded++;
        }
    }

    private boolean isOnlyPoller() {
        return waiters - sleepers.asleep() == 1;
    }

    private void yieldCore(long nowNs) {
        sleepers.wakeThoseDone();
        lock.unlock();
        Thread.yield();
        long endNs = System.nanoTime();
        lock.lock();
        idle.onYielded(nowNs, endNs);
        restedNs += endNs - nowNs;
    }

    /** Returns whether it was overtaken: whether another thread, in calls of its own, took what arrived meanwhile. */
    private boolean sleep(Sleeper sleeper, long nowNs, long remainingNs, boolean wasOvertaken) {
        long waitedNs = nowNs - sleeper.sinceNs;
        // A program that repeats a short wait would otherwise never have it reviewed.
        if ((waitedNs >= FIRST_REVIEW_NS || sleeper.hasTimeout) && review(sleeper, waitedNs)) {
            return false;
        }
        long timerNs = waitedNs < FIRST_REVIEW_NS
                ? FIRST_REVIEW_NS - waitedNs
                : Math.max(REVIEW_NS, Math.min(MAX_SLEEP_NS, waitedNs / 8));
        if (waitedNs < stallNs) {
            timerNs = Math.min(timerNs, stallNs - waitedNs);
        }
        if (sleeper.condition.needsPolling()) {
            timerNs = Math.min(timerNs, waitedNs / POLLING_DIVISOR + 1);
        }
        boolean followsBlocker = sleepers.hasBlocker();
        int fruitfulBefore = fruitfulPolls;
        sleepers.sleep(sleeper, Math.min(timerNs, remainingNs), wasOvertaken || !isOnlyPoller());
        restedNs += System.nanoTime() - nowNs;
        return !followsBlocker && fruitfulPolls != fruitfulBefore;
    }

    /** Returns whether that may have ended the wait. */
    private boolean review(Sleeper sleeper, long waitedNs) {
        if (tasks.supervisor().handlePending()) {
            sleepers.wakeThoseDone();
            return true;
        }
        sleeper.condition.onStall();
        if (sleeper.condition.isReached()) {
            return true;
        }
        if (!sleeper.hasTimeout && !sleeper.isStalled && waitedNs >= stallNs) {
            sleeper.isStalled = true;
            stallListener.run();
        }
        return false;
    }

    /** Changes whenever someone polls. Read without the lock, so only a hint. */
    int pollCount() {
        return polls;
    }

    /** Looks for what keeps the operations of {@link Callbacks} from ending. */
    void reviewUnattended() {
        lock.lock();
        try {
            callbacks.onStall();
        } finally {
            exit();
        }
    }

    /** Acts on a failure that the {@link Supervisor} could not act on at once. */
    void superviseUnattended() {
        if (tasks.supervisor().isPending()) {
            lock.lock();
            try {
                tasks.supervisor().handlePending();
            } finally {
                exit();
            }
        }
    }

    /** Takes a failure of the progress thread, which may have struck before it gave the lock back. */
    void onUnattendedFailure(Throwable failure) {
        if (lock.isHeldByCaller()) {
            lock.unlock();
        }
        tasks.supervisor().report(failure);
    }

    /**
     * Polls on behalf of an absent application, and blocks if there is nothing to do. While a thread is waiting, it
     * parks instead. Returns whether the application is still absent.
     */
    boolean pollUnattended() {
        if (lock.isWanted() || !lock.tryLock()) {
            return false;
        }
        if (waiters > 0) {
            relieved = Thread.currentThread();
            lock.unlock();
            LockSupport.park(this);
            return false;
        }
        try {
            if (poll() > 0) {
                return true;
            }
            int pollsBefore = polls;
            sleepers.block(null, callbacks.isExpecting() ? REVIEW_NS : MAX_SLEEP_NS);
            // Without this, a frame that woke it would wait for the next takeover if the application had since left.
            return waiters == 0 && (polls == pollsBefore || poll() > 0 || callbacks.takeNews());
        } finally {
            exit();
        }
    }
}
