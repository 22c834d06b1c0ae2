package io.tutti.internal.runtime.actors;

import com.typesafe.config.Config;
import io.tutti.internal.runtime.progress.Supervisor;
import java.io.Closeable;
import java.lang.Thread.UncaughtExceptionHandler;
import java.util.Objects;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.pekko.actor.AbstractScheduler;
import org.apache.pekko.actor.Cancellable;
import org.apache.pekko.event.LoggingAdapter;
import org.jspecify.annotations.Nullable;
import scala.concurrent.ExecutionContext;
import scala.concurrent.duration.FiniteDuration;

/**
 * A scheduler whose thread sleeps until the next timer is due. Pekko's own wakes on every tick, which would be most of
 * what an idle rank costs, and closing it waits for one more.
 */
public final class TicklessScheduler extends AbstractScheduler implements Closeable, UncaughtExceptionHandler {
    private static final double MAX_FREQUENCY = 1000;
    private static final long RETRY_NS = 100_000_000;

    private final ScheduledThreadPoolExecutor timers;
    private volatile @Nullable Supervisor supervisor;

    /** Pekko calls it by reflection. */
    public TicklessScheduler(Config config, LoggingAdapter log, ThreadFactory threads) {
        timers = new ScheduledThreadPoolExecutor(1, worker -> {
            Thread thread = threads.newThread(worker);
            // Pekko's own handler would end the actor system, and tell nobody.
            thread.setUncaughtExceptionHandler(this);
            return thread;
        });
        timers.setRemoveOnCancelPolicy(true);
    }

    void reportTo(Supervisor newSupervisor) {
        supervisor = newSupervisor;
    }

    @Override
    public void uncaughtException(Thread thread, Throwable failure) {
        Objects.requireNonNull(supervisor).report(failure);
    }

    /** A full heap only delays a timer. The pool would keep any other failure to itself, in the timer's future. */
    private void fire(Runnable task, ExecutionContext executor) {
        while (!timers.isShutdown()) {
            try {
                executor.execute(task);
                return;
            } catch (OutOfMemoryError full) {
                LockSupport.parkNanos(RETRY_NS);
            } catch (RuntimeException | Error e) {
                uncaughtException(Thread.currentThread(), e);
                return;
            }
        }
    }

    @Override
    public Cancellable scheduleOnce(FiniteDuration delay, Runnable task, ExecutionContext executor) {
        try {
            return new Timer(timers.schedule(() -> fire(task, executor), delay.toNanos(), TimeUnit.NANOSECONDS));
        } catch (RejectedExecutionException e) {
            // What a dispatcher expects, when it asks for its own shutdown too late.
            throw new IllegalStateException("the scheduler is closed", e);
        }
    }

    @Override
    @SuppressWarnings("deprecation") // it is abstract
    public Cancellable schedule(
            FiniteDuration delay, FiniteDuration interval, Runnable task, ExecutionContext executor) {
        return new Timer(timers.scheduleAtFixedRate(
                () -> fire(task, executor), delay.toNanos(), interval.toNanos(), TimeUnit.NANOSECONDS));
    }

    @Override
    public double maxFrequency() {
        return MAX_FREQUENCY;
    }

    /** Drops the timers that are left. A rank's only ones are for ticks, and for executors that have no threads. */
    @Override
    public void close() {
        timers.shutdownNow();
    }

    private record Timer(Future<?> future) implements Cancellable {
        @Override
        public boolean cancel() {
            return future.cancel(false);
        }

        @Override
        public boolean isCancelled() {
            return future.isCancelled();
        }
    }
}
