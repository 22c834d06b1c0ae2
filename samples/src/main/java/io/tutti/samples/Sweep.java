package io.tutti.samples;

import io.tutti.Mpi;
import io.tutti.pool.Outcome;
import io.tutti.pool.TaskFunction;
import io.tutti.pool.TaskPool;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Finds the period of a pendulum for each amplitude, on a pool of workers. The task for 180 degrees throws. With {@code
 * --kill} a worker dies, and others repeat its tasks. With one rank, or with no launcher, it spawns two workers.
 */
public final class Sweep {
    private static final String USAGE = "sweep [--kill]";
    private static final int UPRIGHT = 180;
    private static final double TIME_STEP = 2e-5;

    private Sweep() {}

    /** Runs one rank of the sweep. */
    public static void main(String[] args) {
        try (Mpi mpi = Mpi.init()) {
            boolean kills = List.of(args).equals(List.of("--kill"));
            if (kills && mpi.world().size() == 2) {
                Usage.refuse(mpi, "--kill would leave no worker; start 3 ranks or more", USAGE);
            } else if (kills || args.length == 0) {
                TaskPool.on(mpi.world())
                        .withSpawnedWorkers(2)
                        .withProgress(Duration.ofSeconds(2))
                        .run(pool -> sweep(mpi, pool, kills));
            } else if (!Usage.helps(mpi, args, USAGE)) {
                Usage.refuse(mpi, "cannot use '" + String.join(" ", args) + "'", USAGE);
            }
        }
    }

    private static void sweep(Mpi mpi, TaskPool pool, boolean kills) {
        int workers = pool.workers();
        String victim = kills ? pool.submit(Sweep::processName).join() : "";
        TaskFunction<Integer, Double> task = degrees -> {
            if (kills && processName().equals(victim)) {
                Runtime.getRuntime().halt(1); // as when a machine loses power
            }
            return simulatePeriod(degrees);
        };
        List<Outcome<Integer, Double>> outcomes = pool.mapAsCompleted(
                        task, IntStream.rangeClosed(1, UPRIGHT).boxed())
                .toList();
        int right = 0;
        int failed = 0;
        for (Outcome<Integer, Double> outcome : outcomes) {
            if (outcome.failure().isPresent()) {
                Throwable failure = outcome.failure().get();
                System.out.println(outcome.input() + " degrees: " + failure + " at " + failure.getStackTrace()[0]);
                failed++;
            } else if (Math.abs(outcome.result() - exactPeriod(outcome.input())) < 1e-3) {
                right++;
            }
        }
        Usage.conclude(
                mpi,
                right == UPRIGHT - 1 && failed == 1 && pool.workers() == workers - (kills ? 1 : 0),
                "sweep: %d periods, %d failure, %d of %d workers left"
                        .formatted(right, failed, pool.workers(), workers));
    }

    private static String processName() {
        return ManagementFactory.getRuntimeMXBean().getName();
    }

    /** Follows a quarter of a swing, in units in which small swings take 2 pi. */
    private static double simulatePeriod(int degrees) {
        if (degrees >= UPRIGHT) {
            throw new IllegalArgumentException("an upright pendulum never swings back");
        }
        double angle = Math.toRadians(degrees);
        double speed = 0;
        long steps = 0;
        for (; angle > 0; steps++) {
            speed -= Math.sin(angle) * TIME_STEP;
            angle += speed * TIME_STEP;
        }
        return 4 * steps * TIME_STEP;
    }

    /** From the arithmetic-geometric mean. */
    private static double exactPeriod(int degrees) {
        double arithmetic = 1;
        double geometric = Math.cos(Math.toRadians(degrees) / 2);
        for (int round = 0; round < 10; round++) {
            double product = arithmetic * geometric;
            arithmetic = (arithmetic + geometric) / 2;
            geometric = Math.sqrt(product);
        }
        return 2 * Math.PI / arithmetic;
    }
}
