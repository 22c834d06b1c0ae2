package io.tutti;

import static io.tutti.Checks.assertFails;
import static io.tutti.Checks.one;
import static io.tutti.Checks.receiveInt;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tutti.attribute.AttributeKey;
import io.tutti.buffer.Buffer;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.op.IntOp;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Five ranks: 0 and 1 on one node, the rest on another. */
class CommunicatorTest {
    private static Ranks ranks;

    @BeforeAll
    static void start() {
        ranks = Ranks.onNodes(0, 0, 1, 1, 1);
    }

    @AfterAll
    static void stop() {
        ranks.close();
    }

    private static void onWorld(Consumer<Communicator> program) {
        ranks.run(mpi -> program.accept(mpi.world()));
    }

    /** Also shows that the communicator works. */
    private static void assertMembers(Communicator made, Communicator world, int... worldRanks) {
        assertThat(made.group()).isEqualTo(world.group().include(worldRanks));
        assertThat(made.allreduce(world.rank(), IntOp.SUM))
                .isEqualTo(IntStream.of(worldRanks).sum());
        made.close();
    }

    @Test
    void groupsAreOrderedSets() {
        onWorld(world -> {
            Group all = world.group();
            Group odd = all.include(3, 1);
            Group low = all.excludeRanges(new Group.Range(4, 2, -1));
            assertThat(odd.union(low)).isEqualTo(all.include(3, 1, 0));
            assertThat(odd.intersection(low)).isEqualTo(all.include(1));
            assertThat(all.difference(odd)).isEqualTo(all.includeRanges(new Group.Range(0, 5, 2)));
            assertThat(all.translate(new int[] {1, 2, Communicator.PROC_NULL}, odd))
                    .containsExactly(1, Group.UNDEFINED, Communicator.PROC_NULL);
            assertThat(odd.rank()).isEqualTo(List.of(3, 1).indexOf(world.rank()));
            assertThat(odd.compare(all.exclude(0, 2, 4))).isEqualTo(Similarity.SIMILAR);
            assertThat(odd.compare(low)).isEqualTo(Similarity.UNEQUAL);
            assertFails(ErrorClass.RANK, "twice", () -> all.include(1, 1));
            assertFails(ErrorClass.RANK, "is 5", () -> all.includeRanges(new Group.Range(0, Integer.MAX_VALUE, 1)));
        });
    }

    @Test
    void aDuplicateKeepsItsMessagesApartAndCopiesAttributes() {
        onWorld(world -> {
            List<Integer> deleted = new ArrayList<>();
            AttributeKey<Integer> depth =
                    AttributeKey.of("depth", (owner, n) -> Optional.of(n + 1), (owner, n) -> deleted.add(n));
            Communicator parent = world.duplicate();
            parent.attributes().set(depth, 1);
            Communicator child = parent.nonBlocking().duplicate().get();
            assertThat(child.compare(parent)).isEqualTo(Similarity.CONGRUENT);
            assertThat(child.attributes().get(PredefinedAttributes.TAG_UB)).contains(Integer.MAX_VALUE);
            parent.send(one(1), (world.rank() + 1) % 5, Integer.MAX_VALUE);
            child.send(one(2), (world.rank() + 1) % 5, Integer.MAX_VALUE);
            assertThat(receiveInt(child, Communicator.ANY_SOURCE, Communicator.ANY_TAG))
                    .isEqualTo(2);
            assertThat(receiveInt(parent, Communicator.ANY_SOURCE, Communicator.ANY_TAG))
                    .isEqualTo(1);
            Request outlives = child.nonBlocking().barrier();
            child.close();
            parent.close();
            parent.close();
            outlives.await();
            assertThat(deleted).containsExactly(2, 1);
            Stream.<Runnable>of(
                            parent::barrier,
                            child::barrier,
                            child::rank,
                            child::duplicate,
                            () -> child.send(one(0), 0, 0),
                            world::close)
                    .forEach(call -> assertFails(ErrorClass.COMM, "closed", call));
        });
    }

    @Test
    void ranksSplitByColorNodeAndGroup() {
        onWorld(world -> {
            int rank = world.rank();
            assertMembers(world.split(rank % 2, -rank), world, rank % 2 == 0 ? new int[] {4, 2, 0} : new int[] {3, 1});
            assertMembers(world.splitByNode(0), world, rank < 2 ? new int[] {0, 1} : new int[] {2, 3, 4});
            assertThat(world.split(rank == 3 ? OptionalInt.empty() : OptionalInt.of(7), 0)
                            .map(Communicator::size))
                    .isEqualTo(rank == 3 ? Optional.empty() : Optional.of(4));
            Group some = world.group().include(4, 0, 2, 1);
            world.create(some)
                    .ifPresentOrElse(
                            made -> assertMembers(made, world, 4, 0, 2, 1),
                            () -> assertThat(rank).isEqualTo(3));
            for (int again = 0; again < 2 && rank != 3; again++) {
                assertMembers(world.createAmong(some, "tag"), world, 4, 0, 2, 1);
            }
        });
    }

