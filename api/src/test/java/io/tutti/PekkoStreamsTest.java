package io.tutti;

import static io.tutti.Flows.await;
import static io.tutti.Flows.failureOf;
import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.ConfigFactory;
import io.tutti.buffer.Datatype;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.op.IntOp;
import io.tutti.op.LongOp;
import io.tutti.pekko.PekkoStreams;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionStage;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.pekko.Done;
import org.apache.pekko.NotUsed;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.stream.javadsl.Sink;
import org.apache.pekko.stream.javadsl.Source;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class PekkoStreamsTest {
    private static Ranks ranks;
    private static ActorSystem system;

    @BeforeAll
    static void start() {
        ranks = Ranks.onNodes(0, 0, 0);
        system = ActorSystem.create("test", ConfigFactory.parseString("pekko.loglevel = OFF"));
    }

    @AfterAll
    static void stop() throws Exception {
        system.terminate();
        await(system.getWhenTerminated());
        ranks.close();
    }

    private static <T> CompletionStage<List<T>> run(Source<T, ?> source) {
        return source.runWith(Sink.seq(), system);
    }

    private static Source<Integer, NotUsed> fromLeft(Communicator world) {
        return PekkoStreams.source(world, Integer.class, (world.rank() + 2) % 3, 0);
    }

    private static Sink<Integer, CompletionStage<Done>> toRight(Communicator world) {
        return PekkoStreams.sink(world, Integer.class, (world.rank() + 1) % 3, 0);
    }

    private static Source<Long, ?> sums(Communicator world, Source<Integer, ?> terms) {
        return terms.map(term -> new long[] {term})
                .via(PekkoStreams.allreduce(world, Datatype.LONG, LongOp.SUM))
                .map(sum -> sum[0]);
    }

    @Test
    void eachRunOfASinkAndASourceIsAChannelThatCompletesIsCancelledOrFails() {
        ranks.run(mpi -> {
            Sink<Integer, CompletionStage<Done>> sink = toRight(mpi.world());
            Source<Integer, NotUsed> source = fromLeft(mpi.world());

            CompletionStage<Done> whole = Source.range(0, 1_999).runWith(sink, system);
            CompletionStage<Done> endless = Source.repeat(7).runWith(sink, system);
            CompletionStage<Done> failed =
                    Source.<Integer>failed(new IllegalStateException("boom")).runWith(sink, system);

            assertThat(await(run(source)))
                    .isEqualTo(IntStream.range(0, 2_000).boxed().toList());
            assertThat(await(run(source.take(2)))).containsExactly(7, 7);
            assertThat(failureOf(run(source))).hasMessageEndingWith("IllegalStateException: boom");
            assertThat(await(whole)).isEqualTo(Done.getInstance());
            assertThat(failureOf(endless)).isInstanceOf(CancellationException.class);
            assertThat(failureOf(failed)).hasMessage("boom");
        });
    }

    @Test
    void aShuffleBringsEqualKeysTogether() {
        ranks.run(mpi -> {
            Communicator world = mpi.world();

            List<Integer> owned =
                    await(run(Source.range(0, 999).via(PekkoStreams.shuffle(world, Integer.class, n -> n % 50, 0))));

            assertThat(owned).allMatch(n -> world.streams().rankOf(n % 50) == world.rank());
            assertThat(world.allreduce(owned.size(), IntOp.SUM)).isEqualTo(3_000);
        });
    }

    @Test
    void allreduceStagesRunBesideEachOtherAndTheProgramsCollectives() {
        ranks.run(mpi -> {
            Communicator world = mpi.world();

            CompletionStage<List<Long>> sums = run(sums(world, Source.range(1, 4)));
            CompletionStage<List<String>> words = run(Source.from(List.of("a", "b"))
                    .map(letter -> letter + world.rank())
                    .via(PekkoStreams.allreduceObjects(world, String.class, String::concat)));

            assertThat(world.allreduce(1, IntOp.SUM)).isEqualTo(3);
            assertThat(await(sums)).containsExactly(3L, 6L, 9L, 12L);
            assertThat(await(words)).containsExactly("a0a1a2", "b0b1b2");
            assertThat(await(run(sums(world, Source.repeat(1)).take(2)))).containsExactly(3L, 3L);
        });
    }

    @Test
    void aRankWhoseStreamEndsFailsOrIsCancelledFailsTheOthersAllreduce() {
        ranks.run(mpi -> {
            Communicator world = mpi.world();
            Source<Integer, NotUsed> endless = Source.repeat(1);
            List<Source<Long, ?>> shortOnes = List.of(
                    sums(world, endless.take(2)),
                    sums(world, Source.range(2, 0, -1).map(divisor -> 1 / divisor)),
                    sums(world, endless).take(2));

            for (Source<Long, ?> shortOne : shortOnes) {
                if (world.rank() == 1) {
                    await(run(shortOne).handle((sums, failure) -> "either"));
                } else {
                    assertThat(failureOf(run(sums(world, endless))))
                            .hasMessageEndingWith(
                                    "the stream of rank 1 stopped after 2 elements, but that of rank 0 goes on");
                }
            }
        });
    }

    @Test
    void anElementThatOneRankCannotReduceFailsAll() {
        ranks.run(mpi -> {
            Communicator world = mpi.world();
            Object own = world.rank() == 1 ? (Runnable) () -> {} : "text";

            Throwable failure = failureOf(
                    run(Source.single(own).via(PekkoStreams.allreduceObjects(world, Object.class, (a, b) -> a))));

            assertThat(failure).hasMessageContaining("a lambda cannot be sent");
            assertThat(((MpiException) failure).errorClass())
                    .isSameAs(world.rank() == 1 ? ErrorClass.TYPE : ErrorClass.REVOKED);
        });
    }

    @Test
    void noOtherPackageNeedsTheOptionalJars() throws Exception {
        Path classes = Path.of(
                Mpi.class.getProtectionDomain().getCodeSource().getLocation().toURI());
        Pattern optional = Pattern.compile("org/apache/pekko/stream/|org/reactivestreams/|io/tutti/pekko/");
        Set<Path> packages = new HashSet<>();
        try (Stream<Path> files = Files.walk(classes)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                if (optional.matcher(Files.readString(file, StandardCharsets.ISO_8859_1))
                        .find()) {
                    packages.add(classes.relativize(file.getParent()));
                }
            }
        }

        assertThat(packages).containsExactly(Path.of("io/tutti/pekko"));
    }
}
