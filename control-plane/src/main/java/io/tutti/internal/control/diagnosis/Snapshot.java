package io.tutti.internal.control.diagnosis;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What one rank is doing. Ranks are numbered as in the job.
 *
 * @param activity stays the same while no wait ends and nothing arrives
 * @param isStalled whether all its waits have lasted long enough to suspect a deadlock
 * @param waits one for each waiting thread: the sets of ranks that it needs, one of each set. None if the rank may go
 *     on by itself.
 * @param inTransit the ranks to which it may have frames on their way
 * @param lines all that in words; a line that starts with a space belongs to the one before
 */
public record Snapshot(
        long activity,
        boolean isStalled,
        List<List<List<Integer>>> waits,
        List<Integer> inTransit,
        List<String> lines) {

    /** A rank of which nothing is known but these words, such as {@code "has exited"}. */
    public static Snapshot saying(String words) {
        return new Snapshot(0, false, List.of(), List.of(), List.of(words));
    }

    /** The lines, with a name such as {@code "rank 2"} as their subject. */
    public String describe(String subject) {
        return lines.stream()
                .map(line -> line.startsWith(" ") ? "     " + line : "  " + subject + " " + line)
                .collect(Collectors.joining("\n"));
    }

    /** Three texts for the numbers, and then the lines. */
    public List<String> encode() {
        String allWaits = waits.stream()
                .map(wait -> wait.stream().map(helpers -> encode(helpers) + ";").collect(Collectors.joining()) + "|")
                .collect(Collectors.joining());
        return Stream.concat(Stream.of(activity + " " + isStalled, allWaits, encode(inTransit)), lines.stream())
                .toList();
    }

    private static String encode(List<Integer> ranks) {
        return ranks.stream().map(rank -> rank + ",").collect(Collectors.joining());
    }

    /** Reads what {@link #encode} wrote. It comes from a rank that knows the job's secret. */
    public static Snapshot decode(List<String> texts) {
        String[] words = texts.get(0).split(" ", 2);
        return new Snapshot(
                Long.parseLong(words[0]),
                Boolean.parseBoolean(words[1]),
                items(texts.get(1), "\\|", wait -> items(wait, ";", helpers -> items(helpers, ",", Integer::valueOf))),
                items(texts.get(2), ",", Integer::valueOf),
                texts.subList(3, texts.size()));
    }

    /** Every item is followed by the terminator, so that an empty item differs from none. */
    private static <T> List<T> items(String text, String terminator, Function<String, T> parser) {
        String[] parts = text.split(terminator, -1);
        return Stream.of(parts).limit(parts.length - 1L).map(parser).toList();
    }
}