    @Test
    void threadsCreateCommunicatorsAtOnce() {
        onWorld(world -> IntStream.range(0, 3)
                .mapToObj(thread -> CompletableFuture.runAsync(
                        () -> {
                            try (Communicator own = world.createAmong(world.group(), "thread " + thread)) {
                                IntStream.range(0, 3)
                                        .forEach(i -> assertMembers(own.split(0, 0), world, 0, 1, 2, 3, 4));
                            }
                        },
                        task -> new Thread(task).start()))
                .toList()
                .forEach(CompletableFuture::join));
    }

    @Test
    void intercommunicatorsAddressTheOtherGroup() {
        onWorld(world -> {
            boolean isEven = world.rank() % 2 == 0;
            Communicator half = world.split(isEven ? 0 : 1, 0);
            Intercommunicator inter = half.intercommunicator(1, half.rank() == 1 ? world : null, isEven ? 3 : 2, 0)
                    .duplicate();
            assertThat(inter.remoteGroup()).isEqualTo(world.group().difference(half.group()));
            assertThat(inter.compare(half)).isEqualTo(Similarity.UNEQUAL);
            if (inter.rank() < 2) {
                int[] value = {world.rank()};
                assertThat(inter.sendReceiveReplace(Buffer.of(value), inter.rank(), 0, Communicator.ANY_SOURCE, 0)
                                .source())
                        .isEqualTo(inter.rank());
                assertThat(value).containsExactly(world.rank() ^ 1);
            }
            assertMembers(inter.merge(isEven), world, 1, 3, 0, 2, 4);
            assertMembers(inter.merge(true), world, 0, 2, 4, 1, 3);
            Optional<Communicator> pair = inter.split(OptionalInt.of(inter.rank()), 0);
            assertThat(pair.isEmpty()).isEqualTo(world.rank() == 4);
            pair.ifPresent(made -> assertMembers(
                    ((Intercommunicator) made).merge(!isEven), world, world.rank() & 2, world.rank() | 1));
            assertThat(inter.create(inter.group().include(0)).isPresent()).isEqualTo(world.rank() < 2);
            assertThat(inter.split(0, 0).remoteSize()).isEqualTo(inter.remoteSize());
            Optional<Integer> ofPair = inter.rank() < 2 ? Optional.of(1) : Optional.empty();
            assertThat(inter.splitInter(OptionalInt.of(inter.rank()), 0).map(Intercommunicator::remoteSize))
                    .isEqualTo(ofPair);
            assertThat(inter.createInter(inter.group().include(0, 1)).map(made -> made.remoteSize() - 1))
                    .isEqualTo(ofPair);
            assertFails(ErrorClass.COMM, "intracommunicator", () -> inter.cartesian(Grid.of(1)));
        });
    }

    @Test
    void aLeadersMistakeFailsItsWholeGroup() {
        onWorld(world -> assertThatThrownBy(() -> world.intercommunicator(0, world, 9, 0))
                .hasMessageContaining(world.rank() == 0 ? "the remote leader is 9" : "failed on rank"));
    }

    @Test
    void aSessionMakesCommunicatorsFromProcessSets() {
        ranks.run(mpi -> {
            Session session = mpi.session();
            Group node = session.group(Session.NODE);
            boolean isFirst = mpi.world().rank() < 2;
            assertThat(session.info(Session.WORLD).get("mpi_size")).contains("5");
            assertMembers(
                    session.communicator(node, "library"),
                    mpi.world(),
                    isFirst ? new int[] {0, 1} : new int[] {2, 3, 4});
            Intercommunicator nodes =
                    session.intercommunicator(node, session.group(Session.WORLD).difference(node), "library");
            assertMembers(nodes.merge(isFirst), mpi.world(), 2, 3, 4, 0, 1);
            assertFails(ErrorClass.ARG, "not mpi://NONE", () -> session.group("mpi://NONE"));
            session.close();
            assertFails(ErrorClass.SESSION, "closed", session::processSets);
        });
    }

