package io.tutti;

import static io.tutti.Embedded.onEach;
import static io.tutti.Embedded.start;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tutti.buffer.Buffer;
import io.tutti.error.MpiException;
import io.tutti.op.IntOp;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Jobs that an application starts from code. */
class JoiningTest {
    private static final String SECRET = "open sesame";
    private static final Duration BRIEF = Duration.ofMillis(300);

    private final String address = Embedded.freeAddress();

    @TempDir
    Path memory;

    private Joining joining(int rank, int size) {
        return Mpi.joining(rank, size).withSetting("shared-memory-directory", memory.toString());
    }

    private static int sumAndClose(Mpi mpi) {
        try (mpi) {
            return mpi.world().allreduce(mpi.world().rank() + 1, IntOp.SUM);
        }
    }

    @Test
    void ranksMeetThroughTheHostsFunction() {
        Embedded.Engine engine = new Embedded.Engine(3);
        assertThat(onEach(3, rank -> {
                    Mpi mpi = joining(rank, 3).join(engine);
                    assertThat(mpi.world().rank()).isEqualTo(rank);
                    return sumAndClose(mpi);
                }))
                .containsExactly(6, 6, 6);
        assertThat(memory).isEmptyDirectory();
    }

    @Test
    void theRanksOfOneNodeCallTheHostsFunctionOnce() {
        Embedded.Engine engine = new Embedded.Engine(3);
        AtomicInteger calls = new AtomicInteger();
        onEach(
                3,
                rank -> sumAndClose(joining(rank, 3).join(text -> {
                    calls.incrementAndGet();
                    return engine.allgather(text);
                })));
        assertThat(calls).hasValue(3);
    }

    @Test
    void everyRankThatCameHearsWhoDidNot() {
        onEach(
                2,
                index -> assertThatThrownBy(() -> joining(2 * index, 4)
                                .withDeadline(Duration.ofSeconds(1))
                                .join(address, SECRET))
                        .isInstanceOf(MpiException.class)
                        .hasMessage("rank %d cannot join the job: ranks [1, 3] of 4 never came within 1 s", 2 * index));
        assertThatThrownBy(() -> joining(1, 2).withDeadline(BRIEF).join(address, SECRET))
                .hasMessageContaining("rank 0 never came to " + address + " within 300 ms");
        assertThatThrownBy(() -> joining(1, 3).join(text -> new String[] {null, text}))
                .hasMessageContaining("ranks [0, 2] of 3 never came");
    }

    @Test
    void duplicatesAndStaleAttemptsAreRefusedWithoutHarm() {
        CompletableFuture<Mpi> first = start(() -> joining(0, 3).withAttempt(5).join(address, SECRET));
        List<CompletableFuture<Mpi>> twins = Stream.of(1, 1)
                .map(rank -> start(() -> joining(rank, 3).withAttempt(5).join(address, SECRET)))
                .toList();
        assertThatThrownBy(CompletableFuture.anyOf(twins.get(0), twins.get(1))::join)
                .hasMessageContaining("rank 1 has joined already");
        for (int rank : new int[] {0, 2}) {
            assertThatThrownBy(() -> joining(rank, 3).withAttempt(4).join(address, SECRET))
                    .hasMessageContaining("attempt 4 is stale: the job is at attempt 5");
        }
        assertThatThrownBy(() -> joining(0, 3).withAttempt(5).join(address, SECRET))
                .hasMessageContaining("rank 0 has joined already");
        assertThatThrownBy(() -> joining(3, 4).withAttempt(5).join(address, SECRET))
                .hasMessageContaining("rank 0 expects 3 ranks, not 4");
        assertThatThrownBy(() -> joining(2, 3).withAttempt(5).join(address, "another"))
                .hasMessageContaining("not of this job");

        List<CompletableFuture<Mpi>> ranks = List.of(
                first,
                twins.get(twins.get(0).isDone() ? 1 : 0),
                start(() -> joining(2, 3).withAttempt(5).join(address, SECRET)));
        assertThat(onEach(3, rank -> sumAndClose(ranks.get(rank).join()))).containsExactly(6, 6, 6);
    }

    @Test
    void aNewAttemptWaitsForTheOldOneToGiveTheAddressUp() {
        Mpi old = joining(0, 1).join(address, SECRET);
        assertThatThrownBy(
                        () -> joining(1, 2).withAttempt(1).withDeadline(BRIEF).join(address, SECRET))
                .hasMessageContaining("attempt 0 still holds the address");
        CompletableFuture<List<Integer>> sums = start(() ->
                onEach(2, rank -> sumAndClose(joining(rank, 2).withAttempt(1).join(address, SECRET))));
        assertThat(sumAndClose(old)).isOne();
        assertThat(sums.join()).containsExactly(3, 3);
    }

