package io.tutti;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a collective call runs.
 *
 * @param composition how it is split into steps within and between nodes, such as {@code flat} or {@code two_level}
 * @param algorithms the ids of the algorithms, in order
 * @param reasons one sentence for each decision
 */
public record Selection(String composition, List<String> algorithms, List<String> reasons) {
    /** Copies the lists. */
    public Selection {
        algorithms = List.copyOf(algorithms);
        reasons = List.copyOf(reasons);
    }

    @Override
    public String toString() {
        return Stream.concat(Stream.of(composition + " " + algorithms), reasons.stream())
                .collect(Collectors.joining("\n"));
    }
}
