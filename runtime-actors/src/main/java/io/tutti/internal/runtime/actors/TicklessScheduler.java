package io.tutti.internal.runtime.actors;

import com.typesafe.config.Config;
import java.io.Closeable;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import org.apache.pekko.actor.AbstractScheduler;
import org.apache.pekko.actor.Cancellable;
import org.apache.pekko.event.LoggingAdapter;
import scala.concurrent.ExecutionContext;
import scala.concurrent.duration.FiniteDuration;

/**
 * A scheduler whose thread sleeps until the next timer is due. Pekko's own wakes on every tick, which would be most of
 * what an idle rank costs, and closing it waits for one more.
 */
public final class TicklessScheduler extends AbstractScheduler implements Closeable {
    private static final double MAX_FREQUENCY = 1000;

    private final ScheduledThreadPoolExecutor timers;

    /** Pekko calls it by reflection. */
    public TicklessScheduler(Config config, LoggingAdapter log, ThreadFactory threads) {
        timers = new ScheduledThreadPoolExecutor(1, threads);
        timers.setRemoveOnCancelPolicy(true);
    }

    @Override
    public Cancellable scheduleOnce(FiniteDuration delay, Runnable task, ExecutionContext executor) {
        try {
            return new Timer(timers.schedule(() -> executor.execute(task), delay.toNanos(), TimeUnit.NANOSECONDS));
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
                () -> executor.execute(task), delay.toNanos(), interval.toNanos(), TimeUnit.NANOSECONDS));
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
