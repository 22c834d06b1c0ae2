package io.tutti;

import static io.tutti.Checks.assertFails;
import static io.tutti.Checks.one;
import static io.tutti.Checks.receiveInt;
import static io.tutti.PointToPoint.ANY_SOURCE;
import static io.tutti.PointToPoint.ANY_TAG;
import static io.tutti.PointToPoint.PROC_NULL;
import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.buffer.Buffer;
import io.tutti.buffer.Datatype;
import io.tutti.buffer.ObjectPolicy;
import io.tutti.error.ErrorClass;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Send modes, exchanges, probes, partitions, derived types and objects. */
class MessagesTest extends OnEachLink {
    private static final int LONG = 100_000;

    record Particle(String name, List<Double> position) {}

    private static int[] counting(int from, int length) {
        return IntStream.range(from, from + length).toArray();
    }

    @Test
    void aSynchronousSendWaitsForItsReceiveAndABufferedOneDoesNot() {
        between(
                pair -> {
                    Request synchronous = pair.nonBlocking().send(one(1), 1, 1, SendMode.SYNCHRONOUS);
                    int[] reused = counting(0, LONG);
                    pair.send(Buffer.of(reused), 1, 2, SendMode.BUFFERED);
                    Arrays.fill(reused, -1);
                    pair.barrier();
                    assertThat(synchronous.await(Duration.ofMillis(5))).isEmpty();
                    pair.send(one(3), 1, 3, SendMode.READY);
                    synchronous.await();
                    pair.send(Buffer.empty(), 1, 4, SendMode.SYNCHRONOUS);
                },
                pair -> {
                    pair.barrier();
                    assertThat(receiveInt(pair, 0, 3)).isEqualTo(3);
                    int[] got = new int[LONG];
                    pair.receive(Buffer.of(got), 0, 2);
                    assertThat(got).isEqualTo(counting(0, LONG));
                    assertThat(receiveInt(pair, 0, 1)).isEqualTo(1);
                    assertThat(pair.receive(Buffer.empty(), 0, 4)).isEqualTo(Status.of(0, 4, 0));
                });
    }

    @Test
    void exchangesGoRoundACycle() {
        onWorld(world -> {
            int next = (world.rank() + 1) % 3;
            int previous = (world.rank() + 2) % 3;
            int[] data = new int[LONG];
            Status status =
                    world.sendReceive(Buffer.of(counting(world.rank(), LONG)), next, 1, Buffer.of(data), ANY_SOURCE, 1);
            assertThat(status).isEqualTo(Status.of(previous, 1, 4 * LONG));
            assertThat(data).isEqualTo(counting(previous, LONG));
            world.sendReceiveReplace(Buffer.of(data), next, 2, previous, 2);
            assertThat(data).isEqualTo(counting(next, LONG));
            PersistentRequest again = world.persistent().sendReceiveReplace(Buffer.of(data), next, 3, previous, 3);
            for (int step = 0; step < 2; step++) {
                again.start();
                again.await();
            }
            assertThat(data).isEqualTo(counting(previous, LONG));
        });
    }

    @Test
    void theNullProcessAnswersEveryCallAtOnce() {
        onWorld(world -> {
            assertThat(world.sendReceiveReplace(one(1), PROC_NULL, 0, PROC_NULL, 0))
                    .isEqualTo(Status.EMPTY);
            assertThat(world.probe(PROC_NULL, 0)).isEqualTo(Status.of(PROC_NULL, ANY_TAG, 0));
            assertThat(world.claim(PROC_NULL, 0).receive(one(0))).isEqualTo(Status.EMPTY);
            assertThat(world.receiveObject(String.class, PROC_NULL, 0)).isNull();
            assertThat(world.nonBlocking().receiveBytes(PROC_NULL, 0).get()).isEmpty();
            PartitionedSend send = world.persistent().sendPartitioned(one(1), 1, PROC_NULL, 0);
            send.start();
            send.markReady(0);
            assertThat(send.test()).isPresent();
        });
    }

    @Test
    void aProbeLeavesAMessageAndAClaimTakesIt() {
        between(
                pair -> pair.withRequests(pending -> {
                    pending.send(Buffer.of(counting(0, LONG)), 1, 5);
                    pending.send(Buffer.of(counting(7, 3)), 1, 5);
                }),
                pair -> {
                    assertThat(pair.tryProbe(0, 6)).isEmpty();
                    assertThat(pair.tryClaim(0, 6)).isEmpty();
                    assertThat(pair.probe(ANY_SOURCE, ANY_TAG).count(Datatype.INT))
                            .isEqualTo(LONG);
                    Message first = pair.claim(0, 5);
                    Message second = pair.claim(0, 5);
                    Datatype<int[]> two = Datatype.INT.contiguous(2);
                    assertThat(second.status().elements(two)).isEqualTo(3);
                    assertFails(
                            ErrorClass.TYPE, "12 bytes", () -> second.status().count(two));
                    int[] got = new int[LONG];
                    second.receive(Buffer.of(got));
                    assertThat(got).startsWith(7, 8, 9, 0);
                    first.startReceive(Buffer.of(got)).await();
                    assertThat(got).isEqualTo(counting(0, LONG));
                    assertFails(ErrorClass.REQUEST, "already", () -> first.receive(Buffer.of(got)));
                });
    }

