package io.tutti.internal.collectives.selection;

import io.tutti.internal.collectives.algorithm.Family;
import io.tutti.internal.collectives.algorithm.Hierarchy;
import io.tutti.internal.collectives.algorithm.Nodes;
import io.tutti.internal.collectives.algorithm.PlanBuilder;
import io.tutti.internal.collectives.algorithm.TeamCall;
import io.tutti.internal.collectives.schedule.Collective;
import io.tutti.internal.collectives.schedule.Plan;
import io.tutti.internal.collectives.schedule.PlanKey;
import io.tutti.internal.collectives.schedule.RankLayout;
import io.tutti.internal.collectives.schedule.Role;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The making of one plan: it asks the selector, and has the chosen composition and algorithms write their steps. */
final class Planning implements TeamCall.Parts {
    private static final int SMP_BCAST_FEW_RANKS = 8;
    private static final long SMP_BCAST_SHORT_BYTES = 12 * 1024;
    private static final long SMP_BCAST_LONG_BYTES = 512 * 1024;

    private final PlanBuilder program = new PlanBuilder();
    private final List<String> algorithms = new ArrayList<>();
    private final Selector selector;
    private final Nodes nodes;
    private final TeamProperties site;
    private final TeamCall call;
    private Composition composition = Composition.FLAT;

    Planning(Selector selector, RankLayout layout, Nodes nodes, TeamProperties site, PlanKey planKey) {
        this.selector = selector;
        this.nodes = nodes;
        this.site = site;
        call = TeamCall.of(program, layout, planKey, this);
    }

    Plan plan() {
        boolean bystander =
                call.planKey().collective().isRooted() && call.planKey().root() == PlanKey.NO_ROOT;
        if (!bystander) {
            compose(selector.composition(CallProperties.of(call, site)), call);
        }
        return program.toPlan(composition.toString());
    }

    CallProperties facts() {
        return CallProperties.of(call, site);
    }

    List<String> algorithms() {
        return List.copyOf(algorithms);
    }

    private void compose(Composition chosen, TeamCall whole) {
        composition = chosen;
        Hierarchy hierarchy = new Hierarchy(whole, nodes);
        switch (chosen) {
            case FLAT -> write(Role.WHOLE, whole, site, selector.algorithm(CallProperties.of(whole, site), true), true);
            case ALLREDUCE_SHARED_MEMORY -> {
                TeamProperties node = site.step(Role.NODE, site.size());
                write(Role.NODE, whole, node, selector.sharedMemory(CallProperties.of(whole, node)), true);
            }
            case BARRIER_TWO_LEVEL -> hierarchy.barrier();
            case BCAST_VIA_LEADER -> hierarchy.bcastViaLeader();
            case BCAST_ROOT_NODE_FIRST -> hierarchy.bcastRootNodeFirst();
            case REDUCE_VIA_RANK_ZERO -> hierarchy.reduceViaRankZero();
            case REDUCE_ROOT_NODE_LAST -> hierarchy.reduceRootNodeLast();
            case ALLREDUCE_TWO_LEVEL -> hierarchy.allreduce();
            case SCAN_TWO_LEVEL -> hierarchy.scan();
            case ALLGATHER_TWO_LEVEL -> hierarchy.allgather();
            case ALLTOALL_TWO_LEVEL -> hierarchy.alltoall();
        }
    }

    @Override
    public void run(Role role, TeamCall part) {
        TeamProperties where = site.step(role, part.team().size());
        // Every rank looks at the leaders' step, so that all of them fail if it cannot be run.
        boolean seenByAll = role == Role.LEADERS
                && part.planKey().collective() == call.planKey().collective();
        TunedAlgorithm tuned = selector.algorithm(CallProperties.of(part, where), seenByAll);
        write(role == Role.WHOLE ? null : role, part, where, tuned, seenByAll);
    }

    /** Writes an algorithm, as a phase of its own if it has a role. */
    private void write(
            @Nullable Role role, TeamCall step, TeamProperties where, TunedAlgorithm tuned, boolean seenByAll) {
        Algorithm algorithm = tuned.algorithm();
        algorithms.add(algorithm.id());
        switch (algorithm.family()) {
            case AUTO -> write(role, step, where, selector.builtInAlgorithm(CallProperties.of(step, where)), seenByAll);
            case NB -> {
                TeamCall started = step.nonBlocking();
                write(
                        role,
                        started,
                        where,
                        selector.algorithm(CallProperties.of(started, where), seenByAll),
                        seenByAll);
            }
            case SMP -> writeSmp(step);
            default -> {
                if (step.team().includesMe()) {
                    algorithm.family().write(step, tuned.parameters());
                    if (role != null) {
                        program.endPhase(role, algorithm.id());
                    }
                }
            }
        }
    }

    /** Runs the composition that an {@code smp} id stands for in MPICH. */
    private void writeSmp(TeamCall whole) {
        PlanKey planKey = whole.planKey();
        long bytes = whole.out().length();
        if (planKey.collective() != Collective.BCAST) {
            compose(
                    Composition.named(
                            planKey.collective(), planKey.collective() == Collective.REDUCE ? "beta" : "alpha"),
                    whole);
        } else if (!planKey.blocking() || site.size() < SMP_BCAST_FEW_RANKS || bytes < SMP_BCAST_SHORT_BYTES) {
            compose(Composition.BCAST_VIA_LEADER, whole);
        } else if (site.isPowerOfTwo() && bytes < SMP_BCAST_LONG_BYTES) {
            compose(Composition.BCAST_ROOT_NODE_FIRST, whole);
        } else {
            Algorithm ring = Catalog.find(CollectiveForm.of(planKey), Family.BCAST_SCATTER_RING.label(), false);
            write(Role.WHOLE, whole, site, ring.tuned(List.of(), Map.of()), true);
        }
    }
}
