package io.tutti.internal.collectives.selection;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.collectives.algorithm.Family;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes the decisions of one call: first by what is forced, then by the user's files, then by the built-in rules. */
final class Selector {
    private final Rules rules;
    private final Overrides overrides;
    private final Consumer<String> warnings;
    private final @Nullable List<String> reasons;

    /** Takes a list to explain its decisions in, if anyone asks. */
    Selector(Rules rules, Overrides overrides, Consumer<String> warnings, @Nullable List<String> reasons) {
        this.rules = rules;
        this.overrides = overrides;
        this.warnings = warnings;
        this.reasons = reasons;
    }

    Composition composition(CallProperties facts) {
        if (facts.site().inter()) {
            return Composition.FLAT;
        }
        RuleTarget target = forced(overrides.composition(CollectiveForm.of(facts.planKey())), facts, true);
        if (target == null) {
            target = byRules(RuleTree.Kind.COMPOSITIONS, facts);
        }
        if (target == null) {
            note(facts, "composition flat, as no rule asks for another.");
        }
        return target == null ? Composition.FLAT : (Composition) target;
    }

    /**
     * Chooses an algorithm.
     *
     * @param seenByAll whether every rank of the call makes this decision; only then may it fail, or the others hang
     */
    TunedAlgorithm algorithm(CallProperties facts, boolean seenByAll) {
        TeamProperties site = facts.site();
        Overrides.Forced forced = overrides.algorithm(CollectiveForm.of(facts.planKey()), site.inter());
        boolean onNode = site.standing() == TeamProperties.Standing.NODE;
        if (forced != null
                && (onNode || site.standing() == TeamProperties.Standing.NODE_ROOTS)
                && isSmp(forced.target())) {
            forced = null; // This is one of its steps.
        }
        RuleTarget target = null;
        if (onNode && (forced == null || rules.file(RuleTree.Kind.NODE_ALGORITHMS) != null)) {
            target = byRules(RuleTree.Kind.NODE_ALGORITHMS, facts);
        }
        if (target == null) {
            target = forced(forced, facts, seenByAll);
        }
        if (target == null) {
            target = byRules(RuleTree.Kind.ALGORITHMS, facts);
        }
        RuleTree file = rules.file(RuleTree.Kind.ALGORITHMS);
        if (target == null && seenByAll && file != null) {
            throw new MpiException(ErrorClass.OTHER, file.source() + " has no rule for " + describe(facts));
        }
        return target == null ? builtInAlgorithm(facts) : (TunedAlgorithm) target;
    }

    /** The algorithm of the composition {@code shared_memory}, unless the user has a file for nodes. */
    TunedAlgorithm sharedMemory(CallProperties facts) {
        CollectiveForm blocking = new CollectiveForm(facts.planKey().collective(), true);
        TunedAlgorithm tuned =
                Catalog.find(blocking, Catalog.RELEASE_GATHER, false).tuned(List.of(), Map.of());
        if (rules.file(RuleTree.Kind.NODE_ALGORITHMS) != null
                || !facts.planKey().blocking()
                || tuned.unmet(facts) != null) {
            return algorithm(facts, true);
        }
        note(facts, tuned, ", as the composition asks.");
        return tuned;
    }

    TunedAlgorithm builtInAlgorithm(CallProperties facts) {
        RuleTree tree = rules.builtInTree(RuleTree.Kind.ALGORITHMS);
        return (TunedAlgorithm)
                Objects.requireNonNull(accept(tree, tree.search(facts), facts), "the built-in rules are total");
    }

    private static boolean isSmp(RuleTarget target) {
        return target instanceof TunedAlgorithm tuned && tuned.algorithm().family() == Family.SMP;
    }

    private @Nullable RuleTarget forced(Overrides.@Nullable Forced forced, CallProperties facts, boolean seenByAll) {
        if (forced == null) {
            return null;
        }
        Precondition unmet = forced.target().unmet(facts);
        if (unmet == null) {
            note(facts, kindOf(forced.target()), forced.target(), ", forced by ", forced.by(), ".");
            return forced.target();
        }
        note(facts, "not ", forced.target(), ", forced by ", forced.by(), ", because it needs ", unmet, ".");
        if (seenByAll && overrides.fallback() != Overrides.Fallback.SILENT) {
            String complaint = "%s, forced by %s, cannot run %s: it needs %s"
                    .formatted(forced.target(), forced.by(), describe(facts), unmet);
            if (overrides.fallback() == Overrides.Fallback.ERROR) {
                throw new MpiException(ErrorClass.OTHER, complaint);
            }
            warnings.accept(complaint + "; choosing by the rules instead");
        }
        return null;
    }

    /** An MPICH file replaces the built-in rules, save where its leaf does not suit; Tutti's is laid over them. */
    private @Nullable RuleTarget byRules(RuleTree.Kind kind, CallProperties facts) {
        RuleTree file = rules.file(kind);
        if (file != null) {
            RuleTree.Match match = file.search(facts);
            RuleTarget target = accept(file, match, facts);
            if (target != null || (match == null && file.mpich())) {
                return target;
            }
        }
        RuleTree tree = rules.builtInTree(kind);
        return accept(tree, tree.search(facts), facts);
    }

    private @Nullable RuleTarget accept(RuleTree tree, RuleTree.@Nullable Match match, CallProperties facts) {
        if (match == null) {
            return null;
        }
        RuleTarget target = match.leaf().target();
        int line = match.leaf().line();
        if (match.unmet() != null) {
            note(
                    facts,
                    "not ",
                    target,
                    ", from line ",
                    line,
                    " of ",
                    tree.source(),
                    ", because it needs ",
                    match.unmet(),
                    ".");
            return null;
        }
        note(
                facts,
                kindOf(target),
                target,
                ", from line ",
                line,
                " of ",
                tree.source(),
                ", where ",
                match.path(),
                " holds.");
        return target;
    }

    private static String kindOf(RuleTarget target) {
        return target instanceof Composition ? "composition " : "";
    }

    /** Joins the words only if an explanation was asked for. */
    private void note(CallProperties facts, Object... words) {
        if (reasons != null) {
            reasons.add("For " + describe(facts) + ": "
                    + Stream.of(words).map(String::valueOf).collect(Collectors.joining()));
        }
    }

    private static String describe(CallProperties facts) {
        TeamProperties site = facts.site();
        String ranks =
                switch (site.standing()) {
                    case NODE -> "the node's " + site.size() + " ranks";
                    case NODE_ROOTS -> site.size() + " node leaders";
                    default -> site.inter() ? "an intercommunicator" : site.size() + " ranks";
                };
        String size = facts.total() == 0 ? "" : " of " + facts.average() + " bytes";
        return CollectiveForm.of(facts.planKey()).label() + size + " on " + ranks;
    }
}
