package io.tutti.internal.runtime.bootstrap;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** A job whose ranks all live in this JVM. With one rank, it is what a program gets when nothing has launched it. */
public final class LocalJob {
    private final List<Integer> nodes;
    private final Path directory;
    private final String host;
    private final List<CompletableFuture<String>> cards = new ArrayList<>();
    private final CompletableFuture<String> failure = new CompletableFuture<>();
    private final List<JobListener> listeners = new ArrayList<>();
    private final List<Consumer<JobListener>> news = new ArrayList<>();

    /**
     * Describes the job; each rank then joins on a thread of its own.
     *
     * @param nodes the node of each rank
     * @param directory where the ranks keep their shared memory; the caller removes it afterwards
     */
    public LocalJob(List<Integer> nodes, Path directory) {
        this.nodes = List.copyOf(nodes);
        this.directory = directory;
        host = InetAddress.getLoopbackAddress().getHostName();
    }

    /** A job of one rank, which opens no file and no socket. */
    public static Bootstrap alone() {
        return new LocalJob(List.of(0), Path.of(System.getProperty("java.io.tmpdir"))).bootstrap(0);
    }

    public Bootstrap bootstrap(int rank) {
        return new Member(new Placement(rank, nodes, host, nodes.size(), InetAddress.getLoopbackAddress(), directory));
    }

    /** Ends the job: every call on every rank fails with this cause. */
    public synchronized void fail(String cause) {
        publish(listener -> listener.onJobFailed(cause));
        failure.completeExceptionally(new MpiException(ErrorClass.PROC_ABORTED, "the job has ended: " + cause));
    }

    private synchronized void publish(Consumer<JobListener> event) {
        news.add(event);
        listeners.forEach(event);
    }

    private synchronized void subscribe(JobListener listener) {
        listeners.add(listener);
        news.forEach(event -> event.accept(listener));
    }

    private synchronized CompletableFuture<String> card(int round, int rank) {
        int index = round * nodes.size() + rank;
        while (cards.size() <= index) {
            cards.add(new CompletableFuture<>());
        }
        return cards.get(index);
    }

    private final class Member implements Bootstrap {
        private final Placement placement;
        private int rounds;
        private boolean hasLeft;

        Member(Placement placement) {
            this.placement = placement;
        }

        @Override
        public Placement placement() {
            return placement;
        }

        @Override
        public List<String> allgather(String card) {
            int round = rounds++;
            card(round, placement.rank()).complete(card);
            try {
                return IntStream.range(0, nodes.size())
                        .mapToObj(rank -> (String) CompletableFuture.anyOf(card(round, rank), failure)
                                .join())
                        .toList();
            } catch (CompletionException e) {
                throw (MpiException) Objects.requireNonNull(e.getCause());
            }
        }

        @Override
        public void listen(JobListener listener) {
            subscribe(listener);
        }

        /** Whoever runs the ranks sees all their exceptions, and needs no hint. */
        @Override
        public void blame(int rank) {}

        @Override
        public void abort(int exitCode, String reason) {
            fail("rank %d aborted it with code %d: %s".formatted(placement.rank(), exitCode, reason));
        }

        @Override
        public void leave() {
            hasLeft = true;
            publish(listener -> listener.onLeft(placement.rank()));
        }

        @Override
        public void close() {
            if (!hasLeft) {
                fail("rank " + placement.rank() + " failed");
            }
        }
    }
}
