package io.tutti.internal.testkit;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** The ranks of a pool that are paused. Any thread may use it. */
final class Pauses {
    /** What lets each of them go on. */
    private final Map<Integer, Runnable> endings = new ConcurrentHashMap<>();

    /** Replaces any pause that the rank is in. It returns when the rank has stopped, or, to itself, when it goes on. */
    void pause(int rank, Supplier<Runnable> stop, boolean isCaller, Duration time) {
        if (time.isNegative()) {
            throw new IllegalArgumentException("a pause cannot last " + time);
        }
        resume(rank);
        CompletableFuture<Boolean> over = new CompletableFuture<>();
        Runnable goOn = stop.get();
        Runnable ending = () -> {
            goOn.run();
            over.complete(true);
        };
        endings.put(rank, ending);
        CompletableFuture.delayedExecutor(TimeUnit.NANOSECONDS.convert(time), TimeUnit.NANOSECONDS)
                .execute(() -> {
                    if (endings.remove(rank, ending)) {
                        ending.run();
                    }
                });
        if (isCaller) {
            over.join();
        }
    }

    boolean isPaused(int rank) {
        return endings.containsKey(rank);
    }

    void resume(int rank) {
        Runnable ending = endings.remove(rank);
        if (ending != null) {
            ending.run();
        }
    }

    void resumeAll() {
        endings.keySet().forEach(this::resume);
    }
}
