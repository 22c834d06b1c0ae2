package io.tutti.internal.runtime.actors;

import com.typesafe.config.Config;
import io.tutti.internal.runtime.progress.Supervisor;
import java.io.Closeable;
import java.lang.ref.SoftReference;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.LockSupport;
import org.apache.pekko.actor.AbstractScheduler;
import org.apache.pekko.actor.Cancellable;
import org.apache.pekko.event.LoggingAdapter;
import org.jspecify.annotations.Nullable;
import scala.concurrent.ExecutionContext;
import scala.concurrent.duration.Duration;
import scala.concurrent.duration.FiniteDuration;

/**
 * A scheduler whose thread sleeps until the next timer is due. Pekko's own wakes on every tick, which would be most of
 * what an idle rank costs, and closing it waits for one more. The JDK's needs memory to wait, so a full heap kills it.
 */
public final class TicklessScheduler extends AbstractScheduler implements Closeable {
    private static final double MAX_FREQUENCY = 1000;
    private static final long RETRY_NS = 100_000_000;
    private static final int HEADROOM_BYTES = 64 * 1024;

    /** Guarded by itself. */
    private final Queue<Timer> timers = new PriorityQueue<>();

    private final ThreadFactory threads;
    private volatile @Nullable Thread thread;
    private volatile boolean isClosed;

    /** The JVM clears it before it throws an {@link OutOfMemoryError}. */
    private SoftReference<byte @Nullable []> headroom = new SoftReference<>(null);

    /** Pekko calls it by reflection. */
    public TicklessScheduler(Config config, LoggingAdapter log, ThreadFactory threads) {
        this.threads = threads;
    }

    void start(Supervisor supervisor) {
        Thread started = threads.newThread(() -> run(supervisor));
        thread = started;
        started.start();
    }

    @Override
    public Cancellable scheduleOnce(FiniteDuration delay, Runnable task, ExecutionContext executor) {
        return schedule(delay, Duration.Zero(), task, executor);
    }

    @Override
    @SuppressWarnings("deprecation") // it is abstract
    public Cancellable schedule(
            FiniteDuration delay, FiniteDuration interval, Runnable task, ExecutionContext executor) {
        if (isClosed) {
            // What a dispatcher expects, when it asks for its own shutdown too late.
            throw new IllegalStateException("the scheduler is closed");
        }
        Timer timer = new Timer(System.nanoTime() + delay.toNanos(), interval.toNanos(), task, executor);
        synchronized (timers) {
            timers.add(timer);
        }
        LockSupport.unpark(thread);
        return timer;
    }

    private void run(Supervisor supervisor) {
        while (!isClosed) {
            long idleNs = RETRY_NS;
            try {
                idleNs = fireNext();
            } catch (OutOfMemoryError full) {
                // That only delays the timer.
            } catch (RuntimeException | Error e) {
                supervisor.report(e);
            }
            LockSupport.parkNanos(this, idleNs);
            // A host's interrupt would end every later sleep.
            Thread.interrupted();
        }
    }

    /** Hands the first timer to its executor if it is due, and returns how long to sleep. */
    private long fireNext() {
        Timer timer;
        synchronized (timers) {
            timer = timers.peek();
        }
        long remainingNs = timer == null ? Long.MAX_VALUE : timer.dueNs - System.nanoTime();
        if (timer == null || remainingNs > 0) {
            return remainingNs;
        }
        // An actor that ran out of memory in its turn would break the rank down, so the timer waits for room.
        if (headroom.get() == null) {
            headroom = new SoftReference<>(new byte[HEADROOM_BYTES]);
        }
        timer.executor.execute(timer.task);
        synchronized (timers) {
            if (timers.remove(timer) && timer.intervalNs > 0) {
                timer.dueNs += timer.intervalNs;
                timers.add(timer);
            }
        }
        return 0;
    }

    @Override
    public double maxFrequency() {
        return MAX_FREQUENCY;
    }

    /** Drops the timers that are left. A rank's only ones are for ticks, and for executors that have no threads. */
    @Override
    public void close() {
        isClosed = true;
        LockSupport.unpark(thread);
    }

    private final class Timer implements Cancellable, Comparable<Timer> {
        private final long intervalNs;
        private final Runnable task;
        private final ExecutionContext executor;
        private long dueNs;
        private volatile boolean isCancelled;

        Timer(long dueNs, long intervalNs, Runnable task, ExecutionContext executor) {
            this.dueNs = dueNs;
            this.intervalNs = intervalNs;
            this.task = task;
            this.executor = executor;
        }

        @Override
        public int compareTo(Timer other) {
            return Long.signum(dueNs - other.dueNs);
        }

        @Override
        public boolean cancel() {
            synchronized (timers) {
                boolean wasPending = timers.remove(this);
                isCancelled = isCancelled || wasPending;
                return wasPending;
            }
        }

        @Override
        public boolean isCancelled() {
            return isCancelled;
        }
    }
}
