package io.tutti;

import static io.tutti.Checks.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.buffer.Buffer;
import io.tutti.buffer.Codec;
import io.tutti.buffer.Datatype;
import io.tutti.buffer.ObjectPolicy;
import io.tutti.buffer.ObjectType;
import io.tutti.error.ErrorClass;
import java.io.IOException;
import java.io.ObjectInput;
import java.io.ObjectOutput;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Objects among three ranks: element types, codecs, and calls that do not go together. */
@Timeout(30)
class ObjectMessagesTest extends OnEachLink {
    private static final ObjectType<List<Particle>> PARTICLES = ObjectType.listOf(Particle.class);

    record Particle(int id) {}

    /** A failed collective spoils its communicator, so each test has its own. */
    private static void run(Consumer<Communicator> program) {
        onWorld(world -> {
            try (Communicator own = world.duplicate()) {
                program.accept(own);
                world.barrier();
            }
        });
    }

    private static List<Particle> particles(int... ids) {
        return IntStream.of(ids).mapToObj(Particle::new).toList();
    }

    private static List<Particle> join(List<Particle> left, List<Particle> right) {
        return Stream.concat(left.stream(), right.stream()).toList();
    }

    @Test
    void aListNeedsNoPolicyWithItsElementType() {
        run(world -> {
            int me = world.rank();
            List<Particle> own = particles(me);
            List<List<Particle>> each = List.of(particles(0), particles(1), particles(2));
            IntStream.range(0, 4).forEach(turn -> world.sendObject(own, me, 0));
            assertThat(world.receiveObjectAs(PARTICLES, me, 0)).isEqualTo(own);
            assertThat(world.nonBlocking().receiveObjectAs(PARTICLES, me, 0).get())
                    .isEqualTo(own);
            assertThat(world.claim(me, 0).receiveObjectAs(PARTICLES)).isEqualTo(own);
            assertFails(
                    ErrorClass.TYPE,
                    "setObjectPolicy(objectPolicy().allowPackages(\"io.tutti\"))",
                    () -> world.receiveObject(List.class, me, 0));
            assertThat(world.broadcastObjectAs(own, PARTICLES, 1)).isEqualTo(particles(1));
            assertThat(world.gatherObjectsAs(own, PARTICLES, 2)).isEqualTo(me == 2 ? each : List.of());
            assertThat(world.<List<Particle>>scatterObjectsAs(each, PARTICLES, 0))
                    .isEqualTo(own);
            assertThat(world.allgatherObjectsAs(own, PARTICLES)).isEqualTo(each);
            assertThat(world.alltoallObjectsAs(each, PARTICLES)).containsExactly(own, own, own);
            assertThat(world.reduceObjectsAs(own, PARTICLES, ObjectMessagesTest::join, 0))
                    .isEqualTo(me == 0 ? particles(0, 1, 2) : null);
            assertThat(world.allreduceObjectsAs(own, PARTICLES, ObjectMessagesTest::join))
                    .isEqualTo(particles(0, 1, 2));
        });
    }

    @Test
    void thePolicysCodecsServeMessagesAndCollectives() {
        Codec<Particle> doubling = new Codec<>() {
            @Override
            public void write(Particle value, ObjectOutput out) throws IOException {
                out.writeInt(2 * value.id);
            }

            @Override
            public Particle read(ObjectInput in) throws IOException {
                return new Particle(in.readInt());
            }
        };
        run(world -> {
            world.setObjectPolicy(ObjectPolicy.DEFAULT.withCodec(Particle.class, doubling));
            world.sendObject(new Particle(4), world.rank(), 0);
            assertThat(world.receiveObject(Object.class, world.rank(), 0)).isEqualTo(new Particle(8));
            assertThat(world.allgatherObjects(new Particle(world.rank()), Particle.class))
                    .isEqualTo(particles(0, 2, 4));
        });
    }

    @Test
    void anObjectIsNotTakenForABufferNorABufferForAnObject() {
        Datatype<byte[]> struct =
                Datatype.struct(new Datatype.Field(0, 1, Datatype.INT), new Datatype.Field(4, 1, Datatype.FLOAT));
        run(world -> {
            int next = (world.rank() + 1) % 3;
            int previous = (world.rank() + 2) % 3;
            for (int length : new int[] {3, 100_000}) {
                double[] numbers = new double[length];
                for (Buffer<?> into :
                        List.of(Buffer.of(new double[length + 9]), Buffer.of(new byte[8 * length + 72], struct))) {
                    Request send = world.nonBlocking().sendObject(numbers, next, 0);
                    assertFails(ErrorClass.TYPE, "take it with receiveObject", () -> world.receive(into, previous, 0));
                    send.await();
                }
                for (Buffer<?> data : List.of(Buffer.of(numbers), Buffer.of(new byte[length]), Buffer.empty())) {
                    Request send = world.nonBlocking().send(data, next, 0);
                    assertFails(
                            ErrorClass.TYPE,
                            "take it with receive,",
                            () -> world.receiveObject(double[].class, previous, 0));
                    send.await();
                }
            }
        });
    }

    @Test
    void anObjectMayBePassedOnAsBytes() {
        run(world -> {
            int me = world.rank();
            world.sendObject("text", me, 0);
            byte[] bytes = world.nonBlocking().receiveBytes(me, 0).get();
            for (Datatype<byte[]> type : List.of(Datatype.BYTE, Datatype.PACKED, Datatype.UINT8)) {
                world.sendObject("text", me, 0);
                Buffer<byte[]> relayed = Buffer.of(new byte[bytes.length], type);
                world.receive(relayed, me, 0);
                world.send(relayed, me, 0);
                assertThat(world.receiveObject(String.class, me, 0)).isEqualTo("text");
            }
        });
    }

    @Test
    void aCollectiveDoesNotTakeObjectsForNumbers() {
        run(world -> assertFails(ErrorClass.NOT_SAME, "OBJECT_BYTES", () -> {
            if (world.rank() == 0) {
                world.<Object>scatterObjects(List.of(1L, 2L, 3L), Object.class, 0);
                world.barrier();
            } else {
                world.scatterVarying(null, Datatype.BOOLEAN, 0);
            }
        }));
    }

    static Stream<BiConsumer<Communicator, Object>> collectives() {
        return Stream.of(
                (world, own) -> world.broadcastObject(own, Object.class, 2),
                (world, own) -> world.gatherObjects(own, Object.class, 0),
                (world, own) -> world.scatterObjects(List.of(1, own, 3), Object.class, 2),
                (world, own) -> world.allgatherObjects(own, Object.class),
                (world, own) -> world.alltoallObjects(List.of(1, own, 3), Object.class),
                (world, own) -> world.reduceObjects(own, Object.class, (left, right) -> left, 0),
                (world, own) -> world.allreduceObjects(own, Object.class, (left, right) -> left));
    }

    @ParameterizedTest
    @MethodSource("collectives")
    void aValueThatOneRankCannotEncodeFailsTheCollectiveOnAll(BiConsumer<Communicator, Object> collective) {
        run(world -> {
            Object own = world.rank() == 2 ? (Runnable) () -> {} : "fine";
            assertFails(
                    world.rank() == 2 ? ErrorClass.TYPE : ErrorClass.REVOKED,
                    "a lambda cannot be sent",
                    () -> collective.accept(world, own));
            try (Communicator fresh = world.duplicate()) {
                assertThat(fresh.allgatherObjects(1, Integer.class)).containsExactly(1, 1, 1);
            }
        });
    }
}
