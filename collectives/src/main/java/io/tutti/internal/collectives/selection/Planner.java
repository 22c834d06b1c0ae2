package io.tutti.internal.collectives.selection;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.collectives.algorithm.Family;
import io.tutti.internal.collectives.algorithm.Nodes;
import io.tutti.internal.collectives.algorithm.Parameter;
import io.tutti.internal.collectives.schedule.Collective;
import io.tutti.internal.collectives.schedule.Plan;
import io.tutti.internal.collectives.schedule.PlanKey;
import io.tutti.internal.collectives.schedule.RankLayout;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Turns the calls of one rank on one communicator into plans. Given equal rules, all ranks choose alike. It is
 * immutable and keeps no plans: cache them by {@link PlanKey}.
 */
public final class Planner {
    private final Rules rules;
    private final RankLayout layout;
    private final Consumer<String> warnings;
    private final Nodes nodes;
    private final TeamProperties site;

    /** A planner that warns on standard error, if the fallback is {@code print}. */
    public Planner(Rules rules, RankLayout layout) {
        this(rules, layout, warning -> System.err.println("tutti: " + warning));
    }

    /** Only rank 0 hands anything to {@code warnings}. */
    public Planner(Rules rules, RankLayout layout, Consumer<String> warnings) {
        this.rules = rules;
        this.layout = layout;
        this.warnings = layout.rank() == 0 ? warnings : warning -> {};
        nodes = new Nodes(layout);
        site = TeamProperties.of(layout, nodes);
    }

    public Plan plan(PlanKey planKey) {
        return plan(planKey, rules.overrides());
    }

    /** Plans with a forced choice, and throws if the call does not meet its needs. */
    public Plan plan(PlanKey planKey, Choice choice) {
        return plan(planKey, forcing(planKey, choice));
    }

    Plan plan(PlanKey planKey, Overrides overrides) {
        return planning(planKey, overrides, null).plan();
    }

    public Explanation explain(PlanKey planKey) {
        return explain(planKey, rules.overrides());
    }

    public Explanation explain(PlanKey planKey, Choice choice) {
        return explain(planKey, forcing(planKey, choice));
    }

    private Explanation explain(PlanKey planKey, Overrides overrides) {
        List<String> reasons = new ArrayList<>();
        Planning planning = planning(planKey, overrides, reasons);
        return new Explanation(planning.plan().composition(), planning.algorithms(), List.copyOf(reasons));
    }

    /**
     * What is worth measuring for a call, in the same order on all ranks: each node-aware composition and each flat
     * algorithm that suits it, and for a radix or a pipeline one more setting.
     */
    public List<Choice> candidates(PlanKey planKey) {
        CallProperties facts = planning(planKey, rules.overrides(), null).facts();
        List<Choice> choices = new ArrayList<>();
        for (Composition composition : Composition.of(planKey.collective())) {
            if (composition != Composition.FLAT && composition.unmet(facts) == null) {
                choices.add(Choice.ofComposition(composition.toString()));
            }
        }
        for (Algorithm algorithm : Catalog.algorithms(CollectiveForm.of(planKey))) {
            boolean choosesOnly = EnumSet.of(Family.AUTO, Family.NB, Family.SMP).contains(algorithm.family());
            if (!choosesOnly && algorithm.tuned(List.of(), Map.of()).unmet(facts) == null) {
                choices.add(new Choice("flat", algorithm.id()));
                if (algorithm.variables().containsKey(Parameter.K) && site.size() > 2) {
                    choices.add(new Choice("flat", algorithm.id() + " k=4"));
                }
                if (algorithm.variables().containsKey(Parameter.CHUNK_SIZE) && facts.average() > 65536) {
                    choices.add(new Choice("flat", algorithm.id() + " chunk_size=65536"));
                }
            }
        }
        return choices;
    }

    /** Throws unless there is such a collective, and it has the composition and algorithm that a choice names. */
    public void check(String collective, Choice choice) {
        try {
            rules.overrides().with(CollectiveForm.named(collective), layout.isInter(), choice);
        } catch (IllegalArgumentException e) {
            throw new MpiException(ErrorClass.ARG, String.valueOf(e.getMessage()), e);
        }
    }

    private Overrides forcing(PlanKey planKey, Choice choice) {
        return rules.overrides().with(CollectiveForm.of(planKey), layout.isInter(), choice);
    }

    private Planning planning(PlanKey planKey, Overrides overrides, @Nullable List<String> reasons) {
        Collective collective = planKey.collective();
        int root = planKey.root();
        boolean valid = layout.isInter()
                ? root == PlanKey.NO_ROOT || root == layout.rank() || inRange(root - layout.size(), layout.remoteSize())
                : inRange(root, layout.size());
        if (collective.isRooted() && !valid) {
            throw new MpiException(
                    ErrorClass.ROOT, collective.label(planKey.blocking()) + " has no rank " + root + " for a root");
        }
        if (layout.isInter() && (collective == Collective.SCAN || collective == Collective.EXSCAN)) {
            throw new MpiException(
                    ErrorClass.COMM, collective.label(planKey.blocking()) + " needs an intracommunicator");
        }
        if (layout.isInter() && planKey.inPlace()) {
            throw new MpiException(ErrorClass.BUFFER, "a call on an intercommunicator cannot be in place");
        }
        return new Planning(new Selector(rules, overrides, warnings, reasons), layout, nodes, site, planKey);
    }

    private static boolean inRange(int rank, int size) {
        return rank >= 0 && rank < size;
    }
}
