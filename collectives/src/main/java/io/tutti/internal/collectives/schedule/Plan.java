package io.tutti.internal.collectives.schedule;

import java.util.List;

/** All that one rank does in one call: phases that run one after another. Those with nothing to do are left out. */
public record Plan(String composition, List<Phase> phases, long scratchBytes) {
    public Plan {
        phases = List.copyOf(phases);
    }
}
