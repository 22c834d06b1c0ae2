package io.tutti.internal.launcher.job;

import io.tutti.internal.transport.Daemons;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/**
 * Ends a wait for a host that has gone silent, which TCP would notice only after hours. One thread waits at a time.
 * Time is counted in ticks, of which a pause of the launcher takes only one.
 */
final class Watchdog {
    private static final long TICK_MILLIS = 250;

    interface Wait<T> {
        T take() throws IOException;
    }

    private volatile Duration patience;

    /** Counts the starts and ends of waits, and so is odd during one. */
    private volatile long steps;

    private volatile boolean hasExpired;

    /** Watches for as long as a connection's process lives, and runs {@code cut} to end a wait. */
    Watchdog(Process connection, Duration patience, Runnable cut) {
        this.patience = patience;
        Daemons.named("tutti-watchdog").newThread(() -> watch(connection, cut)).start();
    }

    void setPatience(Duration newPatience) {
        patience = newPatience;
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // one writer
    <T> T during(Wait<T> wait) throws IOException {
        steps++;
        try {
            return wait.take();
        } finally {
            steps++;
        }
    }

    /** Marks this moment for {@link #isWaitingSince}. */
    long now() {
        return steps;
    }

    boolean isWaitingSince(long earlier) {
        return steps == earlier && earlier % 2 == 1;
    }

    boolean hasExpired() {
        return hasExpired;
    }

    Duration patience() {
        return patience;
    }

    private void watch(Process connection, Runnable cut) {
        try {
            for (long silentMillis = 0; silentMillis < patience.toMillis(); ) {
                long before = steps;
                if (connection.waitFor(TICK_MILLIS, TimeUnit.MILLISECONDS)) {
                    return;
                }
                silentMillis = isWaitingSince(before) ? silentMillis + TICK_MILLIS : 0;
            }
            hasExpired = true;
            cut.run();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
