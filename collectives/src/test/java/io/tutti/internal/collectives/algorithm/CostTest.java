package io.tutti.internal.collectives.algorithm;

import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.internal.collectives.schedule.Collective;
import io.tutti.internal.collectives.schedule.Plan;
import io.tutti.internal.collectives.schedule.PlanKey;
import io.tutti.internal.collectives.schedule.RankLayout;
import io.tutti.internal.collectives.schedule.Role;
import io.tutti.internal.collectives.schedule.Step;
import io.tutti.internal.collectives.simulation.Simulator;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Checks rounds and bytes against the families' cost formulas, at 1,024 and 4,096 ranks. */
@Execution(ExecutionMode.CONCURRENT)
class CostTest {
    /** The bytes of one block. A vector has one such piece for each rank. */
    private static final long B = 8;

    private record Cost(Family family, Collective collective, int k, long rounds, long bytes) {}

    private static Plan plan(Cost cost, int rank, List<Integer> nodes, int remoteSize, int root) {
        boolean vector = EnumSet.of(Collective.BCAST, Collective.REDUCE, Collective.ALLREDUCE, Collective.SCAN)
                .contains(cost.collective());
        PlanKey planKey = PlanKey.of(cost.collective(), vector ? B * nodes.size() : B)
                .withRoot(root)
                .withOperator(B, true, true)
                .withInPlace(cost.family() == Family.ALLTOALL_INPLACE);
        List<Integer> next = List.of((rank + nodes.size() - 1) % nodes.size(), (rank + 1) % nodes.size());
        RankLayout layout = new RankLayout(rank, nodes, remoteSize, next, next, true, false);
        PlanBuilder program = new PlanBuilder();
        Map<Parameter, Integer> parameters = Map.of(
                Parameter.K,
                cost.k(),
                Parameter.SCATTERV_K,
                cost.k(),
                Parameter.ALLGATHERV_K,
                cost.k(),
                Parameter.TREE_TYPE,
                2);
        cost.family().write(TeamCall.of(program, layout, planKey, CostTest::binomial), parameters);
        program.endPhase(Role.WHOLE, cost.family().label());
        return program.toPlan("flat");
    }

    private static void binomial(Role role, TeamCall part) {
        Collective collective = part.planKey().collective();
        Family.valueOf(collective + (collective == Collective.BARRIER ? "_DISSEMINATION" : "_BINOMIAL"))
                .write(part, Map.of());
    }

    private static List<Integer> nodes(int size) {
        return List.copyOf(Collections.nCopies(size, 0));
    }

    /** Rounds are the longest chain of messages, and bytes those that all ranks send. */
    static Stream<Arguments> simulated() {
        return Stream.of(1024, 4096)
                .flatMap(size ->
                        Stream.concat(withinGroup(size), betweenGroups(size)).map(cost -> Arguments.of(size, cost)));
    }

