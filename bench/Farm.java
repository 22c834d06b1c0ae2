import io.tutti.Mpi;
import io.tutti.pool.TaskFunction;
import io.tutti.pool.TaskPool;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Times a task pool on empty tasks, and on tasks that take 1 ms of a core on average. Its twin is farm.c. */
public final class Farm {
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
    private static final int UNEVEN_TASKS = 1900;

    public static void main(String[] args) {
        try (Mpi mpi = Mpi.init()) {
            String job = mpi.world().size() + " ranks: ";
            TaskPool.on(mpi.world()).run(pool -> {
                int workers = pool.workers();
                print(job + "empty by map", warm(pool, true, 3_000_000), "tasks/s");
                print(job + "empty by submit", warm(pool, false, 30_000), "tasks/s");
                for (boolean isMap : new boolean[] {true, false}) {
                    double rate = rate(pool, isMap, Farm::uneven, UNEVEN_TASKS * workers) / workers;
                    print(job + "1 ms by " + (isMap ? "map" : "submit"), rate, "tasks/worker/s");
                }
            });
        }
    }

    private static int uneven(int task) {
        long endNs = THREADS.getCurrentThreadCpuTime() + (task * 7 % 19 + 1) * 100_000L;
        while (THREADS.getCurrentThreadCpuTime() < endNs) {
            Thread.onSpinWait();
        }
        return task;
    }

    /** The rate of the fourth run of empty tasks. */
    private static double warm(TaskPool pool, boolean isMap, int tasks) {
        double rate = 0;
        for (int run = 0; run < 4; run++) {
            rate = rate(pool, isMap, task -> task, tasks);
        }
        return rate;
    }

    private static double rate(TaskPool pool, boolean isMap, TaskFunction<Integer, Integer> function, int tasks) {
        long startNs = System.nanoTime();
        Stream<Integer> values = IntStream.range(0, tasks).boxed();
        Stream<Integer> results = isMap
                ? pool.map(function, values)
                : values.map(task -> pool.submit(() -> function.apply(task))).toList().stream()
                        .map(CompletableFuture::join);
        if (results.mapToLong(Integer::longValue).sum() != tasks * (tasks - 1L) / 2) {
            throw new AssertionError("wrong results");
        }
        return tasks * 1e9 / (System.nanoTime() - startNs);
    }

    private static void print(String name, double value, String unit) {
        System.out.println(name + ",4," + Math.round(value) + "," + unit + ",");
    }
}
