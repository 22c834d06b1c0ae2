package io.tutti.internal.collectives.selection;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a rule can choose. Its {@code toString} names it in full. */
sealed interface Target permits Composition, Tuned {
    List<Need> needs();

    /** The first need that the call does not meet. */
    default @Nullable Need unmet(Facts facts) {
        for (Need need : needs()) {
            if (!need.isMetBy(facts)) {
                return need;
            }
        }
        return null;
    }
}
