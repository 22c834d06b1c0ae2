package io.tutti.internal.collectives.selection;

import io.tutti.internal.collectives.schedule.Collective;
import io.tutti.internal.collectives.schedule.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** A collective in its blocking or its non-blocking form, which rules tell apart. */
record Operation(Collective collective, boolean blocking) {
    static final List<Operation> ALL = all();

    private static List<Operation> all() {
        List<Operation> all = new ArrayList<>();
        for (Collective collective : Collective.values()) {
            all.add(new Operation(collective, true));
            all.add(new Operation(collective, false));
        }
        return List.copyOf(all);
    }

    static Operation of(Shape shape) {
        return new Operation(shape.collective(), shape.blocking());
    }

    static Operation named(String label) {
        for (Operation operation : ALL) {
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
