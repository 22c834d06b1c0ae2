package io.tutti.pool;

import io.tutti.Communicator;
import io.tutti.internal.patterns.Checks;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * An executor on rank 0 whose workers are ranks. Any number of threads may use it.
 *
 * <pre>{@code
 * TaskPool.on(mpi.world()).run(pool -> {
 *     CompletableFuture<Long> count = pool.submit(() -> countPrimes(1_000_000));
 *     List<Double> yields = pool.map(Reactor::simulate, temperatures.stream()).toList();
 * });
 * }</pre>
 *
 * <p>A task is copied when it goes to a worker, so do not change what it holds before it has ended. <b>A task may run
 * twice:</b> those of a worker that is lost go to another, however far they had got.
 *
 * <p>Cancelling a future, or completing it as {@code orTimeout} does, withdraws its task. One that has started is
 * interrupted, except by {@code cancel(false)}.
 */
public final class TaskPool implements ExecutorService {
    private final Dispatcher dispatcher;
    private final WorkerSetup setup;

    TaskPool(Dispatcher dispatcher, WorkerSetup setup) {
        this.dispatcher = dispatcher;
        this.setup = setup;
    }

    /** Begins to describe a pool of these ranks. If there is only one, the pool spawns its workers. */
    public static PoolBuilder on(Communicator ranks) {
        return new PoolBuilder(Checks.oneGroup(ranks));
    }

    /** Returns the number of workers that are left. */
    public int workers() {
        return dispatcher.workers();
    }

    /** Runs a task on a worker. What it throws fails the future, with the worker's stack trace. */
    public <R extends @Nullable Object> CompletableFuture<R> submit(Task<R> task) {
        return submit((Callable<R>) task);
    }

    /** Like {@link #submit(Task)}, with null as the result. */
    public CompletableFuture<?> submit(Action task) {
        return submit((Runnable) task);
    }

    /** Applies a function to one value on a worker. */
    public <T extends @Nullable Object, R extends @Nullable Object> CompletableFuture<R> apply(
            TaskFunction<? super T, ? extends R> function, T value) {
        return new TaskFuture<R>(dispatcher, referenceTo(function), result -> result).start(value);
    }

    /** Like {@link #submit(Task)}. It rejects a lambda that is not serializable. */
    @Override
    public <R extends @Nullable Object> CompletableFuture<R> submit(Callable<R> task) {
        return new TaskFuture<R>(dispatcher, WorkerSetup.CALL, result -> result).start(checked(task));
    }

    /** Like {@link #submit(Action)}. It rejects a lambda that is not serializable. */
    @Override
    public CompletableFuture<?> submit(Runnable task) {
        return new TaskFuture<>(dispatcher, WorkerSetup.RUN, nothing -> nothing).start(checked(task));
    }

    /** Like {@link #submit(Runnable)}. The result stays on rank 0. */
    @Override
    public <R extends @Nullable Object> CompletableFuture<R> submit(Runnable task, R result) {
        return new TaskFuture<R>(dispatcher, WorkerSetup.RUN, nothing -> result).start(checked(task));
    }

    /** Like {@link #submit(Action)}, but a failure goes to the {@code System.Logger} named {@code io.tutti}. */
    public void execute(Action task) {
        execute((Runnable) task);
    }

    /** Like {@link #execute(Action)}. It rejects a lambda that is not serializable. */
    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // the callback cannot fail
    public void execute(Runnable task) {
        CompletableFuture<?> future = submit(task);
        future.whenComplete((nothing, failure) -> {
            if (failure != null && !future.isCancelled()) {
                System.getLogger("io.tutti").log(System.Logger.Level.ERROR, "a task of the pool has failed", failure);
            }
        });
    }

    /**
     * Returns the results of a function for some values, in their order. Values are read and sent only as the results
     * are taken, a bounded number ahead, so they may be endless. Closing the stream cancels the rest.
     *
     * <p>At a task that has failed, the stream throws a {@link CompletionException} and cancels the rest.
     */
    public <T extends @Nullable Object, R extends @Nullable Object> Stream<R> map(
            TaskFunction<? super T, ? extends R> function, Stream<T> values) {
        return this.<T, R>outcomes(function, values, true).map(Outcome::result);
    }

