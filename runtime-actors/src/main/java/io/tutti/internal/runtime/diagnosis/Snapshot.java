package io.tutti.internal.runtime.diagnosis;

import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigRenderOptions;
import com.typesafe.config.ConfigValueFactory;
import java.util.List;
import java.util.stream.Collectors;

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

    public String encode() {
        return ConfigValueFactory.fromIterable(List.of(activity, isStalled, waits, inTransit, lines))
                .render(ConfigRenderOptions.concise());
    }

    /** Reads what {@link #encode} wrote. It comes from a rank that knows the job's secret. */
    @SuppressWarnings("unchecked")
    public static Snapshot decode(String text) {
        List<?> fields = ConfigFactory.parseString("fields=" + text).getAnyRefList("fields");
        return new Snapshot(
                ((Number) fields.get(0)).longValue(),
                (Boolean) fields.get(1),
                (List<List<List<Integer>>>) fields.get(2),
                (List<Integer>) fields.get(3),
                (List<String>) fields.get(4));
    }
}
