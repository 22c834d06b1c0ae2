package io.tutti;

import static io.tutti.Checks.one;
import static io.tutti.Checks.receiveInt;
import static io.tutti.Communicator.ANY_SOURCE;
import static io.tutti.Communicator.ANY_TAG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tutti.buffer.Buffer;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PointToPointTest extends OnEachLink {

    private static byte[] bytes(int seed, int length) {
        byte[] bytes = new byte[length];
        new SplittableRandom(seed).nextBytes(bytes);
        return bytes;
    }

    @Test
    void messagesOfAnySizeArriveWhole() {
        onWorld(world -> {
            for (int length : new int[] {0, 1, 7, 1000, 16_351, 16_352, 16_353, 16_384, 16_385, 70_000, 5_000_001}) {
                if (world.rank() == 0) {
                    world.send(Buffer.of(bytes(length, length)), 1, 3);
                } else if (world.rank() == 1) {
                    byte[] got = new byte[length + 1];
                    assertThat(world.receive(Buffer.of(got), 0, 3)).isEqualTo(Status.of(0, 3, length));
                    assertThat(Arrays.mismatch(got, Arrays.copyOf(bytes(length, length), length + 1)))
                            .isEqualTo(-1);
                }
            }
        });
    }

    @Test
    void arrayRangesAndNioBuffersMix() {
        onWorld(world -> {
            if (world.rank() == 0) {
                world.send(Buffer.of(new double[] {1, 2, 3, 4}, 1, 2), 2, 0);
                world.send(Buffer.of(DoubleBuffer.wrap(new double[] {5, 6}).asReadOnlyBuffer()), 2, 0);
            } else if (world.rank() == 2) {
                DoubleBuffer direct = ByteBuffer.allocateDirect(16).asDoubleBuffer();
                double[] array = new double[3];
                world.receive(Buffer.of(direct), 0, 0);
                world.nonBlocking().receive(Buffer.of(array, 1, 2), 0, 0).await();
                assertThat(new double[] {direct.get(0), direct.get(1)}).containsExactly(2, 3);
                assertThat(array).containsExactly(0, 5, 6);
            }
        });
    }

    @Test
    void tagsPickMessagesAndWildcardsKeepEachSendersOrder() {
        onWorld(world -> {
            if (world.rank() > 0) {
                try (RequestScope pending = world.requests()) {
                    for (int i = 0; i < 30; i++) {
                        // Long and short messages take different routes, and still must not overtake each other.
                        int[] message = new int[i % 4 == 0 ? 10_000 : 1];
                        message[0] = i;
                        pending.send(Buffer.of(message), 0, i);
                    }
                }
            } else {
                assertThat(receiveInt(world, 2, 29)).isEqualTo(29);
                assertThat(receiveInt(world, ANY_SOURCE, 29)).isEqualTo(29);
                int[] next = new int[3];
                int[] message = new int[10_000];
                for (int i = 0; i < 58; i++) {
                    Status status = world.receive(Buffer.of(message), ANY_SOURCE, ANY_TAG);
                    assertThat(message[0]).isEqualTo(status.tag()).isEqualTo(next[status.source()]++);
                }
            }
        });
    }

    @Test
    void aMessageGoesToTheOldestReceiveThatFits() {
        onWorld(world -> {
            int[] got = new int[5];
            try (RequestScope pending = world.requests()) {
                if (world.rank() == 0) {
                    pending.receive(Buffer.of(got, 0, 1), 1, 9);
                    pending.receive(Buffer.of(got, 1, 1), ANY_SOURCE, 5);
                    pending.receive(Buffer.of(got, 2, 1), 1, 5);
                    pending.receive(Buffer.of(got, 3, 1), ANY_SOURCE, ANY_TAG);
                    pending.receive(Buffer.of(got, 4, 1), 1, ANY_TAG);
                }
                world.barrier();
                if (world.rank() == 1) {
                    IntStream.rangeClosed(1, 5).forEach(i -> world.send(one(i), 0, i < 5 ? 5 : 9));
                }
            }
            assertThat(got).isEqualTo(world.rank() == 0 ? new int[] {5, 1, 2, 3, 4} : new int[5]);
        });
    }

    @Test
    void aRankCanSendToItselfBeforeItReceives() {
        onWorld(world -> {
            for (int length : new int[] {8, 1_000_000}) {
                byte[] got = new byte[length];
                world.send(Buffer.of(bytes(1, length)), world.rank(), 0);
                assertThat(world.receive(Buffer.of(got), world.rank(), 0).source())
                        .isEqualTo(world.rank());
                assertThat(Arrays.mismatch(got, bytes(1, length))).isEqualTo(-1);
            }
        });
    }

    @Test
    void aMessageThatDoesNotFitIsAnErrorForItsReceiverAlone() {
        onWorld(world -> {
            for (int count : new int[] {3, 100_000}) {
                if (world.rank() == 0) {
                    world.send(Buffer.of(IntStream.rangeClosed(1, count).toArray()), 1, 4);
                    world.send(Buffer.of(new int[count]), 1, 4);
                    world.send(one(77), 1, 4);
                } else if (world.rank() == 1) {
                    int[] room = new int[3];
                    assertThatThrownBy(() -> world.receive(Buffer.of(room, 0, 2), 0, 4))
                            .isInstanceOfSatisfying(
                                    MpiException.class,
                                    e -> assertThat(e.errorClass()).isSameAs(ErrorClass.TRUNCATE))
                            .hasMessageContainingAll("receive on rank 1", "rank 0", 4 * count + " bytes", "only 8");
                    assertThat(room).containsExactly(1, 2, 0);
                    assertThatThrownBy(() -> world.receive(Buffer.of(new double[count]), 0, 4))
                            .hasMessageContainingAll("INT", "DOUBLE");
                    assertThat(receiveInt(world, 0, 4)).isEqualTo(77);
                }
            }
        });
    }

    @Test
    void ranksThatFloodEachOtherBeyondAllCreditDoNotDeadlock() {
        onWorld(world -> {
            int other = 1 - world.rank();
            if (other >= 0) {
                int count = 3000;
                try (RequestScope pending = world.requests()) {
                    IntStream.range(0, count).forEach(i -> pending.send(Buffer.of(bytes(i, 4000)), other, i));
                    byte[] got = new byte[4000];
                    // The last first: its envelope has to pass all the others.
                    for (int i = count - 1; i >= 0; i--) {
                        world.receive(Buffer.of(got), other, i);
                        assertThat(Arrays.mismatch(got, bytes(i, 4000))).isEqualTo(-1);
                    }
                }
            }
        });
    }

    @Test
    void manyThreadsCanSendAndReceiveAtOnce() {
        onWorld(world -> {
            int next = (world.rank() + 1) % world.size();
            int previous = (world.rank() + 2) % world.size();
            IntStream.range(0, 8)
                    .mapToObj(tag -> CompletableFuture.runAsync(
                            () -> {
                                for (int round = 0; round < 100; round++) {
                                    world.send(one(round * tag), next, tag);
                                    assertThat(receiveInt(world, previous, tag)).isEqualTo(round * tag);
                                }
                            },
                            task -> new Thread(task).start()))
                    .toList()
                    .forEach(CompletableFuture::join);
        });
    }

    @Test
    void aLongSendAdvancesWhileItsRankDoesOtherThings() {
        CountDownLatch received = new CountDownLatch(1);
        ranks.run(mpi -> {
            Communicator world = mpi.world();
            if (world.rank() == 0) {
                Request send = world.nonBlocking().send(Buffer.of(new byte[3_000_000]), 1, 0);
                assertThat(received.await(60, TimeUnit.SECONDS)).isTrue();
                send.await();
            } else if (world.rank() == 1) {
                world.receive(Buffer.of(new byte[3_000_000]), 0, 0);
                received.countDown();
            }
        });
    }

    @Test
    void anInterruptCancelsWhatIsUnmatchedAndHarmsNothingElse() {
        onWorld(world -> {
            if (world.rank() == 0) {
                Thread.currentThread().interrupt();
                assertThatThrownBy(() -> receiveInt(world, 1, 50)).hasMessageContaining("interrupted");
                assertThatThrownBy(() -> world.send(Buffer.of(new int[100_000]), 1, 51))
                        .hasMessageContaining("interrupted");
                assertThat(Thread.interrupted()).isTrue();
                world.send(one(8), 1, 51);
            }
            world.barrier();
            if (world.rank() == 1) {
                world.send(one(receiveInt(world, 0, 51)), 0, 50);
            } else if (world.rank() == 0) {
                assertThat(receiveInt(world, 1, 50)).isEqualTo(8);
            }
        });
    }
}