    private static Stream<Cost> withinGroup(long p) {
        long lg = Long.numberOfTrailingZeros(p);
        long n = B * p;
        long scattered = n * lg / 2;
        return Stream.of(
                new Cost(Family.BARRIER_DISSEMINATION, Collective.BARRIER, 2, lg, 0),
                new Cost(Family.BARRIER_RECEXCH, Collective.BARRIER, 4, lg / 2, 0),
                new Cost(Family.BCAST_BINOMIAL, Collective.BCAST, 2, lg, (p - 1) * n),
                new Cost(Family.BCAST_TREE, Collective.BCAST, 4, lg / 2, (p - 1) * n),
                new Cost(Family.BCAST_CHAIN, Collective.BCAST, 2, p - 1, (p - 1) * n),
                new Cost(Family.BCAST_SCATTER_DOUBLING, Collective.BCAST, 2, 2 * lg - 1, scattered + (p - 1) * (n - B)),
                new Cost(Family.BCAST_SCATTER_RECEXCH, Collective.BCAST, 2, 2 * lg, scattered + (p - 1) * (n - B)),
                new Cost(Family.RELEASE_GATHER, Collective.BCAST, 2, 2, (p - 1) * n),
                new Cost(Family.GATHER_BINOMIAL, Collective.GATHER, 2, lg, scattered),
                new Cost(Family.GATHER_TREE, Collective.GATHER, 4, lg / 2, n * lg * 3 / 8),
                new Cost(Family.SCATTER_BINOMIAL, Collective.SCATTER, 2, lg, scattered),
                new Cost(Family.SCATTER_TREE, Collective.SCATTER, 4, lg / 2, n * lg * 3 / 8),
                new Cost(Family.LINEAR, Collective.GATHERV, 2, 1, n - B),
                new Cost(Family.NEIGHBOR_LINEAR, Collective.NEIGHBOR_ALLTOALL, 2, 1, 2 * n),
                new Cost(Family.ALLGATHER_BRUCKS, Collective.ALLGATHER, 4, lg / 2, (p - 1) * n),
                new Cost(Family.ALLGATHER_DOUBLING, Collective.ALLGATHER, 2, lg, (p - 1) * n),
                new Cost(Family.ALLGATHER_RECEXCH, Collective.ALLGATHER, 4, lg / 2, (p - 1) * n),
                new Cost(Family.ALLGATHER_RECEXCH_HALVING, Collective.ALLGATHER, 2, lg + 1, p * n - (B << lg / 2)),
                new Cost(Family.REDUCE_BINOMIAL, Collective.REDUCE, 2, lg, (p - 1) * n),
                new Cost(Family.REDUCE_TREE, Collective.REDUCE, 4, lg / 2, (p - 1) * n),
                new Cost(Family.REDUCE_CHAIN, Collective.REDUCE, 2, p - 1, (p - 1) * n),
                new Cost(Family.REDUCE_RABENSEIFNER, Collective.REDUCE, 2, 2 * lg, (p - 1) * n + scattered),
                new Cost(Family.ALLREDUCE_DOUBLING, Collective.ALLREDUCE, 2, lg, p * lg * n),
                new Cost(Family.ALLREDUCE_RECEXCH, Collective.ALLREDUCE, 4, lg / 2, p * lg / 2 * 3 * n),
                new Cost(Family.ALLREDUCE_RECEXCH_OVERLAPPED, Collective.ALLREDUCE, 4, lg / 2, p * lg / 2 * 3 * n),
                new Cost(Family.ALLREDUCE_RABENSEIFNER, Collective.ALLREDUCE, 2, 2 * lg, 2 * (p - 1) * n),
                new Cost(Family.ALLREDUCE_RECEXCH_SPLIT, Collective.ALLREDUCE, 4, lg, 2 * (p - 1) * n),
                new Cost(Family.ALLREDUCE_NAIVE, Collective.ALLREDUCE, 2, 2 * lg, 2 * (p - 1) * n),
                new Cost(Family.ALLREDUCE_TREE, Collective.ALLREDUCE, 4, lg, 2 * (p - 1) * n),
                new Cost(Family.REDUCE_SCATTER_HALVING, Collective.REDUCE_SCATTER, 2, lg, (p - 1) * n),
                new Cost(Family.REDUCE_SCATTER_RECEXCH, Collective.REDUCE_SCATTER, 4, lg / 2, (p - 1) * n),
                new Cost(Family.REDUCE_SCATTER_DOUBLING, Collective.REDUCE_SCATTER, 2, lg, (p * lg - p + 1) * n),
                new Cost(Family.SCAN_DOUBLING, Collective.SCAN, 2, lg, (p * lg - p / 2) * n));
    }

    private static Stream<Cost> betweenGroups(long p) {
        long lg = Long.numberOfTrailingZeros(p);
        long n = B * p;
        long scattered = n * lg / 2;
        return Stream.of(
                new Cost(Family.INTER_BARRIER, Collective.BARRIER, 2, 2 * lg + 1, 0),
                new Cost(Family.INTER_BCAST, Collective.BCAST, 2, lg + 1, p * n),
                new Cost(Family.INTER_GATHER, Collective.GATHER, 2, lg + 1, scattered + n),
                new Cost(Family.INTER_SCATTER, Collective.SCATTER, 2, lg + 1, scattered + n),
                new Cost(Family.INTER_REDUCE, Collective.REDUCE, 2, lg + 1, p * n),
                new Cost(Family.INTER_ALLGATHER, Collective.ALLGATHER, 2, 2 * lg + 1, 2 * (scattered + p * n)),
                new Cost(Family.INTER_ALLGATHERV, Collective.ALLGATHERV, 2, lg + 1, 2 * p * n),
                new Cost(Family.INTER_ALLREDUCE, Collective.ALLREDUCE, 2, 2 * lg + 1, 2 * (2 * p - 1) * n),
                new Cost(
                        Family.INTER_REDUCE_SCATTER,
                        Collective.REDUCE_SCATTER_BLOCK,
                        2,
                        2 * lg + 1,
                        2 * (p * n + scattered)));
    }

