package io.tutti.internal.collectives.selection;

import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.internal.collectives.algorithm.Family;
import io.tutti.internal.collectives.algorithm.Nodes;
import io.tutti.internal.collectives.algorithm.Parameter;
import io.tutti.internal.collectives.algorithm.PlanBuilder;
import io.tutti.internal.collectives.algorithm.TeamCall;
import io.tutti.internal.collectives.schedule.Collective;
import io.tutti.internal.collectives.schedule.Phase;
import io.tutti.internal.collectives.schedule.Plan;
import io.tutti.internal.collectives.schedule.RankLayout;
import io.tutti.internal.collectives.schedule.Role;
import io.tutti.internal.collectives.schedule.Step;
import io.tutti.internal.collectives.simulation.Trial;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntBinaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Verifies every algorithm, parameter and composition in the simulator, against a naive reference. */
@Execution(ExecutionMode.CONCURRENT)
class EveryIdTest {
    private static final int MAX_RANKS = 33;
    private static final Rules RULES = Rules.builtIn();

    /** Tries every root with every count, operator and kind of buffer, which takes minutes. */
    private static final boolean EXHAUSTIVE = Boolean.getBoolean("exhaustive");

    private static final Map<Parameter, List<Integer>> SETTINGS = Map.of(
            Parameter.K, List.of(3, 4, 2, 5, 40),
            Parameter.SCATTERV_K, List.of(3, 2, 7),
            Parameter.ALLGATHERV_K, List.of(4, 3),
            Parameter.TREE_TYPE, List.of(1, 2, 0),
            Parameter.CHUNK_SIZE, List.of(26, 0, 3, 64, 9, -1, 100),
            Parameter.BUFFER_PER_CHILD, List.of(1, 0),
            Parameter.BUFFER_PER_PHASE, List.of(1, 0),
            Parameter.BBLOCK, List.of(3, 0, 1, 8, 2),
            Parameter.BATCH_SIZE, List.of(2, 1, 5));

    static Stream<Arguments> algorithms() {
        return CollectiveForm.ALL.stream()
                .flatMap(operation -> Catalog.algorithms(operation).stream())
                .map(algorithm -> Arguments.of(algorithm.operation().label() + " " + algorithm.id(), algorithm));
    }

    static Stream<Arguments> compositions() {
        return Arrays.stream(Collective.values())
                .flatMap(collective -> Composition.of(collective).stream().map(each -> Arguments.of(collective, each)));
    }

    private static Planner planner(RankLayout layout) {
        return new Planner(RULES, layout);
    }

    /** Even blocks, one node, ranks dealt round-robin, uneven nodes from a lone rank up, and scattered ones. */
    private static List<Integer> nodes(int size, int pattern) {
        return IntStream.range(0, size)
                .mapToObj(rank -> switch (pattern % 5) {
                    case 0 -> rank / 4;
                    case 1 -> 7;
                    case 2 -> rank % 3;
                    case 3 -> (int) Math.sqrt(rank);
                    default -> rank == size / 2 ? -1 : rank * rank % 7;
                })
                .toList();
    }

