package io.tutti;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tutti.buffer.Buffer;
import io.tutti.buffer.Datatype;
import io.tutti.buffer.ObjectPolicy;
import io.tutti.error.ErrorClass;
import io.tutti.internal.collectives.schedule.Collective;
import io.tutti.op.BooleanOp;
import io.tutti.op.DoubleOp;
import io.tutti.op.FloatOp;
import io.tutti.op.HalfFloat;
import io.tutti.op.IntOp;
import io.tutti.op.Op;
import io.tutti.op.ShortOp;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Scalars, varying blocks, objects, precision and the choice of algorithms, on five ranks of two nodes. */
class CollectiveConveniencesTest {
    private static Ranks ranks;

    record Point(int x, String name) {}

    @BeforeAll
    static void start() {
        ranks = new Ranks(
                Map.of(
                        "TUTTI_COLLECTIVES",
                        "bcast.algorithm = scatter_ring_allgather;",
                        "MPIR_CVAR_IALLGATHER_INTRA_ALGORITHM",
                        "gentran_ring",
                        "TUTTI_CHECK_COLLECTIVES",
                        "true"),
                0,
                0,
                0,
                1,
                1);
    }

    @AfterAll
    static void stop() {
        ranks.close();
    }

    private static void run(Consumer<Communicator> program) {
        ranks.run(mpi -> {
            try (Communicator world = mpi.world().duplicate()) {
                program.accept(world);
            }
        });
    }

    @Test
    void scalars() {
        run(world -> {
            int me = world.rank();
            assertThat(world.broadcast(me + 0.5, 3)).isEqualTo(3.5);
            assertThat(world.gather(me, 1)).isEqualTo(me == 1 ? new int[] {0, 1, 2, 3, 4} : new int[0]);
            assertThat(world.scatter(me == 2 ? new long[] {5, 6, 7, 8, 9} : null, 2))
                    .isEqualTo(5 + me);
            assertThat(world.allgather(me / 2.0)).containsExactly(0, 0.5, 1, 1.5, 2);
            assertThat(world.allreduce(me + 1f, FloatOp.PROD)).isEqualTo(120);
            assertThat(world.allreduce(me == 4, BooleanOp.LOR)).isTrue();
            assertThat(world.exscan(10, IntOp.SUM)).isEqualTo(10 * me);
        });
    }

    @Test
    void floatScalarsLeaveTheCallsThatWidenAFloatAlone() {
        run(world -> {
            int me = world.rank();
            float own = me + 0.5f;
            float[] all = {0.5f, 1.5f, 2.5f, 3.5f, 4.5f};
            assertThat(world.broadcastFloat(own, 3)).isEqualTo(3.5f);
            assertThat(world.gatherFloats(own, 1)).isEqualTo(me == 1 ? all : new float[0]);
            assertThat(world.scatter(me == 2 ? all : null, 2)).isEqualTo(own);
            assertThat(world.allgatherFloats(own)).isEqualTo(all);
            assertThat(world.reduce(own, FloatOp.SUM, 4)).isEqualTo(me == 4 ? 12.5f : 0);
            assertThat(world.scan(own, FloatOp.MAX)).isEqualTo(own);
            assertThat(world.exscan(own, FloatOp.MAX)).isEqualTo(me == 0 ? 0 : own - 1);

            double[] widened = world.allgather(own);
            assertThat(world.scan(own, Precision.exactSum()))
                    .isEqualTo(DoubleStream.of(widened).limit(me + 1).sum());
        });
    }

    @Test
    void anAverageDividesByTheRanksThatWereAdded() {
        run(world -> {
            int me = world.rank();
            Op<double[]> mean = Precision.average(DoubleOp.SUM);
            assertThat(world.reduce(me + 0.0, mean, 3)).isEqualTo(me == 3 ? 2 : 0);
            assertThat(world.scan(me + 0.0, mean)).isEqualTo(me / 2.0);
            double[] before = {me + 1};
            world.exscan(Buffer.of(before), Buffer.of(before), mean);
            assertThat(before[0]).isEqualTo(me == 0 ? 1 : (me + 1) / 2.0);
            double[] shards = {me, me + 1, me + 2, me + 3, me + 4};
            world.reduceScatterBlock(Buffer.of(shards), Buffer.of(shards), mean);
            assertThat(shards[0]).isEqualTo(me + 2);
            assertThat(world.allreduce(me + 0.0, DoubleOp.SUM)).isEqualTo(10);

            Communicator inter = world.split(me < 2 ? 0 : 1, 0).intercommunicator(0, world, me < 2 ? 2 : 0, 0);
            assertThat(inter.allreduce(me + 0.0, mean)).isEqualTo(me < 2 ? 3 : 0.5);
            Buffer<double[]> one = Buffer.of(before);
            Checks.assertFails(ErrorClass.OP, "does not apply", () -> mean.reduce(one, one));
            Checks.assertFails(ErrorClass.OP, "needs a sum", () -> Precision.average(DoubleOp.MAX));
            Checks.assertFails(
                    ErrorClass.OP, "floating-point", () -> world.allreduce(me, Precision.average(IntOp.SUM)));
        });
    }