    @ParameterizedTest
    @MethodSource("simulated")
    void wholeRunCostsWhatTheFormulaSays(int size, Cost cost) {
        boolean inter = cost.family().name().startsWith("INTER");
        List<Integer> nodes = nodes(size);
        Simulator simulator = new Simulator(size, null);
        for (int rank = 0; rank < size; rank++) {
            boolean bystander = inter && cost.collective().isRooted() && rank > 0;
            Plan plan = bystander ? new Plan("flat", List.of(), 0) : plan(cost, rank, nodes, inter ? size : 0, 0);
            simulator.add(plan, null, null, false, peer -> peer);
        }
        for (int rank = 0; inter && rank < size; rank++) {
            simulator.add(plan(cost, rank, nodes, size, size), null, null, false, peer -> (peer + size) % (2 * size));
        }
        simulator.run();
        assertThat(simulator.rounds()).isEqualTo(cost.rounds());
        assertThat(simulator.bytesSent()).isEqualTo(cost.bytes());
    }

    /** Here all ranks together take p² steps, so single ranks stand for all: their rounds, and the bytes they send. */
    static Stream<Arguments> sampled() {
        return Stream.of(1024, 4096).flatMap(size -> {
            long p = size;
            long lg = Long.numberOfTrailingZeros(p);
            long others = B * (p - 1);
            return Stream.of(
                            new Cost(Family.BCAST_SCATTER_RING, Collective.BCAST, 2, p, others),
                            new Cost(Family.ALLGATHER_RING, Collective.ALLGATHER, 2, p - 1, others),
                            new Cost(Family.ALLTOALL_BRUCKS, Collective.ALLTOALL, 2, lg, B * p * lg / 2),
                            new Cost(Family.ALLTOALL_BRUCKS, Collective.ALLTOALL, 4, lg / 2, B * p * lg * 3 / 8),
                            new Cost(Family.ALLTOALL_BLOCKED, Collective.ALLTOALL, 2, p / 32, others),
                            new Cost(Family.ALLTOALL_WINDOW, Collective.ALLTOALL, 2, 1 + (p - 64) / 4, others),
                            new Cost(Family.ALLTOALL_PAIRWISE, Collective.ALLTOALL, 2, p - 1, others),
                            new Cost(Family.ALLTOALL_INPLACE, Collective.ALLTOALL, 2, p - 1, others),
                            new Cost(Family.ALLTOALL_RING, Collective.ALLTOALL, 2, p - 1, p * others),
                            new Cost(Family.INTER_ALLTOALL, Collective.ALLTOALL, 2, p, B * p),
                            new Cost(Family.ALLREDUCE_RING, Collective.ALLREDUCE, 2, 2 * (p - 1), 2 * others),
                            new Cost(Family.REDUCE_SCATTER_PAIRWISE, Collective.REDUCE_SCATTER, 2, p - 1, others),
                            new Cost(Family.REDUCE_SCATTER_NONCOMMUTATIVE, Collective.REDUCE_SCATTER, 2, lg, others))
                    .map(cost -> Arguments.of(size, cost));
        });
    }

    @ParameterizedTest
    @MethodSource("sampled")
    void oneRankPaysWhatTheFormulaSays(int size, Cost cost) {
        for (int rank : List.of(1, size / 3, size - 3)) {
            Plan plan = plan(cost, rank, nodes(size), cost.family() == Family.INTER_ALLTOALL ? size : 0, 0);
            long rounds = 0;
            long bytes = 0;
            boolean waited = true;
            for (Step step : plan.phases().get(0).schedule().steps()) {
                boolean transfer = step instanceof Step.Send || step instanceof Step.Receive;
                rounds += transfer && waited ? 1 : 0;
                waited = step instanceof Step.Await || step instanceof Step.AwaitAll || (waited && !transfer);
                bytes += step instanceof Step.Send send ? send.slot().length() : 0;
            }
            assertThat(List.of(rounds, bytes)).containsExactly(cost.rounds(), cost.bytes());
        }
    }

    @Test
    void everyFamilyHasItsCostChecked() {
        Stream<Family> checked = Stream.concat(simulated(), sampled()).map(each -> ((Cost) each.get()[1]).family());
        assertThat(checked).containsAll(EnumSet.complementOf(EnumSet.of(Family.AUTO, Family.NB, Family.SMP)));
    }
}
