package io.tutti.internal.testkit;

import io.tutti.Mpi;
import io.tutti.internal.transport.Daemons;
import io.tutti.testkit.RankControl;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Supplier;

/** A rank on a thread of this JVM. A rank's own process holds one of these too. */
final class ThreadRankHost implements RankHost {
    private final LinkedBlockingQueue<Runnable> queue = new LinkedBlockingQueue<>();
    private final String label;
    private final Worker worker;
    private final Thread thread;
    private boolean isOpen = true;

    /** @param label says which rank this is, in failures */
    ThreadRankHost(int rank, String label, Supplier<Mpi> joiner, RankControl control) {
        this.label = label;
        worker = new Worker(joiner, control);
        thread = Daemons.named("rank-" + rank).newThread(this::serve);
        thread.start();
    }

    private void serve() {
        while (isOpen) {
            try {
                queue.take().run();
            } catch (InterruptedException late) {
                // It was meant for an order that has ended.
            }
        }
    }

    @Override
    public CompletableFuture<?> run(Worker.Order order) {
        CompletableFuture<?> outcome = new CompletableFuture<>();
        queue.add(() -> {
            Throwable failure = null;
            try {
                order.carryOut(worker);
            } catch (Throwable thrown) {
                failure = Failures.labelled(thrown, label);
            }
            TaggedOutput.endLines();
            if (failure == null) {
                outcome.complete(null);
            } else {
                outcome.completeExceptionally(failure);
            }
        });
        return outcome;
    }

    @Override
    public void interrupt() {
        thread.interrupt();
    }

    @Override
    public CompletableFuture<StackTraceElement[]> stack() {
        return CompletableFuture.completedFuture(thread.getStackTrace());
    }

    @Override
    public boolean isAlive() {
        return true;
    }

    @Override
    public boolean isCaller() {
        return Thread.currentThread().equals(thread);
    }

    @Override
    public void kill() {
        interrupt();
    }

    /** A rank that was given up leaves its job whenever its thread comes back. */
    @Override
    public void close() {
        queue.add(() -> {
            isOpen = false;
            worker.leave();
        });
    }
}
