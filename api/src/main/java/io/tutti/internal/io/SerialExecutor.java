package io.tutti.internal.io;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/** Runs tasks in the order in which they are given, in the background or on the caller's thread. */
final class SerialExecutor {
    private final Executor threads;
    private volatile CompletableFuture<?> last = CompletableFuture.completedFuture(null);

    SerialExecutor(Executor threads) {
        this.threads = threads;
    }

    synchronized <T> CompletableFuture<T> start(Supplier<T> task) {
        CompletableFuture<T> result = last.thenApplyAsync(previous -> task.get(), threads);
        last = result.handle((value, failure) -> null);
        return result;
    }

    /** Runs a task on this thread, after those started so far. */
    <T> T run(Supplier<T> task) {
        last.join();
        return task.get();
    }

    /** Completes when the tasks started so far have ended, well or not. */
    CompletableFuture<?> drained() {
        return last;
    }

    /** Waits in spite of interrupts, and throws what the task threw. */
    static <T> T join(CompletableFuture<T> result) {
        try {
            return result.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }
}
