package io.tutti.internal.collectives.selection;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A decision tree from one file. In MPICH's files the first test that holds is final; in Tutti's the search goes on
 * until it finds a leaf that suits the call.
 */
record RuleTree(String source, boolean mpich, List<Rule> rules) {
    /** What a tree chooses. */
    enum Kind {
        COMPOSITIONS,
        NODE_ALGORITHMS,
        ALGORITHMS;

        String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** A test with the rules below it, or a leaf. */
    sealed interface Rule {}

    record Branch(Condition condition, List<Rule> rules) implements Rule {}

    record Leaf(RuleTarget target, int line) implements Rule {}

    /**
     * The end of a search.
     *
     * @param path the tests that led to the leaf
     * @param unmet why the leaf does not suit the call; only a search in an MPICH file stops at such a leaf
     */
    record Match(Leaf leaf, Deque<Condition> path, @Nullable Precondition unmet) {}

    @Nullable
    Match search(CallProperties facts) {
        return search(rules, facts);
    }

    private @Nullable Match search(List<Rule> alternatives, CallProperties facts) {
        for (Rule rule : alternatives) {
            if (rule instanceof Leaf leaf) {
                Precondition unmet = leaf.target().unmet(facts);
                if (unmet == null || mpich) {
                    return new Match(leaf, new ArrayDeque<>(), unmet);
                }
            } else if (rule instanceof Branch branch && branch.condition().holds(facts)) {
                Match match = search(branch.rules(), facts);
                if (match != null) {
                    match.path().push(branch.condition());
                }
                if (match != null || mpich) {
                    return match;
                }
            }
        }
        return null;
    }

    /** Writes all that decides a choice, and nothing of the file's name or layout. */
    void describe(StringBuilder text) {
        describe(rules, text.append(mpich));
    }

    private static void describe(List<Rule> rules, StringBuilder text) {
        for (Rule rule : rules) {
            if (rule instanceof Branch branch) {
                describe(branch.rules(), text.append(branch.condition()).append('{'));
            } else if (rule instanceof Leaf leaf) {
                text.append(leaf.target());
            }
            text.append('}');
        }
    }
}
