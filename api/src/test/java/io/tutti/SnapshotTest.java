package io.tutti;

import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.buffer.Buffer;
import io.tutti.buffer.Datatype;
import io.tutti.internal.control.diagnosis.Deadlock;
import io.tutti.internal.control.diagnosis.Snapshot;
import io.tutti.program.Spinner;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What ranks that stand still say of themselves, and when that is a deadlock. */
class SnapshotTest {
    private final Ranks ranks = new Ranks(Map.of("TUTTI_DEADLOCK_AFTER", "20ms"), 0, 0, 1);
    private final Map<Integer, Mpi> joined = new ConcurrentHashMap<>();
    private final CountDownLatch release = new CountDownLatch(1);
    private CompletableFuture<Void> job;

    @AfterEach
    void close() {
        release.countDown();
        ranks.kill(2);
        ranks.kill(1);
        job.handle((done, failure) -> done).join();
        ranks.close();
    }

    @Test
    void receivesInARingWithNearMisses() throws Exception {
        start(mpi -> {
            Communicator world = mpi.world();
            Communicator reversed = world.split(0, -world.rank());
            reversed.setName("reversed");
            if (world.rank() == 1) {
                world.send(one(), 0, 6);
                reversed.send(one(), 2, 5);
                reversed.send(one(), 2, 7);
                reversed.send(one(), 2, 7);
            } else if (world.rank() == 2) {
                world.send(one(), 0, 5);
            }
            world.receive(one(), (world.rank() + 1) % 3, 5);
        });

        assertThat(awaitDeadlock(0, 1, 2).headline())
                .isEqualTo("deadlock: rank 0 waits for rank 1, which waits for rank 2, which waits for rank 0");
        assertThat(details(0))
                .containsExactly(
                        "for a receive from rank 1 with tag 5 on world",
                        "near miss, with another communicator: 4 bytes from rank 1 with tag 5 on reversed",
                        "near miss, with another source: 4 bytes from rank 2 with tag 5 on world",
                        "near miss, with another tag: 4 bytes from rank 1 with tag 6 on world",
                        "not received: 4 bytes from rank 1 with tag 7 on reversed (2 times)");
    }

    @Test
    void longSendsAndAProbe() throws Exception {
        start(mpi -> {
            Communicator reversed = mpi.world().split(0, -mpi.world().rank());
            reversed.setName("reversed");
            if (reversed.rank() == 0) {
                reversed.probe(Communicator.ANY_SOURCE, Communicator.ANY_TAG);
            }
            reversed.send(Buffer.of(new int[100_000]), 3 - reversed.rank(), 1);
        });

        assertThat(awaitDeadlock(0, 1, 2).cycle()).containsExactly(0, 1);
        assertThat(details(1)).contains("for a send to rank 0 (2 there) with tag 1 on reversed");
        assertThat(details(2)).containsExactly("for a receive from any rank with any tag on reversed");
    }

    @Test
    void aCollectiveAFenceAndRequests() throws Exception {
        start(mpi -> {
            Communicator world = mpi.world();
            Communicator other = world.duplicate();
            other.setName("other");
            Window<int[]> window = world.windows().allocate(Datatype.INT, 1);
            switch (world.rank()) {
                case 0 -> world.broadcast(one(), 1);
                case 1 -> window.fence();
                default ->
                    Request.awaitAll(
                            world.nonBlocking().receive(one(), 0, 3),
                            other.nonBlocking().barrier());
            }
        });

        awaitDeadlock(0, 1, 2);
        assertThat(details(0)).containsExactly("for rank 1 in bcast on world");
        assertThat(details(1)).containsExactly("for the others in a window's synchronization");
        assertThat(details(2))
                .containsExactly(
                        "for a receive from rank 0 with tag 3 on world", "for the others in ibarrier on other");
    }

    @ParameterizedTest
    @ValueSource(strings = {"any source", "any request", "time-out", "second thread", "stage", "stream", "computing"})
    void isNoDeadlockWhileARankThatIsNotWaitingCouldHelp(String escape) throws Exception {
        start(mpi -> {
            Communicator world = mpi.world();
            if (world.rank() == 2) {
                release.await();
            } else if (world.rank() == 1) {
                world.receive(one(), 0, 0);
            } else {
                waitForRankOne(world, escape);
            }
        });

        awaitUntil(() ->
                snapshot(1).isStalled() && snapshot(0).lines().size() >= (escape.equals("second thread") ? 4 : 2));
        assertThat(Deadlock.among(snapshots())).isEmpty();
        assertThat(snapshot(2).lines()).singleElement().asString().startsWith("is running");
    }

    private void waitForRankOne(Communicator world, String escape) {
        NonBlocking later = world.nonBlocking();
        switch (escape) {
            case "any source" -> world.receive(one(), Communicator.ANY_SOURCE, 0);
            case "any request" -> Request.awaitAny(later.receive(one(), 1, 0), later.receive(one(), 2, 0));
            case "time-out" -> later.receive(one(), 1, 0).await(Duration.ofMinutes(1));
            case "stage" -> {
                later.receive(one(), 2, 0).stage();
                world.receive(one(), 1, 0);
            }
            case "stream" -> {
                world.streams().receive(String.class, 2, 0);
                world.receive(one(), 1, 0);
            }
            case "second thread" -> {
                CompletableFuture.runAsync(() -> world.receive(one(), 2, 0), work -> new Thread(work).start());
                world.receive(one(), 1, 0);
            }
            default -> {
                new Thread(new Spinner(release)).start();
                world.receive(one(), 1, 0);
            }
        }
    }

    private static Buffer<int[]> one() {
        return Buffer.of(new int[1]);
    }

    private void start(Ranks.Program program) {
        ranks.run(mpi -> joined.put(mpi.world().rank(), mpi));
        job = CompletableFuture.runAsync(() -> ranks.run(program), work -> new Thread(work).start());
    }

    private Deadlock awaitDeadlock(Integer... stuck) throws InterruptedException {
        AtomicReference<Deadlock> found = new AtomicReference<>();
        awaitUntil(() -> {
            Map<Integer, Snapshot> earlier = snapshots();
            LockSupport.parkNanos(Duration.ofMillis(250).toNanos());
            Deadlock.between(earlier, snapshots()).ifPresent(found::set);
            return found.get() != null && found.get().stuck().equals(Set.of(stuck));
        });
        return found.get();
    }

    private void awaitUntil(BooleanSupplier condition) throws InterruptedException {
        while (!condition.getAsBoolean()) {
            assertThat(job).isNotDone();
            Thread.sleep(20);
        }
    }

    private Map<Integer, Snapshot> snapshots() {
        return Map.of(0, snapshot(0), 1, snapshot(1), 2, snapshot(2));
    }

    private Snapshot snapshot(int rank) {
        return Snapshot.decode(
                joined.get(rank).world().context.instance().rank().snapshot().encode());
    }

    private List<String> details(int rank) {
        return snapshot(rank).lines().stream().skip(1).map(String::strip).toList();
    }
}