    @Test
    void gradientsAreAveragedInEveryPrecision() {
        run(world -> {
            float[] gradients = new float[5000];
            Buffer<float[]> buffer = Buffer.of(gradients);
            Op<float[]> half = Precision.half(FloatOp.SUM, HalfFloat.BFLOAT16, HalfFloat.Rounding.NEAREST_EVEN);
            for (Op<float[]> sum : List.<Op<float[]>>of(FloatOp.SUM, half, Precision.exactSum())) {
                PersistentRequest step = world.persistent().allreduce(buffer, buffer, Precision.average(sum));
                for (int round = 1; round <= 2; round++) {
                    Arrays.fill(gradients, round * world.rank());
                    step.start();
                    step.await();
                    assertThat(gradients).containsOnly(2 * round);
                }
            }
            for (HalfFloat format : HalfFloat.values()) {
                short[] bits = {format.fromFloat(world.rank())};
                Buffer<short[]> halves = Buffer.of(bits, format.datatype());
                world.allreduce(halves, halves, Precision.average(ShortOp.SUM));
                assertThat(format.toFloat(bits[0])).isEqualTo(2);
            }
        });
    }

    @Test
    void varyingFormsWorkOutTheCounts() {
        run(world -> {
            int me = world.rank();
            int[] own = IntStream.range(0, me).toArray();
            Gathered<int[]> all = world.allgatherVarying(Buffer.of(own));
            assertThat(all.data()).containsExactly(0, 0, 1, 0, 1, 2, 0, 1, 2, 3);
            assertThat(all.offset(3)).isEqualTo(3);
            assertThat(all.block(me)).isEqualTo(own);
            assertThat(world.gatherVarying(Buffer.of(own), 4).counts()).isEqualTo(me == 4 ? all.counts() : new int[0]);
            Blocks blocks = Blocks.of(Buffer.of(all.data()), all.counts());
            assertThat(world.scatterVarying(me == 1 ? blocks : null, Datatype.INT, 1))
                    .isEqualTo(own);
            assertThat(world.alltoallVarying(blocks, Datatype.INT).data())
                    .isEqualTo(CollectivesTest.join(5, from -> own));

            Communicator line = world.cartesian(Grid.of(5)).orElseThrow();
            assertThat(line.neighborAllgatherVarying(Buffer.of(own)).counts())
                    .containsExactly(Math.max(0, me - 1), (me + 1) % 5);
            Gathered<int[]> halos =
                    line.neighborAlltoallVarying(Blocks.of(Buffer.of(new int[3]), new int[] {1, 2}), Datatype.INT);
            assertThat(halos.counts()).containsExactly(me == 0 ? 0 : 2, me == 4 ? 0 : 1);
        });
    }

