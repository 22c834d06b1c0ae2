package io.tutti.internal.tracing.report;

import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Lists, ranks and times as the notes write them. */
final class Words {
    static final int MOST_LISTED = 5;

    private Words() {}

    static String list(List<?> items) {
        String rest = items.size() > MOST_LISTED ? " and " + (items.size() - MOST_LISTED) + " more" : "";
        return items.stream().limit(MOST_LISTED).map(String::valueOf).collect(Collectors.joining(", ")) + rest;
    }

    static String ranks(IntStream ranks) {
        List<Integer> all = ranks.distinct().sorted().boxed().toList();
        return (all.size() == 1 ? "rank " : "ranks ") + list(all);
    }

    static String capitalized(String text) {
        return Character.toUpperCase(text.charAt(0)) + text.substring(1);
    }

    static String seconds(long nanos) {
        return String.format(Locale.ROOT, "%.3f s", nanos / 1e9);
    }

    /** One time, or the range of several. */
    static String seconds(LongStream nanos) {
        LongSummaryStatistics all = nanos.summaryStatistics();
        String least = seconds(all.getMin());
        String most = seconds(all.getMax());
        return least.equals(most) ? least : least + " to " + most;
    }
}
