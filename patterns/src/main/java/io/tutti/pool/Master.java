package io.tutti.pool;

import io.tutti.Communicator;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.pool.Protocol.Ready;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The life of a pool on rank 0: it waits for the workers, runs the program, and stops them whatever happens. */
final class Master {
    private final Communicator ranks;
    private final WorkerSetup setup;
    private final List<WorkerHandle> workers = new ArrayList<>();
    private final List<Thread> threads = new ArrayList<>();

    Master(Communicator ranks, WorkerSetup setup, boolean isWorker) {
        this.ranks = ranks;
        this.setup = setup;
        for (int rank = 1; rank < ranks.size(); rank++) {
            workers.add(new WorkerHandle(ranks, rank));
        }
        if (isWorker) {
            // Last, so that it gets a task only when the others are as busy.
            workers.add(new WorkerHandle(ranks, Protocol.ROOT));
            start("tutti-pool-worker", new Worker(ranks, setup)::run);
        }
    }

    private void start(String name, Runnable body) {
        Thread thread = Threads.daemon(name, body);
        threads.add(thread);
        thread.start();
    }

    <X extends Exception> void run(PoolProgram<X> program, int maxAttempts, @Nullable Duration progressPeriod)
            throws X {
        MpiException failure = awaitWorkers();
        ProgressLine progress = new ProgressLine(progressPeriod);
        Dispatcher dispatcher = new Dispatcher(workers, maxAttempts, progress);
        TaskPool pool = new TaskPool(dispatcher, setup);
        start("tutti-pool-replies", new ReplyReceiver(workers, dispatcher, progress));
        try {
            if (failure != null) {
                throw failure;
            }
            program.run(pool);
            finish(dispatcher);
            progress.printLast();
        } finally {
            dispatcher.drain();
            dispatcher.shutdown().forEach(Submission::cancel);
            dispatcher.stopWorkers(failure == null ? null : failure.getMessage());
            threads.forEach(thread -> Threads.join(thread, Long.MAX_VALUE));
        }
    }

    /** Returns why the pool cannot start, if it cannot. A worker that is lost by now is only left out. */
    private @Nullable MpiException awaitWorkers() {
        MpiException failure = null;
        for (WorkerHandle worker : List.copyOf(workers)) {
            try {
                Object first = worker.startReceive().get();
                if (first instanceof Ready ready) {
                    Throwable thrown = ready.failure();
                    if (thrown != null && failure == null) {
                        failure = notStarted("the initializer of rank " + worker.rank + " threw " + thrown, thrown);
                    }
                } else {
                    leaveOut(worker, "it has left the pool");
                }
            } catch (MpiException e) {
                if (e.errorClass().equals(ErrorClass.PROC_FAILED)) {
                    leaveOut(worker, String.valueOf(e.getMessage()));
                } else {
                    failure = Objects.requireNonNullElse(failure, notStarted(String.valueOf(e.getMessage()), e));
                }
            }
        }
        return failure == null && workers.isEmpty()
                ? new MpiException(ErrorClass.PROC_FAILED, "the pool did not start: all its workers are gone")
                : failure;
    }

    private void leaveOut(WorkerHandle worker, String cause) {
        workers.remove(worker);
        ReplyReceiver.warnOfLoss(worker.rank, cause);
    }

    private static MpiException notStarted(String reason, Throwable cause) {
        return new MpiException(ErrorClass.OTHER, "the pool did not start: " + reason, cause);
    }

    /** Waits for the tasks that were submitted. Nobody will take the rest of a map, so that is cancelled. */
    private void finish(Dispatcher dispatcher) {
        dispatcher.shutdown().stream().filter(LazyMap.class::isInstance).forEach(Submission::cancel);
        try {
            dispatcher.completions.awaitTermination(Long.MAX_VALUE, TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new MpiException(
                    ErrorClass.OTHER, "the thread was interrupted, so the tasks of " + ranks + " are cancelled", e);
        }
    }
}
