package io.tutti.internal.testkit;

import java.util.concurrent.CompletableFuture;

/** Where a rank runs: a thread or a process. It outlasts tests and jobs. */
interface RankHost extends AutoCloseable {
    /** Queues an order. It fails with what the rank threw, marked with the rank. */
    CompletableFuture<?> run(Worker.Order order);

    void interrupt();

    boolean isAlive();

    /** Whether the calling thread is the one that carries out the orders. */
    boolean isCaller();

    /** Where the thread that carries out the orders is now. */
    CompletableFuture<StackTraceElement[]> stack();

    /** Ends the rank by force, as far as that can be done. */
    void kill();

    @Override
    void close();
}
