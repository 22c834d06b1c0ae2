package io.tutti.internal.collectives.selection;

import io.tutti.internal.collectives.schedule.Collective;
import io.tutti.internal.collectives.schedule.PlanKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** A collective in its blocking or its non-blocking form, which rules tell apart. */
record CollectiveForm(Collective collective, boolean blocking) {
    static final List<CollectiveForm> ALL = all();

    private static List<CollectiveForm> all() {
        List<CollectiveForm> all = new ArrayList<>();
        for (Collective collective : Collective.values()) {
            all.add(new CollectiveForm(collective, true));
            all.add(new CollectiveForm(collective, false));
        }
        return List.copyOf(all);
    }

    static CollectiveForm of(PlanKey planKey) {
        return new CollectiveForm(planKey.collective(), planKey.blocking());
    }

    static CollectiveForm named(String label) {
        for (CollectiveForm operation : ALL) {
            if (operation.label().equals(label)) {
                return operation;
            }
        }
        throw new IllegalArgumentException("'" + label + "' is not a collective, such as bcast or iallreduce");
    }

    String label() {
        return collective.label(blocking);
    }

    /** The label as it stands in ids. */
    String title() {
        return label().substring(0, 1).toUpperCase(Locale.ROOT).concat(label().substring(1));
    }

    /** The name of one of this operation's environment variables. */
    String variable(String suffix) {
        return String.join("_", "MPIR_CVAR", label().toUpperCase(Locale.ROOT), suffix);
    }
}