    @Test
    void cancellingWorksUntilAMessageIsMatched() {
        between(
                pair -> {
                    Request send = pair.nonBlocking().send(Buffer.of(new int[LONG]), 1, 1);
                    Request receive = pair.nonBlocking().receive(one(0), 1, 1);
                    Request gone = pair.nonBlocking().send(one(5), 1, 1);
                    Stream.of(send, receive, gone).forEach(Request::cancel);
                    assertThat(send.await().isCancelled()).isTrue();
                    assertThat(receive.await().isCancelled()).isTrue();
                    assertThat(gone.await().isCancelled()).isFalse();
                    pair.barrier();
                    assertThat(receiveInt(pair, 1, 1)).isEqualTo(5);
                },
                pair -> {
                    pair.barrier();
                    pair.send(one(receiveInt(pair, 0, 1)), 0, 1);
                });
    }

    @Test
    void partitionsTravelAsTheyBecomeReady() {
        between(
                pair -> {
                    int[] data = new int[6 * 10_000];
                    PartitionedSend send = pair.persistent().sendPartitioned(Buffer.of(data), 6, 1, 0);
                    assertFails(ErrorClass.REQUEST, "not started", () -> send.markReady(0));
                    for (int round = 0; round < 2; round++) {
                        send.start();
                        System.arraycopy(counting(round, data.length), 30_000, data, 30_000, 30_000);
                        send.markReady(5);
                        send.markReady(3, 4);
                        assertFails(ErrorClass.REQUEST, "partition 3", () -> send.markReady(2, 3));
                        assertFails(ErrorClass.ARG, "is 6", () -> send.markReady(6));
                        pair.barrier();
                        System.arraycopy(counting(round, data.length), 0, data, 0, 30_000);
                        send.markReady(0, 2);
                        send.await();
                    }
                },
                pair -> {
                    int[] got = new int[6 * 10_000];
                    PartitionedReceive receive = pair.persistent().receivePartitioned(Buffer.of(got), 3, 0, 0);
                    for (int round = 0; round < 2; round++) {
                        receive.start();
                        while (!receive.hasArrived(2)) {
                            receive.await(Duration.ofMillis(1));
                        }
                        assertThat(got[40_000]).isEqualTo(40_000 + round);
                        assertThat(receive.hasArrived(1)).isFalse();
                        pair.barrier();
                        assertThat(receive.await()).isEqualTo(Status.of(0, 0, 4L * got.length));
                        assertThat(got).isEqualTo(counting(round, got.length));
                    }
                });
    }

    @Test
    void partitionedRequestsPairInTheOrderOfTheirCreation() {
        between(
                pair -> {
                    PartitionedSend first = pair.persistent().sendPartitioned(one(1), 1, 1, 0);
                    PartitionedSend second = pair.persistent().sendPartitioned(one(2), 1, 1, 0);
                    PersistentRequest.startAll(second, first);
                    second.markReady(0);
                    first.markReady(0);
                    Request.awaitAll(first, second);
                },
                pair -> {
                    int[] got = new int[2];
                    PartitionedReceive first = pair.persistent().receivePartitioned(Buffer.of(got, 0, 1), 1, 0, 0);
                    PartitionedReceive second = pair.persistent().receivePartitioned(Buffer.of(got, 1, 1), 1, 0, 0);
                    PersistentRequest.startAll(first, second);
                    Request.awaitAll(first, second);
                    assertThat(got).containsExactly(1, 2);
                });
    }

    @Test
    void aStridedColumnArrivesInRows() {
        between(
                pair -> {
                    double[] cells =
                            IntStream.range(0, 3 * 30_000).asDoubleStream().toArray();
                    pair.send(Buffer.of(cells, 1, 1, Datatype.DOUBLE.vector(30_000, 1, 3)), 1, 0);
                },
                pair -> {
                    double[][] rows = new double[300][100];
                    pair.receive(Buffer.ofRows(rows), 0, 0);
                    assertThat(Stream.of(rows).flatMapToDouble(Arrays::stream).toArray())
                            .isEqualTo(IntStream.range(0, 30_000)
                                    .mapToDouble(i -> 3 * i + 1)
                                    .toArray());
                });
    }

    @Test
    void objectsNeedNoSizeAndStayWithinThePolicy() {
        Particle particle = new Particle("muon", List.of(1.0, 2.0));
        String text = "x".repeat(LONG);
        between(
                pair -> {
                    pair.nonBlocking().sendObject(text, 1, 0).await();
                    Stream.of(particle, null, particle, text, "last").forEach(value -> pair.sendObject(value, 1, 1));
                },
                pair -> {
                    ValueRequest<String> pending = pair.nonBlocking().receiveObject(String.class, ANY_SOURCE, 0);
                    assertThat(pair.receiveObject(Particle.class, 0, 1)).isEqualTo(particle);
                    assertThat(pending.get()).isEqualTo(text).isSameAs(pending.get());
                    assertThat(pair.receiveObject(Particle.class, 0, 1)).isNull();
                    assertFails(ErrorClass.TYPE, "Particle", () -> pair.receiveObject(Object.class, 0, 1));
                    pair.setObjectPolicy(ObjectPolicy.DEFAULT.withMaxBytes(1000));
                    assertFails(
                            ErrorClass.VALUE_TOO_LARGE, "limit of 1000", () -> pair.receiveObject(String.class, 0, 1));
                    assertThat(pair.claim(0, ANY_TAG).receiveObject(String.class))
                            .isEqualTo("last");
                });
    }
}