    @Test
    void varyingStructsKnowTheirByteOrderWhicheverTheyWereSentFrom() {
        Datatype<byte[]> struct =
                Datatype.struct(new Datatype.Field(0, 1, Datatype.LONG), new Datatype.Field(8, 1, Datatype.DOUBLE));
        run(world -> {
            int me = world.rank();
            ByteBuffer own =
                    ByteBuffer.allocate(16).order(me % 2 == 0 ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
            own.putLong(0, 2000 + me).putDouble(8, 0.5);

            Gathered<byte[]> all = world.allgatherVarying(Buffer.of(own, 1, struct));
            ByteBuffer values = all.byteBuffer();
            for (int rank = 0; rank < world.size(); rank++) {
                assertThat(values.getLong()).isEqualTo(2000 + rank);
                assertThat(values.getDouble()).isEqualTo(0.5);
                assertThat(all.byteBuffer(rank).getLong()).isEqualTo(2000 + rank);
            }
            Blocks blocks = Blocks.of(Buffer.of(all.byteBuffer(), world.size(), struct), all.counts());
            assertThat(world.scatterVaryingStructs(blocks, struct, 1).getLong()).isEqualTo(2000 + me);
            Checks.assertFails(ErrorClass.TYPE, "int[]", world.allgatherVarying(Checks.one(me))::byteBuffer);
        });
    }

    @Test
    void objects() {
        run(world -> {
            int me = world.rank();
            List<Point> points = IntStream.range(0, 5)
                    .mapToObj(x -> x == 2 ? null : new Point(x, "p".repeat(x)))
                    .toList();
            assertThat(world.broadcastObject(points.get(me), Point.class, 3)).isEqualTo(points.get(3));
            assertThat(world.gatherObjects(points.get(me), Point.class, 0)).isEqualTo(me == 0 ? points : List.of());
            assertThat(world.allgatherObjects(points.get(me), Point.class)).isEqualTo(points);
            assertThat(world.<Point>scatterObjects(me == 4 ? points : null, Point.class, 4))
                    .isEqualTo(points.get(me));
            assertThat(world.<Point>alltoallObjects(points, Point.class))
                    .isEqualTo(Collections.nCopies(5, points.get(me)));
            assertThat(world.reduceObjects("" + me, String.class, String::concat, 2))
                    .isEqualTo(me == 2 ? "01234" : null);
            assertThat(world.allreduceObjects("" + me, String.class, String::concat))
                    .isEqualTo("01234");
        });
    }

    @Test
    void aRankThatFailsBetweenTheTwoCallsLeavesNoOtherWaiting() {
        run(world -> assertThatThrownBy(() -> world.allreduceObjects(1, Integer.class, (left, right) -> {
                    throw new IllegalStateException("no sum today");
                }))
                .hasMessageContaining("no sum today"));
        run(world -> {
            world.setObjectPolicy(ObjectPolicy.DEFAULT.withMaxBytes(world.rank() == 3 ? 100 : 10_000));
            assertThatThrownBy(() -> {
                        world.allgatherObjects("x".repeat(200), String.class);
                    })
                    .hasMessageContaining("past the size limit of 100");
        });
    }

    @Test
    void betweenTwoGroups() {
        run(world -> {
            int me = world.rank();
            boolean isLow = me < 2;
            Communicator inter = world.split(isLow ? 0 : 1, 0).intercommunicator(0, world, isLow ? 2 : 0, 0);
            int root = isLow ? 1 : me == 3 ? Communicator.ROOT : Communicator.PROC_NULL;
            assertThat(inter.allreduce(me, IntOp.SUM)).isEqualTo(isLow ? 9 : 1);
            assertThat(inter.reduce(me + 1.0, Precision.exactSum(), root)).isEqualTo(me == 3 ? 3 : 0);
            assertThat(inter.broadcastObject("" + me, String.class, root)).isEqualTo(isLow ? "3" : "" + me);
            assertThat(inter.gatherObjects(me, Integer.class, root)).isEqualTo(me == 3 ? List.of(0, 1) : List.of());
            assertThat(inter.<String>scatterObjects(List.of("a", "b"), String.class, root))
                    .isEqualTo(isLow ? "ab".substring(me, me + 1) : null);
            assertThat(inter.allreduceObjects("" + me, String.class, String::concat))
                    .isEqualTo(isLow ? "234" : "01");
            assertThatThrownBy(() -> inter.scan(1, IntOp.SUM)).hasMessageContaining("no scans");
            // The mistake would also fail the calls above on a rank that is still in them.
            world.barrier();
            assertThatThrownBy(() -> inter.broadcast(1, 0)).hasMessageContaining("remote rank");
        });
    }

    @Test
    void exactSumsHaveTheSameBitsForAnyRanksAndAlgorithm() {
        double[] terms = new SplittableRandom(1)
                .ints(300, -40, 40)
                .mapToDouble(power -> power * Math.pow(3, power % 30))
                .toArray();
        Function<DoubleStream, Double> exact = some -> some.mapToObj(BigDecimal::new)
                .reduce(BigDecimal.ZERO, BigDecimal::add)
                .doubleValue();
        run(world -> {
            int me = world.rank();
            for (Communicator part : List.of(world, world.split(me / 3, 0))) {
                int share = terms.length / part.size();
                assertThat(part.exactSum(Buffer.of(terms, part.rank() * share, share)))
                        .isEqualTo(exact.apply(DoubleStream.of(terms)));
            }
            double[] cancelling = {1e300, 1, -1e300, 0x1p-53, 0x1p-60};
            for (String algorithm : List.of("gentran_ring", "sched_recursive_doubling", "sched_smp")) {
                world.algorithms().force("iallreduce", "", algorithm);
                double[] sums = {cancelling[me], cancelling[4 - me]};
                world.nonBlocking()
                        .allreduce(Buffer.of(sums), Buffer.of(sums), Precision.exactSum())
                        .await();
                assertThat(sums).containsOnly(Math.nextUp(1.0));
            }
            assertThat(world.exscan(cancelling[me], Precision.exactSum()))
                    .isEqualTo(exact.apply(DoubleStream.of(cancelling).limit(me)));
            double[] vector = {cancelling[me], 1, 2, 3, 4};
            world.reduceScatterBlock(Buffer.of(vector), Buffer.of(vector), Precision.exactSum());
            assertThat(vector[0]).isEqualTo(me == 0 ? Math.nextUp(1.0) : 5 * me);
        });
    }

    @Test
    void plainSumsHaveTheSameBitsOnEveryRankAndInEveryCall() {
        run(world -> {
            double[] terms = new SplittableRandom(world.rank())
                    .doubles(10_000, -1e9, 1e9)
                    .toArray();
            double[] sums = new double[terms.length];
            Set<Integer> seen = new HashSet<>();
            for (int call = 0; call < 3; call++) {
                world.allreduce(Buffer.of(terms), Buffer.of(sums), DoubleOp.SUM);
                IntStream.of(world.allgather(Arrays.hashCode(sums))).forEach(seen::add);
            }
            assertThat(seen).hasSize(1);
        });
    }

    @ParameterizedTest
    @CsvSource({"FLOAT16, NEAREST_EVEN, 4104", "FLOAT16, TOWARD_ZERO, 4100", "BFLOAT16, NEAREST_EVEN, 4096"})
    void floatsTravelInSixteenBits(HalfFloat format, HalfFloat.Rounding rounding, float narrowed) {
        run(world -> {
            float[] values = new float[2];
            PersistentRequest sum = world.persistent()
                    .allreduce(Buffer.of(values), Buffer.of(values), Precision.half(FloatOp.SUM, format, rounding));
            for (int round = 1; round <= 2; round++) {
                values[0] = world.rank() == 2 ? 4103 : 0;
                values[1] = round * world.rank();
                sum.start();
                sum.await();
                assertThat(values).containsExactly(narrowed, 10 * round);
            }
        });
    }

    @Test
    void theExplanationNamesWhatRunsAndWhy() {
        run(world -> {
            Algorithms algorithms = world.algorithms();
            Buffer<int[]> data = Buffer.of(new int[100]);
            Selection bcast = algorithms.explain().broadcast(data, 0);
            world.broadcast(data, 0);
            assertThat(bcast.toString()).contains("forced by the setting bcast.algorithm");
            assertThat(algorithms.lastRun().orElseThrow().algorithms())
                    .isEqualTo(bcast.algorithms())
                    .containsExactly("MPIR_Bcast_intra_scatter_ring_allgather");
            assertThat(algorithms.explainNonBlocking().allgather(data, data).toString())
                    .contains("MPIR_CVAR_IALLGATHER_INTRA_ALGORITHM");
            assertThat(algorithms.explain().allreduce(data, data, IntOp.SUM).toString())
                    .contains("two_level", "of the built-in rules");
            assertThatThrownBy(() -> algorithms.force("bcast", "", "pigeon"))
                    .hasMessageContaining("'pigeon' is not an algorithm of bcast");
            assertThatThrownBy(() -> algorithms.force("shout", "", ""))
                    .hasMessageContaining("'shout' is not a collective");
        });
    }

    @Test
    void tuningCoversEveryKindOfCollective() {
        List<String> labels = Stream.of(Collective.values())
                .filter(each -> !each.isNeighborhood())
                .map(each -> each.label(true))
                .toList();
        run(world -> {
            List<String> lines = new ArrayList<>();
            String rules = world.algorithms().tune(labels, List.of(64L), Duration.ZERO, lines::add);
            assertThat(lines).hasSameSizeAs(labels);
            assertThat(labels).allMatch(label -> rules.contains("\"collective=" + label + "\""));
            assertThat(world.allgather(rules.hashCode())).containsOnly(rules.hashCode());
        });
    }
}
