package io.tutti.internal.collectives.selection;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a rule can choose. Its {@code toString} names it in full. */
sealed interface RuleTarget permits Composition, TunedAlgorithm {
    List<Precondition> needs();

    /** The first need that the call does not meet. */
    default @Nullable Precondition unmet(CallProperties facts) {
        for (Precondition need : needs()) {
            if (!need.isMetBy(facts)) {
                return need;
            }
        }
        return null;
    }
}
