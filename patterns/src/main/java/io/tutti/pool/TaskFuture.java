package io.tutti.pool;

import io.tutti.pool.Protocol.Thrown;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The future of one task. Whoever else completes it, as {@code orTimeout} does, thereby cancels the task. */
final class TaskFuture<R extends @Nullable Object> extends CompletableFuture<R> {
    private final Dispatcher dispatcher;
    private final Submission submission;

    /** {@code finisher} turns what the task returned into the future's value. */
    TaskFuture(Dispatcher dispatcher, Object function, UnaryOperator<@Nullable Object> finisher) {
        this.dispatcher = dispatcher;
        submission = new Submission(function, 1) {
            @Override
            void onEnded(Batch batch, List<@Nullable Object> results, long costNs) {
                Object result = results.get(0);
                dispatcher.completions.execute(() -> end(result instanceof Thrown ? result : finisher.apply(result)));
            }

            @Override
            void cancel() {
                TaskFuture.this.cancel(true);
            }
        };
    }

    CompletableFuture<R> start(@Nullable Object value) {
        List<@Nullable Object> values = new ArrayList<>(1);
        values.add(value);
        dispatcher.add(submission, values);
        return this;
    }

    @SuppressWarnings({"unchecked", "NullAway"}) // the task returned it as an R
    private void end(@Nullable Object result) {
        if (result instanceof Thrown thrown) {
            super.completeExceptionally(thrown.failure());
        } else {
            super.complete((R) result);
        }
    }

    @Override
    public boolean cancel(boolean mayInterruptIfRunning) {
        dispatcher.cancel(submission, mayInterruptIfRunning);
        return super.cancel(mayInterruptIfRunning);
    }

    @Override
    public boolean complete(R value) {
        dispatcher.cancel(submission, true);
        return super.complete(value);
    }

    @Override
    public boolean completeExceptionally(Throwable failure) {
        dispatcher.cancel(submission, true);
        return super.completeExceptionally(failure);
    }
}
