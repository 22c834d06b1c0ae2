package io.tutti;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a collective call runs, as {@link Algorithms} reports it. Immutable. */
public final class Selection {
    private final String composition;
    private final List<String> algorithms;
    private final List<String> reasons;

    Selection(String composition, List<String> algorithms, List<String> reasons) {
        this.composition = composition;
        this.algorithms = List.copyOf(algorithms);
        this.reasons = List.copyOf(reasons);
    }

    /** Returns how it is split into steps within and between nodes, such as {@code flat} or {@code two_level}. */
    public String composition() {
        return composition;
    }

    /** Returns the ids of the algorithms, in order. */
    public List<String> algorithms() {
        return algorithms;
    }

    /** Returns one sentence for each decision. */
    public List<String> reasons() {
        return reasons;
    }

    @Override
    public String toString() {
        return Stream.concat(Stream.of(composition + " " + algorithms), reasons.stream())
                .collect(Collectors.joining("\n"));
    }
}
