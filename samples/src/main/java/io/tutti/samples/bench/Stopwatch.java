package io.tutti.samples.bench;

import com.sun.management.OperatingSystemMXBean;
import com.sun.management.ThreadMXBean;
import io.tutti.Communicator;
import io.tutti.op.DoubleOp;
import io.tutti.op.LongOp;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/**
 * Times a case in batches of steps, and takes the median batch. As in the OSU micro-benchmarks, a point-to-point batch
 * is timed whole on rank 0, while collectives are timed call by call, with a barrier between, and averaged over the
 * ranks. The ranks agree on every time that steers a loop, so all take the same number of steps.
 */
final class Stopwatch {
    private static final double BATCH_SECONDS = 0.01;
    private static final double SPELL_SECONDS = 0.5;
    private static final long QUIET_NANOS = 20_000_000;
    private static final int QUIET_SPELLS = 2;
    private static final int TAIL_BATCHES = 50;

    private final OperatingSystemMXBean process = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    private final ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
    private final Communicator world;
    private final Case measured;
    private final Runnable step;

    /** What one operation costs. Allocation is that of the calling thread, on the rank where it is highest. */
    record Cost(double seconds, double allocatedBytes) {}

    Stopwatch(Communicator world, Case measured, Runnable step) {
        this.world = world;
        this.measured = measured;
        this.step = step;
    }

    Cost measure(double warmupSeconds, double seconds) {
        long steps = warmUp(warmupSeconds);
        double perBatch = measured == Case.TAIL ? steps * tail(steps * TAIL_BATCHES) : medianBatch(steps, seconds);
        double operations = (double) steps * measured.operationsPerStep;
        return new Cost(perBatch / operations, allocatedBytes(steps) / operations);
    }

    /** The time that one step in a thousand exceeds. */
    private double tail(long steps) {
        long[] nanos = new long[Math.toIntExact(steps)];
        world.barrier();
        Arrays.setAll(nanos, i -> nanosOfAll(1));
        Arrays.sort(nanos);
        return world.allreduce(world.rank() == 0 ? nanos[(int) (steps * 999 / 1000)] / 1e9 : 0.0, DoubleOp.SUM);
    }

    private double medianBatch(long steps, double seconds) {
        List<Double> times = new ArrayList<>();
        long start = System.nanoTime();
        do {
            times.add(batch(steps));
        } while (secondsSince(start) < seconds);
        Collections.sort(times);
        return times.get(times.size() / 2);
    }

    /** Runs until the compilers of all ranks have been quiet for a while, and returns how many steps make a batch. */
    private long warmUp(double limitSeconds) {
        long steps = 1;
        long start = System.nanoTime();
        int quietSpells = 0;
        do {
            long before = nanosOfOtherThreads();
            steps = runSpell(steps, Math.min(SPELL_SECONDS, limitSeconds));
            boolean isQuiet = world.allreduce(nanosOfOtherThreads() - before, LongOp.SUM) < QUIET_NANOS * world.size();
            quietSpells = isQuiet ? quietSpells + 1 : 0;
        } while (quietSpells < QUIET_SPELLS && secondsSince(start) < limitSeconds);
        return steps;
    }

    /** The compiler's own count would not do: it stands still during a long compilation. */
    private long nanosOfOtherThreads() {
        return process.getProcessCpuTime() - threads.getCurrentThreadCpuTime();
    }

    private long runSpell(long firstSteps, double seconds) {
        long steps = firstSteps;
        long start = System.nanoTime();
        do {
            long batchStart = System.nanoTime();
            batch(steps);
            if (secondsSince(batchStart) < BATCH_SECONDS) {
                steps *= 2;
            }
        } while (secondsSince(start) < seconds);
        return steps;
    }

    private double batch(long steps) {
        world.barrier();
        if (measured.collective) {
            return world.allreduce(nanosOfEach(steps) / 1e9, DoubleOp.SUM) / world.size();
        }
        long nanos = nanosOfAll(steps);
        return world.allreduce(world.rank() == 0 ? nanos / 1e9 : 0.0, DoubleOp.SUM);
    }

    private long nanosOfAll(long steps) {
        long start = System.nanoTime();
        for (long i = 0; i < steps; i++) {
            step.run();
        }
        return System.nanoTime() - start;
    }

    private long nanosOfEach(long steps) {
        long total = 0;
        for (long i = 0; i < steps; i++) {
            long start = System.nanoTime();
            step.run();
            total += System.nanoTime() - start;
            world.barrier();
        }
        return total;
    }

    /** Has a batch of its own, so that the barriers between collectives do not count. */
    private double allocatedBytes(long steps) {
        world.barrier();
        long before = threads.getCurrentThreadAllocatedBytes();
        nanosOfAll(steps);
        return world.allreduce((double) (threads.getCurrentThreadAllocatedBytes() - before), DoubleOp.MAX);
    }

    private double secondsSince(long start) {
        return world.allreduce((System.nanoTime() - start) / 1e9, DoubleOp.MAX);
    }
}
