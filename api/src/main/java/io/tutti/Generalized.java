package io.tutti;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.runtime.progress.Operation;
import io.tutti.internal.runtime.progress.Progress;
import io.tutti.internal.runtime.progress.Tasks;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** An operation that ends as a future of the program's own does. */
final class Generalized extends Operation {
    private final CompletableFuture<Status> work;
    private final Tasks tasks;

    private Generalized(CompletableFuture<Status> work, Tasks tasks) {
        this.work = work;
        this.tasks = tasks;
    }

    static Request request(Communicator self, CompletableFuture<Status> work) {
        Progress progress = self.context.progress();
        return new Request(
                        progress,
                        self.context,
                        "request",
                        new Generalized(work, progress.tasks()),
                        ended -> Objects.requireNonNullElse(work.join(), Status.EMPTY))
                .launch();
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // the callback cannot fail
    protected void begin() {
        work.whenComplete((status, error) -> tasks.add(() -> end(error)));
    }

    private void end(@Nullable Throwable error) {
        Throwable cause = error instanceof CompletionException ? error.getCause() : error;
        if (cause == null) {
            succeed();
        } else if (cause instanceof CancellationException) {
            endCancelled();
        } else {
            fail(cause instanceof MpiException own ? own : new MpiException(ErrorClass.OTHER, cause.toString(), cause));
        }
    }

    /** On another thread, since the future runs its dependents, and they must not hold the progress lock. */
    @Override
    public void cancel() {
        work.defaultExecutor().execute(() -> work.cancel(false));
    }
}
