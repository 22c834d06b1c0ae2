package io.tutti.internal.transport;

import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ThreadFactory;
import java.util.function.Supplier;

/** Threads that never keep the JVM alive. */
public final class Daemons {
    private Daemons() {}

    public static ThreadFactory named(String name) {
        return task -> {
            Thread thread = new Thread(task, name);
            thread.setDaemon(true);
            return thread;
        };
    }

    /**
     * Runs a task out of reach of the caller's interrupts, and waits for it. Aeron opens its logs through interruptible
     * channels and does not survive losing one, but any application thread may be the one that drives it.
     */
    public static <T> T shielded(Supplier<T> task) {
        try {
            return CompletableFuture.supplyAsync(
                            task,
                            run -> named("tutti-link-setup").newThread(run).start())
                    .join();
        } catch (CompletionException e) {
            Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
            throw cause instanceof LinkException own ? own : new LinkException("cannot set up a link", cause);
        }
    }
}