    @Test
    void aGridHasNeighborsAndSlices() {
        onWorld(world -> world.cartesian(Grid.balanced(4, 0, 0).periodicIn(1))
                .ifPresentOrElse(
                        cart -> {
                            int rank = cart.rank();
                            int none = Communicator.PROC_NULL;
                            assertThat(cart.coordinates()).containsExactly(rank / 2, rank % 2);
                            assertThat(cart.shift(0, 1))
                                    .isEqualTo(
                                            rank < 2 ? new Grid.Shift(none, rank + 2) : new Grid.Shift(rank - 2, none));
                            assertThat(cart.duplicate().shift(1, -3)).isEqualTo(new Grid.Shift(rank ^ 1, rank ^ 1));
                            assertThat(cart.sub(1).grid()).isEqualTo(Grid.of(2).periodicIn(0));
                            assertMembers(cart.sub(0), world, rank % 2, rank % 2 + 2);
                            assertMembers(cart.sub(), world, rank);
                        },
                        () -> assertThat(world.rank()).isEqualTo(4)));
    }

    @Test
    void gridsAreAsSquareAsTheyCanBe() {
        assertThat(Grid.balanced(72, 0, 0)).isEqualTo(Grid.of(9, 8));
        assertThat(Grid.balanced(360, 0, 0, 0)).isEqualTo(Grid.of(9, 8, 5));
        assertThat(Grid.balanced(6, 0, 3, 0)).isEqualTo(Grid.of(2, 3, 1));
        assertThat(Grid.balanced(Integer.MAX_VALUE, 0, 0)).isEqualTo(Grid.of(Integer.MAX_VALUE, 1));
        assertThat(Grid.of(2, 3).periodicIn(1).rankAt(1, -1)).isEqualTo(5);
        assertFails(ErrorClass.DIMS, "7 ranks", () -> Grid.balanced(7, 0, 3));
        assertFails(ErrorClass.DIMS, "65536", () -> Grid.of(65_536, 65_536));
        assertFails(ErrorClass.ARG, "[2, 0]", () -> Grid.of(2, 3).rankAt(2, 0));
    }

    @Test
    void graphsGiveEachRankItsEdges() {
        onWorld(world -> {
            int rank = world.rank();
            Optional<GraphCommunicator> star = world.graph(new int[][] {{2, 1}, {0}, {0}});
            assertThat(star.isPresent()).isEqualTo(rank < 3);
            star.ifPresent(graph -> assertThat(graph.outgoing())
                    .isEqualTo(rank == 0 ? List.of(new Edge(0, 2), new Edge(0, 1)) : List.of(new Edge(rank, 0))));
            IntFunction<Edge> leaving = from -> new Edge(from % 5, (from + 1) % 5, from % 5);
            GraphCommunicator ring =
                    world.distributedGraph(List.of(leaving.apply(rank + 2))).duplicate();
            assertThat(ring.incoming()).containsExactly(leaving.apply(rank + 4));
            assertThat(ring.outgoing()).containsExactly(leaving.apply(rank));
            assertFails(ErrorClass.TOPOLOGY, "side", () -> world.distributedGraph(ring.outgoing(), ring.incoming()));
            assertFails(ErrorClass.RANK, "neighbor is 1", () -> world.graph(new int[][] {{1}}));
        });
    }

    @Test
    void aHandlerHearsEachErrorOnceAndIsInherited() {
        ranks.run(mpi -> {
            List<String> heard = new ArrayList<>();
            Communicator parent = mpi.self().duplicate();
            parent.setErrorHandler((where, error) -> heard.add(where.name() + " " + error.errorClass()));
            Communicator child = parent.split(0, 0);
            child.setName("child");
            assertFails(ErrorClass.RANK, "is 1", () -> child.send(one(0), 1, 0));
            assertFails(ErrorClass.TOPOLOGY, "2 ranks", () -> child.cartesian(Grid.of(2)));
            child.callErrorHandler(new MpiException(ErrorClass.define("MINE", "my own"), "oops"));
            assertThat(heard).containsExactly("child RANK", "child TOPOLOGY", "child MINE");
        });
    }

    @Test
    void theFatalHandlerEndsTheJob() {
        try (Ranks pair = Ranks.over("ring", 2)) {
            pair.run(mpi -> {
                Communicator world = mpi.world();
                if (world.rank() == 0) {
                    world.setErrorHandler(ErrorHandler.fatal());
                }
                assertThatThrownBy(() -> receiveInt(world, world.rank() == 0 ? 9 : 0, 0))
                        .hasMessageContaining("the source is 9");
            });
        }
    }

    @Test
    void hintsKeepTheirOrderAndLimits() {
        Info info = Info.of("b", "1").with("a", "2").with("b", "3");
        assertThat(info.asMap()).containsExactly(Map.entry("b", "3"), Map.entry("a", "2"));
        assertThat(info.without("b")).isEqualTo(Info.of("a", "2"));
        assertFails(ErrorClass.INFO_NOKEY, "key c", () -> info.without("c"));
        assertFails(ErrorClass.INFO_KEY, "256", () -> info.with("k".repeat(256), ""));
    }
}
