package io.tutti;

import io.tutti.internal.transport.Daemons;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.concurrent.BrokenBarrierException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Executor;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** The parts of an application that joins jobs from code. It needs nothing but Tutti on its class path. */
final class Embedded {
    static final Executor OWN_THREAD =
            task -> Daemons.named("host").newThread(task).start();

    private Embedded() {}

    static String freeAddress() {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return "127.0.0.1:" + free.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static <T> CompletableFuture<T> start(Supplier<T> task) {
        return CompletableFuture.supplyAsync(task, OWN_THREAD);
    }

    static <T> List<T> onEach(int size, IntFunction<T> rank) {
        return onEach(OWN_THREAD, size, rank);
    }

    static <T> List<T> onEach(Executor threads, int size, IntFunction<T> rank) {
        return IntStream.range(0, size)
                .mapToObj(number -> CompletableFuture.supplyAsync(() -> rank.apply(number), threads))
                .toList()
                .stream()
                .map(CompletableFuture::join)
                .toList();
    }

    /** An engine's all-gather, which answers in the order in which its tasks call. */
    static final class Engine implements Joining.Allgather {
        private final String[] texts;
        private final CyclicBarrier barrier;
        private int calls;

        Engine(int tasks) {
            texts = new String[tasks];
            barrier = new CyclicBarrier(tasks);
        }

        @Override
        public String[] allgather(String text) throws InterruptedException, BrokenBarrierException {
            synchronized (this) {
                texts[calls++ % texts.length] = text;
            }
            barrier.await();
            String[] all = texts.clone();
            barrier.await();
            return all;
        }
    }
}