    /**
     * Calls on 1 to 33 ranks. Each size gets every root. Counts (0, 1, fewer than the ranks, and more), placements,
     * operators and "in place" take turns.
     */
    private static List<Trial> trials(CollectiveForm operation, RuleTarget target, boolean inter) {
        Collective collective = operation.collective();
        List<Precondition> needs = target.needs();
        List<Trial> trials = new ArrayList<>();
        for (int size = inter ? 2 : 1; size <= MAX_RANKS; size++) {
            boolean vector = collective == Collective.BCAST
                    || collective == Collective.REDUCE
                    || collective == Collective.ALLREDUCE;
            int[] counts = {0, 1, Math.max(size - 2, 2), vector ? 3 * size + 2 : size + 1};
            int roots = collective.isRooted() ? size : 1;
            boolean placed = target instanceof Composition && target != Composition.FLAT;
            int least = size <= 4 ? 16 : size <= 8 || placed ? 5 : 1;
            int calls = EXHAUSTIVE ? 16 * roots : Math.max(roots, least);
            for (int index = 0; index < calls; index++) {
                int variant = EXHAUSTIVE ? index / roots : (index + size) * 5 % 16;
                int turn = variant / 4;
                int second = inter ? 1 + (index * 5 + size / 2) % (size - 1) : 0;
                boolean inPlace = needs.contains(Precondition.IN_PLACE)
                        || (!inter && !needs.contains(Precondition.NOT_IN_PLACE) && turn % 2 == 1);
                boolean commutative = needs.contains(Precondition.COMMUTATIVE)
                        || needs.contains(Precondition.PREDEFINED)
                        || turn / 2 % 2 == 0;
                boolean many = needs.contains(Precondition.COUNT_REACHES_POWER)
                        || needs.contains(Precondition.COUNT_REACHES_SIZE);
                int count = counts[variant % 4] + (many ? size : 0);
                List<Integer> nodes = nodes(size - second, needs.contains(Precondition.ONE_NODE) ? 1 : index + size);
                Trial trial = new Trial(
                        collective, operation.blocking(), nodes, second, index % size, count, inPlace, commutative);
                if (suits(target, trial)) {
                    trials.add(trial);
                }
            }
        }
        assertThat(trials).hasSizeGreaterThanOrEqualTo(10);
        return trials;
    }

