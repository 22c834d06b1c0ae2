package io.tutti;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.runtime.progress.Operation;
import io.tutti.internal.runtime.progress.Tasks;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;

/** A read or write in the background. It cannot be cancelled, since it may be using its buffer. */
final class FileOperation extends Operation implements LongSupplier {
    private final CompletableFuture<Long> work;
    private final Tasks tasks;

    FileOperation(CompletableFuture<Long> work, Tasks tasks) {
        this.work = work;
        this.tasks = tasks;
    }

    /** The bytes that it has moved, once it has succeeded. */
    @Override
    public long getAsLong() {
        return work.join();
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // the callback cannot fail
    protected void begin() {
        work.whenComplete((bytes, wrapper) -> tasks.add(() -> {
            if (wrapper == null) {
                succeed();
            } else {
                fail(
                        wrapper.getCause() instanceof MpiException cause
                                ? cause
                                : new MpiException(ErrorClass.INTERN, String.valueOf(wrapper.getCause()), wrapper));
            }
        }));
    }
}
