package io.tutti.internal.collectives.selection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.collectives.schedule.BufferArea;
import io.tutti.internal.collectives.schedule.BufferRange;
import io.tutti.internal.collectives.schedule.Collective;
import io.tutti.internal.collectives.schedule.Plan;
import io.tutti.internal.collectives.schedule.PlanKey;
import io.tutti.internal.collectives.schedule.RankLayout;
import io.tutti.internal.collectives.schedule.Step;
import io.tutti.internal.collectives.simulation.Trial;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RulesTest {
    private static final String ALGORITHM_FILE = "MPIR_CVAR_COLL_SELECTION_TUNING_JSON_FILE";
    private static final RankLayout TWO_NODES = RankLayout.of(0, 0, 0, 0, 1, 1, 1);
    private static final PlanKey BCAST = PlanKey.of(Collective.BCAST, 100).withRoot(0);
    private static final PlanKey ALLREDUCE = PlanKey.of(Collective.ALLREDUCE, 8).withOperator(8, true, true);
    private static final String MPICH_FILE = """
            {"collective=ibcast": {"comm_type=intra": {
              "avg_msg_size <= 4096": {"algorithm=MPIR_Ibcast_intra_sched_scatter_recursive_doubling_allgather": {}},
              "avg_msg_size=any": {"algorithm=MPIR_Ibcast_intra_gentran_tree": {"tree_type=1": {}, "k=4": {}}}}}}
            """;

    @TempDir
    Path directory;

    private String file(String text) throws IOException {
        return Files.writeString(Files.createTempFile(directory, "rules", ".json"), text)
                .toString();
    }

    private static Planner withVariables(Map<String, String> variables) {
        return new Planner(Rules.load(variables, Map.of()), TWO_NODES);
    }

    private Rules fromFile(String text) throws IOException {
        return Rules.load(Map.of(), Map.of("rules", file(text)));
    }

    private static List<String> phases(Plan plan) {
        return plan.phases().stream()
                .map(phase -> phase.role() + " " + phase.algorithm())
                .toList();
    }

    @Test
    void listsAllIdsOnceWithTheirNeeds() {
        List<String> lines = Catalog.listing();
        assertThat(lines.stream().map(line -> line.split(" ")[0])).doesNotHaveDuplicates();
        assertThat(lines).filteredOn(line -> line.startsWith("MPIR_")).hasSize(220);
        assertThat(lines).filteredOn(line -> line.startsWith("MPIDI_")).hasSize(25);
        assertThat(lines)
                .anyMatch(line -> line.matches("MPIDI_Reduce_intra_composition_beta .*root_node_last .*commutative.*"));
    }

    @Test
    void twoRanksTakeTheFewestRoundsAndNoCopy() {
        Planner planner = new Planner(Rules.builtIn(), RankLayout.of(0, 0, 0));
        BufferRange in = new BufferRange(BufferArea.INPUT, 0, 8);
        BufferRange out = new BufferRange(BufferArea.OUTPUT, 0, 8);
        Function<PlanKey, List<Step>> steps = planKey -> {
            assertThat(planner.plan(planKey).scratchBytes()).isZero();
            return planner.plan(planKey).phases().stream()
                    .flatMap(phase -> phase.schedule().steps().stream())
                    .toList();
        };
        assertThat(steps.apply(ALLREDUCE))
                .containsExactly(
                        new Step.Send(in, 1),
                        new Step.Receive(out, 1),
                        new Step.AwaitAll(),
                        new Step.Combine(in, out, out));
        assertThat(steps.apply(PlanKey.of(Collective.BCAST, 8).withRoot(0))).containsExactly(new Step.Send(out, 1));
        assertThat(steps.apply(PlanKey.of(Collective.BARRIER, 0)))
                .containsExactly(new Step.Send(BufferRange.EMPTY, 1), new Step.Receive(BufferRange.EMPTY, 1));
        assertThat(steps.apply(PlanKey.of(Collective.ALLREDUCE, 1L << 33))).noneMatch(Step.Copy.class::isInstance);
    }

    @Test
    void composesAcrossNodesAndExplainsWhy() {
        Planner planner = withVariables(Map.of());
        PlanKey large = PlanKey.of(Collective.ALLREDUCE, 16_384);
        assertThat(phases(planner.plan(large)))
                .containsExactly(
                        "NODE release_gather",
                        "LEADERS MPIR_Allreduce_intra_recursive_doubling",
                        "NODE release_gather");
        assertThat(planner.explain(large).toString())
                .contains("For allreduce of 16384 bytes on 6 ranks: composition two_level", "comm_nodes>1")
                .contains("on 2 node leaders: MPIR_Allreduce_intra_recursive_doubling", "the built-in rules");
    }

    @Test
    void variableForcesTheStepsOrWithoutCompositionsTheWhole() {
        String variable = "MPIR_CVAR_BCAST_INTRA_ALGORITHM";
        String ring = "scatter_ring_allgather";
        assertThat(phases(withVariables(Map.of(variable, ring)).plan(BCAST)))
                .containsExactly("LEADERS MPIR_Bcast_intra_" + ring, "NODE MPIR_Bcast_intra_" + ring);
        Map.of("MPIR_CVAR_DEVICE_COLLECTIVES", "none", "MPIR_CVAR_BCAST_DEVICE_COLLECTIVE", "0")
                .forEach((name, off) -> assertThat(phases(
                                withVariables(Map.of(variable, ring, name, off)).plan(BCAST)))
                        .containsExactly("WHOLE MPIR_Bcast_intra_" + ring));
        Planner all =
                withVariables(Map.of("MPIR_CVAR_DEVICE_COLLECTIVES", "all", "MPIR_CVAR_BCAST_DEVICE_COLLECTIVE", "0"));
        assertThat(all.plan(BCAST).composition()).isEqualTo("root_node_first");
    }

    @Test
    void settingWinsOverVariable() {
        Rules rules = Rules.load(
                Map.of("MPIR_CVAR_BCAST_INTRA_ALGORITHM", "scatter_ring_allgather"),
                Map.of("bcast.algorithm", "binomial", "allreduce.composition", "beta"));
        assertThat(phases(new Planner(rules, TWO_NODES).plan(BCAST)))
                .containsExactly("WHOLE MPIR_Bcast_intra_binomial");
        assertThat(new Planner(rules, TWO_NODES).plan(ALLREDUCE).composition()).isEqualTo("flat");
    }

    @Test
    void unsuitableAlgorithmFallsBackWarnsOrFailsOnEveryRank() {
        List<String> warnings = new ArrayList<>();
        for (int rank = 0; rank < TWO_NODES.size(); rank++) {
            RankLayout layout = RankLayout.of(rank, 0, 0, 0, 1, 1, 1);
            Function<String, Plan> plan = fallback -> {
                Map<String, String> variables = Map.of(
                        "MPIR_CVAR_ALLREDUCE_INTRA_ALGORITHM",
                        "reduce_scatter_allgather",
                        "MPIR_CVAR_COLLECTIVE_FALLBACK",
                        fallback);
                return new Planner(Rules.load(variables, Map.of()), layout, warnings::add).plan(ALLREDUCE);
            };
            assertThat(plan.apply("silent"))
                    .isEqualTo(plan.apply("print"))
                    .isEqualTo(new Planner(Rules.builtIn(), layout).plan(ALLREDUCE));
            assertThatThrownBy(() -> plan.apply("error"))
                    .hasMessageContaining("needs a count of at least")
                    .isInstanceOfSatisfying(
                            MpiException.class, e -> assertThat(e.errorClass()).isEqualTo(ErrorClass.OTHER));
        }
        assertThat(warnings).singleElement().asString().contains("MPIR_CVAR_ALLREDUCE_INTRA_ALGORITHM");
    }

    @Test
    void mpichFileReplacesTheBuiltInRulesSaveWhereItsLeafDoesNotSuit() throws IOException {
        Planner planner = withVariables(Map.of(ALGORITHM_FILE, file(MPICH_FILE)));
        assertThat(planner.explain(
                                PlanKey.of(Collective.BCAST, 4097).withRoot(0).withBlocking(false))
                        .toString())
                .contains("MPIR_Ibcast_intra_gentran_tree k=4 tree_type=1 chunk_size=0, from line 3");
        assertThat(planner.explain(BCAST.withBlocking(false)).toString()).contains("needs a power of two", "sched_smp");
        assertThatThrownBy(() -> planner.plan(ALLREDUCE.withBlocking(false)))
                .hasMessageContaining("no rule for iallreduce");
    }

    @Test
    void mpichFilesChooseCompositionsAndSharedMemory() throws IOException {
        Planner planner = withVariables(Map.of(
                "MPIR_CVAR_CH4_COLL_SELECTION_TUNING_JSON_FILE",
                file("{\"collective=bcast\": {\"composition=MPIDI_Bcast_intra_composition_alpha\": {}}}"),
                "MPIR_CVAR_CH4_POSIX_COLL_SELECTION_TUNING_JSON_FILE",
                file("{\"collective=bcast\": {\"algorithm=MPIDI_POSIX_mpi_bcast_release_gather\": {}}}")));
        assertThat(planner.plan(BCAST).composition()).isEqualTo("via_leader");
        assertThat(phases(planner.plan(BCAST))).endsWith("NODE release_gather");
        assertThat(planner.plan(ALLREDUCE).composition()).isEqualTo("flat");
    }

    @ParameterizedTest
    @CsvSource({
        "comm_size<6, false",
        "comm_size<=6, true",
        "comm_size=pow2, false",
        "comm_size=node_comm_size, false",
        "comm_nodes=2, true",
        "comm_avg_ppn<=3, true",
        "comm_avg_ppn<=2, false",
        "comm_hierarchy=parent, true",
        "comm_hierarchy=flat, false",
        "comm_type=inter, false",
        "is_node_consecutive=yes, true",
        "is_multi_threaded=yes, false",
        "avg_msg_size<8, false",
        "avg_msg_size>7, true",
        "total_msg_size=48, true",
        "count<=1, true",
        "count<pow2, true",
        "is_commutative=no, false",
        "is_op_built_in=yes, true"
    })
    void evaluatesTests(String test, boolean holds) throws IOException {
        Rules rules = fromFile("""
                {"tutti_rules": 1, "compositions": {"collective=allreduce": {"%s": {"composition=flat": {}}}}}
                """.formatted(test));
        assertThat(new Planner(rules, TWO_NODES).plan(ALLREDUCE).composition()).isEqualTo(holds ? "flat" : "two_level");
    }

    @Test
    void ranksChooseAlikeThoughTheySeeDifferentSizes() throws IOException {
        Rules rules = fromFile("""
                {"tutti_rules": 1, "algorithms": {
                  "collective=ialltoallv": {"total_msg_size<=16": {"algorithm=gentran_scattered": {}}},
                  "collective=iallreduce": {"comm_type=inter": {"comm_size<=2": {"algorithm=sched_auto": {}}}}}}
                """);
        for (Trial trial : List.of(
                new Trial(Collective.ALLTOALLV, false, List.of(0, 0), 0, 0, 2, false, true),
                new Trial(Collective.ALLREDUCE, false, List.of(0, 0), 5, 0, 2, false, true))) {
            Set<String> chosen = new HashSet<>();
            trial.verify((layout, planKey) -> {
                chosen.add(
                        new Planner(rules, layout).explain(planKey).algorithms().get(0));
                return new Planner(rules, layout).plan(planKey);
            });
            assertThat(chosen).hasSize(1);
        }
    }

    @Test
    void digestFollowsTheMeaningNotTheFile() throws IOException {
        String digest = fromFile(MPICH_FILE).digest();
        assertThat(fromFile("\uFEFF\r\n" + MPICH_FILE.replace("\n", "\r\n")).digest())
                .isEqualTo(digest);
        assertThat(Rules.load(Map.of("HOME", "/", "MPIR_CVAR_NOLOCAL", "1"), Map.of())
                        .digest())
                .isEqualTo(Rules.builtIn().digest());
        assertThat(List.of(
                        digest,
                        Rules.builtIn().digest(),
                        fromFile(MPICH_FILE.replace("k=4", "k=5")).digest(),
                        fromFile(MPICH_FILE.replace("4096", "4095")).digest(),
                        Rules.load(Map.of("MPIR_CVAR_ALLTOALL_THROTTLE", "2"), Map.of())
                                .digest(),
                        Rules.load(Map.of(), Map.of("bcast.algorithm", "nb")).digest()))
                .doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            k=4                | k=1            | line 3: k must be at least 2
            k=4                | k=four         | line 3: k must be a whole number
            k=4                | bblock=4       | line 3: 'bblock=4' sets no parameter
            gentran_tree       | gentran_bush   | line 3: 'MPIR_Ibcast_intra_gentran_bush' is not an algorithm of ibcast
            =ibcast            | =broadcast     | line 1: 'broadcast' is not a collective
            avg_msg_size <=    | msg_size<=     | line 2: unknown key 'msg_size<=4096'
            4096               | 4k             | line 2: 'avg_msg_size<=4k' is no test
            <= 4096            | =any           | line 2: 'avg_msg_size=any' must be the last
            =any               | <9             | line 3: 'avg_msg_size<9' must be followed
            comm_type=intra    | is_commutative=no | line 1: 'is_commutative=no' cannot be tested for ibcast
            "k=4": {}          | "k": 4         | line 3: the value of 'k' must be an object
            {}},               | {}}            | line 3: Unexpected character
            {"collective       | {"tutti_rules": 2, "collective | line 1: format version 2
            {"collective       | {"tutti_rules": 1, "collective | line 1: 'collective=ibcast' is no section
            """)
    void refusesABadFileWithLineAndCause(String good, String bad, String message) {
        assertThatThrownBy(() -> fromFile(MPICH_FILE.replace(good, bad)))
                .isInstanceOf(MpiException.class)
                .hasMessageContaining(".json, " + message);
    }

    @Test
    void refusesFilesPastTheLimits() {
        assertThatThrownBy(() -> fromFile("{\"comm_size=any\":".repeat(5000))).hasMessageContaining("nested 32 deep");
        assertThatThrownBy(() -> fromFile(" ".repeat(1 << 20) + "{}")).hasMessageContaining("1048576 bytes at most");
        assertThatThrownBy(() -> fromFile("")).hasMessageContaining("line 1: a rules file is one JSON object");
        assertThatThrownBy(() -> withVariables(
                        Map.of(ALGORITHM_FILE, directory.resolve("absent").toString())))
                .hasMessageContaining("absent: no such rules file");
    }

    @ParameterizedTest
    @CsvSource({
        "MPIR_CVAR_BCAST_INTRA_ALGORITHM, fastest",
        "MPIR_CVAR_BCAST_INTER_ALGORITHM, binomial",
        "MPIR_CVAR_IBCAST_TREE_TYPE, oak",
        "MPIR_CVAR_COLLECTIVE_FALLBACK, loud",
        "MPIR_CVAR_DEVICE_COLLECTIVES, some",
        "MPIR_CVAR_SCAN_DEVICE_COLLECTIVE, maybe",
        "bcast.composition, delta",
        "bcats.algorithm, binomial",
        "rule, x"
    })
    void refusesABadVariableOrSettingByName(String name, String value) {
        Map<String, String> bad = Map.of(name, value);
        assertThatThrownBy(() -> Rules.load(bad, name.startsWith("MPIR") ? Map.of() : bad))
                .isInstanceOf(MpiException.class)
                .hasMessageStartingWith(name + " = '" + value + "': ");
    }

    @Test
    void refusesCallsThatMpiDoesNotDefine() {
        Planner inter = new Planner(Rules.builtIn(), TWO_NODES.withRemoteSize(2));
        assertThatThrownBy(() -> withVariables(Map.of()).plan(BCAST.withRoot(6)))
                .hasMessageContaining("no rank 6");
        assertThatThrownBy(() -> inter.plan(PlanKey.of(Collective.SCAN, 8))).hasMessageContaining("intracommunicator");
        assertThatThrownBy(() -> inter.plan(ALLREDUCE.withInPlace(true))).hasMessageContaining("in place");
    }

    @Test
    void writtenRulesReproduceTheWinnersOnTheirLayoutOnly() throws IOException {
        List<RulesWriter.Winner> winners = List.of(
                new RulesWriter.Winner(
                        Collective.BCAST, false, 1 << 20, Choice.ofAlgorithm("gentran_tree k=3 chunk_size=512")),
                new RulesWriter.Winner(Collective.BCAST, false, 16, new Choice("flat", "sched_binomial")),
                new RulesWriter.Winner(Collective.BCAST, false, 4096, Choice.ofComposition("root_node_first")),
                new RulesWriter.Winner(Collective.BARRIER, true, 0, Choice.ofAlgorithm("dissemination")));
        Rules rules = fromFile(RulesWriter.write(TWO_NODES, winners));
        for (RulesWriter.Winner winner : winners) {
            PlanKey planKey = PlanKey.of(winner.collective(), winner.bytes())
                    .withBlocking(winner.blocking())
                    .withRoot(1);
            assertThat(new Planner(rules, TWO_NODES).plan(planKey))
                    .isEqualTo(withVariables(Map.of()).plan(planKey, winner.choice()));
            RankLayout other = RankLayout.of(0, 0, 0, 1, 1);
            assertThat(new Planner(rules, other).plan(planKey))
                    .isEqualTo(new Planner(Rules.builtIn(), other).plan(planKey));
        }
    }
}