    private static boolean suits(RuleTarget target, Trial trial) {
        RankLayout layout = trial.layout(trial.root());
        TeamCall call = TeamCall.of(new PlanBuilder(), layout, trial.planKey(trial.root()), (role, part) -> {});
        return target.unmet(CallProperties.of(call, TeamProperties.of(layout, new Nodes(layout)))) == null;
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("algorithms")
    void algorithmAgreesWithTheReference(String name, Algorithm algorithm) {
        int turn = 0;
        for (boolean inter : List.of(false, true)) {
            if (!algorithm.serves(inter)
                    || (inter && algorithm.id().toLowerCase(Locale.ROOT).contains("scan"))) {
                continue;
            }
            for (Trial trial : trials(algorithm.operation(), algorithm.tuned(List.of(), Map.of()), inter)) {
                StringBuilder text = new StringBuilder(algorithm.id());
                turn += turn % 7 == 0 ? 2 : 1;
                for (Parameter parameter : algorithm.variables().keySet()) {
                    List<Integer> values = SETTINGS.get(parameter);
                    text.append(' ').append(parameter.label()).append('=').append(values.get(turn / 2 % values.size()));
                }
                verifyForced(trial, algorithm, text.toString(), inter);
            }
        }
    }

    private static void verifyForced(Trial trial, Algorithm algorithm, String text, boolean inter) {
        Overrides overrides = RULES.overrides().with(algorithm.operation(), inter, Choice.ofAlgorithm(text));
        trial.verify((layout, planKey) -> planner(layout).plan(planKey, overrides));
        if (trial.nodes().size() <= 2) {
            Explanation explanation =
                    planner(trial.layout(trial.root())).explain(trial.planKey(trial.root()), Choice.ofAlgorithm(text));
            assertThat(explanation.algorithms().get(0)).isEqualTo(algorithm.id());
        }
    }

    @ParameterizedTest
    @MethodSource("compositions")
    void compositionAgreesWithTheReference(Collective collective, Composition composition) {
        Choice choice = Choice.ofComposition(composition.toString());
        Overrides overrides = RULES.overrides().with(new CollectiveForm(collective, true), false, choice);
        for (Trial trial : trials(new CollectiveForm(collective, true), composition, false)) {
            trial.verify((layout, planKey) -> {
                Plan plan = planner(layout).plan(planKey, overrides);
                assertThat(plan.composition()).isEqualTo(composition.toString());
                plan.phases().forEach(phase -> checkPeers(phase, layout));
                return plan;
            });
        }
    }

    private static void checkPeers(Phase phase, RankLayout layout) {
        List<Integer> nodes = layout.nodes();
        for (Step step : phase.schedule().steps()) {
            List<Integer> peers = step instanceof Step.Share share
                    ? share.peers()
                    : step instanceof Step.Send send ? List.of(send.peer()) : List.of();
            for (int peer : peers) {
                boolean sameNode = nodes.get(peer).equals(nodes.get(layout.rank()));
                boolean leader = nodes.indexOf(nodes.get(peer)) == peer;
                if (phase.role() == Role.NODE ? !sameNode : phase.role() == Role.LEADERS && !leader) {
                    throw new AssertionError("rank " + peer + " is not in the team of " + phase);
                }
            }
        }
    }

    /** Sizes beyond the thresholds of the built-in rules and the chunks of shared memory. */
    @ParameterizedTest
    @EnumSource(Collective.class)
    void builtInRulesAreRightForLargeCalls(Collective collective) {
        for (int size : List.of(2, 5, 8)) {
            for (int variant = 0; variant < 4; variant++) {
                int count = collective.isReduction() && collective != Collective.ALLREDUCE && size > 2
                        ? 17_001 / size * 4
                        : 17_001;
                new Trial(
                                collective,
                                variant < 2,
                                nodes(size, variant),
                                0,
                                size - 1,
                                count,
                                variant % 2 == 1,
                                variant < 3)
                        .verify((layout, planKey) -> planner(layout).plan(planKey));
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        "BCAST, true, release_gather, 70, 1",
        "ALLREDUCE, true, release_gather, 6, 1",
        "BCAST, true, smp, 8, 0",
        "BCAST, true, smp, 9, 0",
        "BCAST, false, gentran_tree k=1 chunk_size=4096, 5, 0",
        "REDUCE, false, gentran_tree k=1 chunk_size=4096, 5, 0",
        "ALLGATHERV, true, ring, 5, 0"
    })
    void pipelinesAreRightForLargeCalls(Collective collective, boolean blocking, String name, int size, int pattern) {
        boolean commutative = !name.startsWith("gentran");
        new Trial(collective, blocking, nodes(size, pattern), 0, 3, 90_001, false, commutative)
                .verify((layout, planKey) -> planner(layout).plan(planKey, Choice.ofAlgorithm(name)));
    }

    @Test
    void allreduceGivesEveryRankTheSameBitsWhateverTheOperator() {
        IntBinaryOperator lawless = (left, right) -> Integer.rotateLeft(left * 31, 7) - right * 17;
        for (boolean blocking : List.of(true, false)) {
            for (int size : List.of(2, 3, 6, 8, 13, 27)) {
                Trial trial = new Trial(Collective.ALLREDUCE, blocking, nodes(size, size), 0, 0, 40, size == 6, true);
                for (Choice choice : planner(trial.layout(0)).candidates(trial.planKey(0))) {
                    byte[][] results =
                            trial.results((layout, planKey) -> planner(layout).plan(planKey, choice), lawless);
                    assertThat(Arrays.asList(results))
                            .as("%s on %d", choice, size)
                            .containsOnly(results[0]);
                }
            }
        }
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("algorithms")
    void everyParameterChangesThePlanFromAChoiceAndFromItsVariable(String name, Algorithm algorithm) {
        CollectiveForm operation = algorithm.operation();
        Trial trial = new Trial(operation.collective(), operation.blocking(), nodes(12, 0), 0, 0, 40, false, true);
        algorithm.variables().forEach((parameter, variable) -> {
            String value = SETTINGS.get(parameter).get(0).toString();
            // A batch shows only in a window that fills up.
            String base = algorithm.name() + (parameter == Parameter.BATCH_SIZE ? " bblock=6" : "");
            Rules rules = Rules.load(Map.of(operation.variable("INTRA_ALGORITHM"), base, variable, value), Map.of());
            Planner planner = planner(trial.layout(0));
            Plan tuned =
                    planner.plan(trial.planKey(0), Choice.ofAlgorithm(base + " " + parameter.label() + "=" + value));
            boolean onlyChild = algorithm.family() == Family.REDUCE_CHAIN && parameter == Parameter.BUFFER_PER_CHILD;
            assertThat(tuned.equals(planner.plan(trial.planKey(0), Choice.ofAlgorithm(base))))
                    .isEqualTo(onlyChild);
            assertThat(new Planner(rules, trial.layout(0)).plan(trial.planKey(0), Choice.ofComposition("flat")))
                    .isEqualTo(tuned);
        });
    }
}
