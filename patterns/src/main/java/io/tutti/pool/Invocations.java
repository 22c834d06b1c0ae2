package io.tutti.pool;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;

/** {@code invokeAll} and {@code invokeAny}. The JDK's own wrap each task in a future, which cannot be sent. */
@SuppressWarnings("FutureReturnValueIgnored") // callbacks that cannot fail
final class Invocations<T> implements AutoCloseable {
    private final long startNs = System.nanoTime();
    private final List<CompletableFuture<T>> futures = new ArrayList<>();

    void submitAll(TaskPool pool, Collection<? extends Callable<T>> tasks) {
        for (Callable<T> task : tasks) {
            futures.add(pool.submit(task));
        }
    }

    /** Returns the futures when all are done or the time is up. */
    List<Future<T>> awaitAll(long timeoutNs) throws InterruptedException {
        try {
            await(CompletableFuture.allOf(futures.toArray(new CompletableFuture<?>[0])), timeoutNs);
        } catch (ExecutionException | TimeoutException e) {
            // Each future tells what became of it.
        }
        return new ArrayList<>(futures);
    }

    T awaitAny(long timeoutNs) throws InterruptedException, ExecutionException, TimeoutException {
        if (futures.isEmpty()) {
            throw new IllegalArgumentException("invokeAny needs at least one task");
        }
        CompletableFuture<T> first = new CompletableFuture<>();
        AtomicInteger left = new AtomicInteger(futures.size());
        for (CompletableFuture<T> future : futures) {
            future.whenComplete((result, failure) -> {
                if (failure == null) {
                    first.complete(result);
                } else if (left.decrementAndGet() == 0) {
                    first.completeExceptionally(failure);
                }
            });
        }
        return await(first, timeoutNs);
    }

    private <V> V await(Future<V> future, long timeoutNs)
            throws InterruptedException, ExecutionException, TimeoutException {
        return future.get(Math.max(0, timeoutNs) - (System.nanoTime() - startNs), TimeUnit.NANOSECONDS);
    }

    /** Cancels the tasks that have not ended. The newest go first, or else they would start in place of the others. */
    @Override
    public void close() {
        for (int i = futures.size() - 1; i >= 0; i--) {
            futures.get(i).cancel(true);
        }
    }
}