    /** Like {@link #map}, in the order in which the tasks end. It goes on past those that fail. */
    public <T extends @Nullable Object, R extends @Nullable Object> Stream<Outcome<T, R>> mapAsCompleted(
            TaskFunction<? super T, ? extends R> function, Stream<T> values) {
        return outcomes(function, values, false);
    }

    private <T extends @Nullable Object, R extends @Nullable Object> Stream<Outcome<T, R>> outcomes(
            TaskFunction<? super T, ? extends R> function, Stream<T> values, boolean isOrdered) {
        LazyMap<T, R> map = new LazyMap<>(dispatcher, referenceTo(function), values.spliterator(), isOrdered);
        return StreamSupport.stream(map, false).onClose(map::cancel).onClose(values::close);
    }

    private Object referenceTo(TaskFunction<?, ?> function) {
        return setup.referenceTo(Objects.requireNonNull(function, "the function is null"));
    }

    private static Object checked(Object task) {
        if (Objects.requireNonNull(task, "the task is null") instanceof Future) {
            throw new RejectedExecutionException("the task is a future, and a worker would complete only its own copy; "
                    + "use the pool's submit in place of supplyAsync or a CompletionService");
        } else if (task.getClass().isHidden() && !(task instanceof Serializable)) {
            throw new RejectedExecutionException(
                    "a lambda cannot be sent unless it is serializable: give it the type Task or Action");
        }
        return task;
    }

    @Override
    public <T> List<Future<T>> invokeAll(Collection<? extends Callable<T>> tasks) throws InterruptedException {
        return invokeAll(tasks, Long.MAX_VALUE, TimeUnit.NANOSECONDS);
    }

    @Override
    public <T> List<Future<T>> invokeAll(Collection<? extends Callable<T>> tasks, long timeout, TimeUnit unit)
            throws InterruptedException {
        try (Invocations<T> invocations = new Invocations<>()) {
            invocations.submitAll(this, tasks);
            return invocations.awaitAll(unit.toNanos(timeout));
        }
    }

    @Override
    public <T> T invokeAny(Collection<? extends Callable<T>> tasks) throws InterruptedException, ExecutionException {
        try {
            return invokeAny(tasks, Long.MAX_VALUE, TimeUnit.NANOSECONDS);
        } catch (TimeoutException e) {
            throw new ExecutionException(e);
        }
    }

    @Override
    public <T> T invokeAny(Collection<? extends Callable<T>> tasks, long timeout, TimeUnit unit)
            throws InterruptedException, ExecutionException, TimeoutException {
        try (Invocations<T> invocations = new Invocations<>()) {
            invocations.submitAll(this, tasks);
            return invocations.awaitAny(unit.toNanos(timeout));
        }
    }

    /** Rejects further tasks, also those that a map has yet to read. {@link PoolBuilder#run} does this by itself. */
    @Override
    public void shutdown() {
        dispatcher.shutdown();
    }

    /** Shuts down and cancels all tasks. Returns those that no worker had, in a form that runs them on this rank. */
    @Override
    public List<Runnable> shutdownNow() {
        List<Runnable> waiting = new ArrayList<>();
        for (Batch batch : dispatcher.drain()) {
            for (Object value : batch.values()) {
                waiting.add(new FutureTask<@Nullable Object>(() -> setup.apply(batch.submission().function, value)));
            }
        }
        dispatcher.shutdown().forEach(Submission::cancel);
        return waiting;
    }

    @Override
    public boolean isShutdown() {
        return dispatcher.isShutdown();
    }

    /** Returns whether the pool is shut down, and each of its tasks has ended or is cancelled. */
    @Override
    public boolean isTerminated() {
        return dispatcher.completions.isTerminated();
    }

    @Override
    public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
        return dispatcher.completions.awaitTermination(timeout, unit);
    }
}
