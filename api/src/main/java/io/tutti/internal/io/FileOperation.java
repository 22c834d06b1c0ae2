package io.tutti.internal.io;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.runtime.progress.Operation;
import io.tutti.internal.runtime.progress.Tasks;
import io.tutti.internal.runtime.progress.WaitDependency;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** A read or write in the background. It cannot be cancelled, since it may be using its buffer. */
public final class FileOperation extends Operation implements LongSupplier {
    private final CompletableFuture<Long> work;
    private final Tasks tasks;
    private final Supplier<List<WaitDependency>> dependencies;

    public FileOperation(CompletableFuture<Long> work, Tasks tasks, Supplier<List<WaitDependency>> dependencies) {
        this.dependencies = dependencies;
        this.work = work;
        this.tasks = tasks;
    }

    /** The bytes that it has moved, once it has succeeded. */
    @Override
    public long getAsLong() {
        return work.join();
    }

    @Override
    public List<WaitDependency> dependencies() {
        return work.isDone() ? List.of() : dependencies.get();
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