    @Test
    void theHostsFunctionMayHoldEntriesOfDuplicateAndStaleRanks() {
        AtomicReference<String> stale = new AtomicReference<>();
        AtomicReference<String> current = new AtomicReference<>();
        assertThatThrownBy(() -> joining(0, 1).join(text -> {
                    stale.set(text);
                    throw new IOException("the stage was cancelled");
                }))
                .hasRootCauseMessage("the stage was cancelled");

        Mpi mpi = joining(0, 1).withAttempt(1).join(text -> {
            current.compareAndSet(null, text);
            return new String[] {stale.get(), text};
        });
        Joining.Allgather late = text -> new String[] {current.get(), text};
        assertThatThrownBy(() -> joining(0, 1).join(late)).hasMessageContaining("attempt 0 is stale");
        assertThatThrownBy(() -> joining(0, 1).withAttempt(1).join(late))
                .hasMessageContaining("rank 0 has joined already");
        assertThat(sumAndClose(mpi)).isOne();
    }

    @Test
    void theDeadlineHoldsForAFunctionThatNeverReturns() {
        CompletableFuture<String[]> never = new CompletableFuture<>();
        assertThatThrownBy(() -> joining(0, 2).withDeadline(BRIEF).join(text -> never.join()))
                .hasMessageContaining("did not return within 300 ms");
        never.complete(null);
    }

    @Test
    void anInterruptEndsTheWaitForTheOthers() {
        AtomicReference<Thread> waiter = new AtomicReference<>();
        CompletableFuture<Boolean> keptTheFlag = start(() -> {
            waiter.set(Thread.currentThread());
            assertThatThrownBy(() -> joining(0, 2).join(address, SECRET)).hasMessageContaining("interrupted");
            return Thread.interrupted();
        });
        // Once it refuses someone, it is listening.
        assertThatThrownBy(() -> joining(1, 2).join(address, "another")).hasMessageContaining("not of this job");
        waiter.get().interrupt();
        assertThat(keptTheFlag.join()).isTrue();
    }

    @Test
    void anAbortEndsOnlyItsOwnJob() {
        List<Mpi> doomed = onEach(2, rank -> joining(rank, 2).join(address, SECRET));
        Embedded.Engine engine = new Embedded.Engine(2);
        List<Mpi> healthy = onEach(
                2, rank -> joining(rank, 2).withSetting("transport", "udp").join(engine));
        Request pending = doomed.get(0).world().nonBlocking().receive(Buffer.of(new int[1]), 1, 0);

        assertThatThrownBy(() -> doomed.get(1).abort(3, "enough")).hasMessageContaining("enough");
        assertThatThrownBy(pending.stage().toCompletableFuture()::join)
                .hasMessageContaining("aborted it with code 3: enough");
        doomed.forEach(Mpi::close);
        assertThat(onEach(2, rank -> sumAndClose(healthy.get(rank)))).containsExactly(3, 3);
        assertThat(memory).isEmptyDirectory();
    }

    @Test
    void aRankThatFailsEndsOnlyTheCallsOfItsOwnJob() {
        List<Mpi> stricken = onEach(2, rank -> joining(rank, 2).join(address, SECRET));
        Mpi healthy = joining(0, 1).join(new Embedded.Engine(1));

        stricken.get(1).world().context.instance().rank().bootstrap().close();
        assertThatThrownBy(stricken.get(0).world()::barrier).hasMessageContaining("rank 1 is lost");
        stricken.forEach(Mpi::close);
        assertThat(sumAndClose(healthy)).isOne();
    }

    @Test
    void theIpcDriverOutlivesTheRankThatHostsIt() throws InterruptedException {
        List<Mpi> ranks = onEach(
                3, rank -> joining(rank, 3).withSetting("transport", "ipc").join(address, SECRET));
        ranks.get(0).close();
        byte[] large = new byte[8 << 20];
        large[large.length - 1] = 42;
        byte[] received = new byte[large.length];
        Request send = ranks.get(1).world().nonBlocking().send(Buffer.of(large), 2, 0);
        ranks.get(2).world().receive(Buffer.of(received), 1, 0);
        send.await();
        assertThat(received[large.length - 1]).isEqualTo((byte) 42);

        ranks.forEach(Mpi::close);
        for (Thread thread : Thread.getAllStackTraces().keySet()) {
            if (thread.getName().equals("tutti-ipc-keeper")) {
                thread.join();
            }
        }
        assertThat(memory).isEmptyDirectory();
    }

    @Test
    void mistakesAreNamed() {
        assertThatThrownBy(() -> joining(2, 2).join(address, SECRET)).hasMessageContaining("rank 2 of 2 is impossible");
        assertThatThrownBy(() -> joining(0, 1).join("nowhere", SECRET)).hasMessageContaining("'nowhere' is not of");
        assertThatThrownBy(() -> joining(0, 1).join(address, " ")).hasMessageContaining("the secret is empty");
        assertThatThrownBy(() -> joining(0, 1).withDeadline(Duration.ZERO)).hasMessageContaining("PT0S");
        assertThatThrownBy(() -> joining(0, 1).withAttempt(-1)).hasMessageContaining("the attempt is -1");
        assertThatThrownBy(() -> joining(0, 1).withSetting("transprot", "udp").join(address, SECRET))
                .hasMessageContainingAll("transprot", "transport");
    }

    @Test
    void aSessionNeedsNoMpi() {
        Communicator ranks;
        try (Session session = Session.open()) {
            ranks = session.communicator(session.group(Session.WORLD), "all");
            assertThat(ranks.allreduce(7, IntOp.SUM)).isEqualTo(7);
        }
        assertThatThrownBy(ranks::duplicate).hasMessageContaining("closed");
    }
}
