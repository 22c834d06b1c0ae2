package io.tutti.internal.collectives.selection;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.collectives.algorithm.Family;
import io.tutti.internal.collectives.algorithm.Nodes;
import io.tutti.internal.collectives.algorithm.Parameter;
import io.tutti.internal.collectives.schedule.Collective;
import io.tutti.internal.collectives.schedule.Layout;
import io.tutti.internal.collectives.schedule.Plan;
import io.tutti.internal.collectives.schedule.Shape;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Turns the calls of one rank on one communicator into plans. Given equal rules, all ranks choose alike. It is
 * immutable and keeps no plans: cache them by {@link Shape}.
 */
public final class Planner {
    private final Rules rules;
    private final Layout layout;
    private final Consumer<String> warnings;
    private final Nodes nodes;
    private final Site site;

    /** A planner that warns on standard error, if the fallback is {@code print}. */
    public Planner(Rules rules, Layout layout) {
        this(rules, layout, warning -> System.err.println("tutti: " + warning));
    }

    /** Only rank 0 hands anything to {@code warnings}. */
    public Planner(Rules rules, Layout layout, Consumer<String> warnings) {
        this.rules = rules;
        this.layout = layout;
        this.warnings = layout.rank() == 0 ? warnings : warning -> {};
        nodes = new Nodes(layout);
        site = Site.of(layout, nodes);
    }

    public Plan plan(Shape shape) {
        return plan(shape, rules.overrides());
    }

    /** Plans with a forced choice, and throws if the call does not meet its needs. */
    public Plan plan(Shape shape, Choice choice) {
        return plan(shape, forcing(shape, choice));
    }

    Plan plan(Shape shape, Overrides overrides) {
        return planning(shape, overrides, null).plan();
    }

    public Explanation explain(Shape shape) {
        return explain(shape, rules.overrides());
    }

    public Explanation explain(Shape shape, Choice choice) {
        return explain(shape, forcing(shape, choice));
    }

    private Explanation explain(Shape shape, Overrides overrides) {
        List<String> reasons = new ArrayList<>();
        Planning planning = planning(shape, overrides, reasons);
        return new Explanation(planning.plan().composition(), planning.algorithms(), List.copyOf(reasons));
    }

    /**
     * What is worth measuring for a call, in the same order on all ranks: each node-aware composition and each flat
     * algorithm that suits it, and for a radix or a pipeline one more setting.
     */
    public List<Choice> candidates(Shape shape) {
        Facts facts = planning(shape, rules.overrides(), null).facts();
        List<Choice> choices = new ArrayList<>();
        for (Composition composition : Composition.of(shape.collective())) {
            if (composition != Composition.FLAT && composition.unmet(facts) == null) {
                choices.add(Choice.ofComposition(composition.toString()));
            }
        }
        for (Algorithm algorithm : Catalog.algorithms(Operation.of(shape))) {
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
            rules.overrides().with(Operation.named(collective), layout.isInter(), choice);
        } catch (IllegalArgumentException e) {
            throw new MpiException(ErrorClass.ARG, String.valueOf(e.getMessage()), e);
        }
    }

    private Overrides forcing(Shape shape, Choice choice) {
        return rules.overrides().with(Operation.of(shape), layout.isInter(), choice);
    }

    private Planning planning(Shape shape, Overrides overrides, @Nullable List<String> reasons) {
        Collective collective = shape.collective();
        int root = shape.root();
        boolean valid = layout.isInter()
                ? root == Shape.NO_ROOT || root == layout.rank() || inRange(root - layout.size(), layout.remoteSize())
                : inRange(root, layout.size());
        if (collective.isRooted() && !valid) {
            throw new MpiException(
                    ErrorClass.ROOT, collective.label(shape.blocking()) + " has no rank " + root + " for a root");
        }
        if (layout.isInter() && (collective == Collective.SCAN || collective == Collective.EXSCAN)) {
            throw new MpiException(ErrorClass.COMM, collective.label(shape.blocking()) + " needs an intracommunicator");
        }
        if (layout.isInter() && shape.inPlace()) {
            throw new MpiException(ErrorClass.BUFFER, "a call on an intercommunicator cannot be in place");
        }
        return new Planning(new Selector(rules, overrides, warnings, reasons), layout, nodes, site, shape);
    }

    private static boolean inRange(int rank, int size) {
        return rank >= 0 && rank < size;
    }
}
