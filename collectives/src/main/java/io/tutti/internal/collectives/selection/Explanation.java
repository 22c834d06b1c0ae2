package io.tutti.internal.collectives.selection;

import java.util.List;

/**
 * What a call will run on one rank, and why.
 *
 * @param algorithms the ids chosen, in order, with those that only choose further ({@code nb}, {@code smp}, {@code
 *     sched_auto})
 * @param reasons one sentence for each decision
 */
public record Explanation(String composition, List<String> algorithms, List<String> reasons) {
    @Override
    public String toString() {
        return String.join("\n", reasons);
    }
}
