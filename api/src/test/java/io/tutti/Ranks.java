package io.tutti;

import io.tutti.internal.control.LocalJob;
import io.tutti.internal.runtime.progress.Progress;
import io.tutti.internal.runtime.settings.Settings;
import io.tutti.internal.transport.Daemons;
import io.tutti.internal.transport.IpcDriver;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.agrona.CloseHelper;
import org.agrona.IoUtil;
import org.agrona.LangUtil;

/** Runs a job whose ranks are threads of this JVM, over real links. Its ranks can run many programs, one at a time. */
public final class Ranks implements AutoCloseable {
    private static final long DEADLINE_SECONDS = 90;

    public interface Program {
        void run(Mpi mpi) throws Exception;
    }

    private final Path directory;
    private final LocalJob job;
    private final IpcDriver driver;
    private final List<ExecutorService> threads = new ArrayList<>();
    private final Mpi[] ranks;

    /** Ranks on one node, with the link {@code ring}, {@code ipc} or {@code udp} between them. */
    public static Ranks over(String transport, int count) {
        return new Ranks(Map.of("TUTTI_TRANSPORT", transport), new int[count]);
    }

    /** One rank for each node number, with rings within a node and UDP between. */
    public static Ranks onNodes(int... nodes) {
        return new Ranks(Map.of(), nodes);
    }

    /**
     * Ranks whose closes are quick to find a deadlock. Make them within the test: they would take its thread, if that
     * were younger than theirs, for one of the program's that may still send.
     */
    static Ranks impatient(int... nodes) {
        return new Ranks(Map.of("TUTTI_DEADLOCK_AFTER", "10ms"), nodes);
    }

    public Ranks(Map<String, String> environment, int... nodes) {
        try {
            directory = Files.createTempDirectory("tutti-test");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        job = new LocalJob(Arrays.stream(nodes).boxed().toList(), directory);
        driver = "ipc".equals(environment.get("TUTTI_TRANSPORT")) ? IpcDriver.start(directory, nodes.length) : null;
        ranks = new Mpi[nodes.length];
        for (int rank = 0; rank < nodes.length; rank++) {
            threads.add(Executors.newSingleThreadExecutor(Daemons.named("rank-" + rank)));
        }
        try {
            onEachThread(rank -> ranks[rank] = new Mpi(job.bootstrap(rank), new Settings(environment, Map.of())));
        } catch (RuntimeException | Error e) {
            close();
            throw e;
        }
    }

    /** Runs a program on every rank. The first that throws ends the job, and its exception is thrown here. */
    public void run(Program program) {
        onEachThread(rank -> program.run(ranks[rank]));
    }

    /** Where the ranks keep their shared memory. */
    Path directory() {
        return directory;
    }

    /** Fails one rank, while the job goes on. */
    public void kill(int rank) {
        job.kill(rank, "the test killed it");
    }

    /** Keeps a rank from doing anything at all, as a stopped process would. Any thread may call it. */
    static void freeze(Mpi mpi, Duration time) {
        Progress progress = mpi.world().context.progress();
        progress.enter();
        new CompletableFuture<>()
                .completeOnTimeout(time, time.toNanos(), TimeUnit.NANOSECONDS)
                .join();
        progress.exit();
    }

    private interface Task {
        void run(int rank) throws Exception;
    }

    private void onEachThread(Task task) {
        AtomicReference<Throwable> first = new AtomicReference<>();
        CountDownLatch done = new CountDownLatch(ranks.length);
        IntStream.range(0, ranks.length)
                .forEach(rank -> threads.get(rank).execute(() -> {
                    try {
                        task.run(rank);
                    } catch (Throwable e) {
                        first.compareAndSet(null, e);
                        job.fail("rank " + rank + " threw " + e);
                    } finally {
                        done.countDown();
                    }
                }));
        try {
            if (!done.await(DEADLINE_SECONDS, TimeUnit.SECONDS)) {
                // The exception of a rank that was stuck shows where.
                job.fail("it timed out");
                done.await(5, TimeUnit.SECONDS);
                throw new AssertionError("the ranks did not finish", first.get());
            }
        } catch (InterruptedException e) {
            job.fail("the test was interrupted");
            throw new AssertionError(e);
        }
        if (first.get() != null) {
            LangUtil.rethrowUnchecked(first.get());
        }
    }

    @Override
    public void close() {
        try {
            onEachThread(rank -> CloseHelper.close(ranks[rank]));
        } finally {
            threads.forEach(ExecutorService::shutdown);
            CloseHelper.closeAll(job, driver);
            IoUtil.delete(directory.toFile(), true);
        }
    }
}
