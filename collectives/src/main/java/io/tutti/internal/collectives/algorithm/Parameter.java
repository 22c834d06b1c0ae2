package io.tutti.internal.collectives.algorithm;

import java.util.List;
import java.util.Locale;

/** What can be tuned in an algorithm. */
public enum Parameter {
    /** Radix or fan-out. */
    K(2, 1, Integer.MAX_VALUE),
    SCATTERV_K(2, 2, Integer.MAX_VALUE),
    ALLGATHERV_K(2, 2, Integer.MAX_VALUE),
    /** An index into {@link #TREE_TYPES}. */
    TREE_TYPE(0, 0, 2),
    /** The largest chunk of a pipeline, in bytes. Less than one element means no pipeline. */
    CHUNK_SIZE(0, -1, Integer.MAX_VALUE),
    BUFFER_PER_CHILD(0, 0, 1),
    BUFFER_PER_PHASE(0, 0, 1),
    /** Pairs of a send and a receive in flight; 0 means all. */
    BBLOCK(32, 0, Integer.MAX_VALUE),
    /** The step by which a window of pairs advances. */
    BATCH_SIZE(4, 1, Integer.MAX_VALUE);

    public static final List<String> TREE_TYPES = List.of("kary", "knomial_1", "knomial_2");

    private final int standard;
    private final int least;
    private final int most;

    Parameter(int standard, int least, int most) {
        this.standard = standard;
        this.least = least;
        this.most = most;
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** The value when none is given. */
    public int standard(Family family) {
        return this == BBLOCK && family == Family.ALLTOALL_WINDOW ? 64 : standard;
    }

    /** Reads a value, or throws an {@link IllegalArgumentException} that says what is allowed. */
    public int parse(String text) {
        if (this == TREE_TYPE && TREE_TYPES.contains(text)) {
            return TREE_TYPES.indexOf(text);
        }
        if (text.matches("-?\\d{1,10}") && Long.parseLong(text) >= least && Long.parseLong(text) <= most) {
            return Integer.parseInt(text);
        }
        String names = this == TREE_TYPE ? "one of " + TREE_TYPES + " or " : "";
        throw new IllegalArgumentException(
                "%s must be %sa whole number from %d to %d, not '%s'".formatted(label(), names, least, most, text));
    }
}
