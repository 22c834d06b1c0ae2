package io.tutti.internal.control.diagnosis;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Lists in words, which stay short however large the job is. */
public final class Phrases {
    private static final int MAX_RANKS = 16;
    private static final int MAX_LINES = 8;

    private Phrases() {}

    /** Such as {@code "rank 3"} or {@code "ranks 0, 1, 4"}. */
    public static String ranks(Collection<Integer> ranks) {
        String listed = ranks.stream().limit(MAX_RANKS).map(String::valueOf).collect(Collectors.joining(", "));
        return (ranks.size() == 1 ? "rank " : "ranks ")
                + listed
                + (ranks.size() > MAX_RANKS ? " and " + (ranks.size() - MAX_RANKS) + " more" : "");
    }

    /** The first few different lines, each with how often it occurs. */
    public static List<String> abridge(Stream<String> lines) {
        return abridge(lines, 0);
    }

    public static List<String> abridge(Stream<String> lines, long unlisted) {
        Map<String, Long> counts =
                lines.collect(Collectors.groupingBy(line -> line, LinkedHashMap::new, Collectors.counting()));
        Stream<String> first = counts.entrySet().stream()
                .limit(MAX_LINES)
                .map(line -> line.getKey() + (line.getValue() > 1 ? " (" + line.getValue() + " times)" : ""));
        long rest = unlisted
                + counts.values().stream()
                        .skip(MAX_LINES)
                        .mapToLong(count -> count)
                        .sum();
        return Stream.concat(first, rest == 0 ? Stream.empty() : Stream.of("and " + rest + " more"))
                .toList();
    }
}
