package io.tutti.internal.runtime.bootstrap;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.IntStream;

/** A job whose ranks all live in this JVM. With one rank, it is what a program gets when nothing has launched it. */
public final class LocalJob {
    private final List<Integer> nodes;
    private final Path directory;
    private final String host;
    private final List<CompletableFuture<String>> cards = new ArrayList<>();
    private final CompletableFuture<String> failure = new CompletableFuture<>();
    private final String secret = UUID.randomUUID().toString();
    private final List<News> news;
    private final Set<Integer> killed = new HashSet<>();

    /**
     * Describes the job; each rank then joins on a thread of its own.
     *
     * @param nodes the node of each rank
     * @param directory where the ranks keep their shared memory; the caller removes it afterwards
     */
    public LocalJob(List<Integer> nodes, Path directory) {
        this.nodes = List.copyOf(nodes);
        this.directory = directory;
        news = nodes.stream().map(node -> new News()).toList();
        host = InetAddress.getLoopbackAddress().getHostName();
    }

    /** A job of one rank, which opens no file and no socket. */
    public static Bootstrap alone() {
        return new LocalJob(List.of(0), Path.of(System.getProperty("java.io.tmpdir"))).bootstrap(0);
    }

    public Bootstrap bootstrap(int rank) {
        return new Member(
                new Placement(rank, nodes, host, nodes.size(), InetAddress.getLoopbackAddress(), directory, secret));
    }

    /** Ends the job: every call on every rank fails with this cause. */
    public synchronized void fail(String cause) {
        news.forEach(rank -> rank.onJobFailed(cause));
        failure.completeExceptionally(new MpiException(ErrorClass.PROC_ABORTED, "the job has ended: " + cause));
    }

    /** Fails one rank, while the job goes on. Its own calls fail, and nothing that it says counts any more. */
    public synchronized void kill(int rank, String cause) {
        if (killed.add(rank)) {
            news.get(rank).onJobFailed("rank " + rank + " is lost: " + cause);
            news.forEach(other -> other.onFailed(rank, cause));
        }
    }

    private synchronized void unlessKilled(int rank, Runnable action) {
        if (!killed.contains(rank)) {
            action.run();
        }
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
            news.get(placement.rank()).listen(listener);
        }

        /** Whoever runs the ranks sees all their exceptions, and needs no hint. */
        @Override
        public void blame(int rank) {}

        @Override
        public void accuse(int rank, String cause) {
            unlessKilled(placement.rank(), () -> kill(rank, cause));
        }

        @Override
        public void abort(int exitCode, String reason) {
            String cause = "rank %d aborted it with code %d: %s".formatted(placement.rank(), exitCode, reason);
            unlessKilled(placement.rank(), () -> fail(cause));
        }

        @Override
        public void leave() {
            hasLeft = true;
            unlessKilled(placement.rank(), () -> news.forEach(other -> other.onLeft(placement.rank())));
        }

        @Override
        public void close() {
            if (!hasLeft) {
                unlessKilled(placement.rank(), () -> fail("rank " + placement.rank() + " failed"));
            }
        }
    }
}
