package io.tutti.pool;

import io.tutti.pool.Protocol.Thrown;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Says on standard error how far a pool has got. It prints whole lines, as the launcher passes on no less. */
final class ProgressLine {
    private final @Nullable Duration period;
    private final long startNs = System.nanoTime();
    private final AtomicLong expected = new AtomicLong();
    private final AtomicLong ended = new AtomicLong();
    private final AtomicLong failed = new AtomicLong();
    private long printedNs = startNs;

    /** With no period it prints nothing. */
    ProgressLine(@Nullable Duration period) {
        this.period = period;
    }

    void expect(long moreTasks) {
        expected.addAndGet(moreTasks);
    }

    void count(List<@Nullable Object> results) {
        if (period != null) {
            ended.addAndGet(results.size());
            failed.addAndGet(results.stream().filter(Thrown.class::isInstance).count());
        }
    }

    void printIfDue(int workers) {
        if (period == null || System.nanoTime() - printedNs < TimeUnit.NANOSECONDS.convert(period)) {
            return;
        }
        printedNs = System.nanoTime();
        long done = ended.get();
        long left = expected.get() - done;
        if (left > 0) {
            String rest = done == 0 ? "" : ", about " + clock((double) (printedNs - startNs) * left / done) + " left";
            print(", " + workers + (workers == 1 ? " worker" : " workers") + rest);
        }
    }

    void printLast() {
        if (period != null) {
            print(", in " + clock((double) (System.nanoTime() - startNs)));
        }
    }

    private void print(String ending) {
        System.err.println("tasks: " + ended + " of " + expected + " done, " + failed + " failed" + ending);
    }

    private static String clock(double nanos) {
        Duration time = Duration.ofSeconds(Math.round(nanos / 1e9));
        return String.format(Locale.ROOT, "%d:%02d:%02d", time.toHours(), time.toMinutesPart(), time.toSecondsPart());
    }
}
