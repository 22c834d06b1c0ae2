package io.tutti.internal.collectives.selection;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import io.tutti.internal.collectives.algorithm.Nodes;
import io.tutti.internal.collectives.schedule.Collective;
import io.tutti.internal.collectives.schedule.RankLayout;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.Comparator;
import java.util.List;

/** Writes measured winners as a rules file. */
public final class RulesWriter {
    private RulesWriter() {}

    /**
     * The fastest choice for a call.
     *
     * @param bytes the size of the vector or of one block
     */
    public record Winner(Collective collective, boolean blocking, long bytes, Choice choice) {}

    /**
     * Returns the text of a file that applies the winners to intracommunicators with this layout's number of ranks and
     * nodes, and leaves other calls to the built-in rules. A winner holds up to the geometric mean of its size and the
     * next one measured. Where rules cannot test sizes, the winner of the largest size holds for all.
     */
    public static String write(RankLayout layout, List<Winner> winners) {
        StringWriter text = new StringWriter();
        try (JsonGenerator json = new JsonFactory().createGenerator(text).useDefaultPrettyPrinter()) {
            json.writeStartObject();
            json.writeNumberField(RulesReader.VERSION_KEY, RulesReader.VERSION);
            for (RuleTree.Kind kind : List.of(RuleTree.Kind.COMPOSITIONS, RuleTree.Kind.ALGORITHMS)) {
                List<String> scope = List.of(
                        kind.label(),
                        "comm_type=intra",
                        "comm_size=" + layout.size(),
                        "comm_nodes=" + new Nodes(layout).count());
                open(json, scope);
                for (CollectiveForm operation : CollectiveForm.ALL) {
                    writeRanges(json, kind, operation, winners);
                }
                close(json, scope.size());
            }
            json.writeEndObject();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text + "\n";
    }

    private static void writeRanges(JsonGenerator json, RuleTree.Kind kind, CollectiveForm operation, List<Winner> all)
            throws IOException {
        List<Winner> winners = all.stream()
                .filter(winner -> operation.equals(new CollectiveForm(winner.collective(), winner.blocking())))
                .filter(winner -> !leaf(kind, winner).isEmpty())
                .sorted(Comparator.comparingLong(Winner::bytes))
                .toList();
        if (winners.isEmpty()) {
            return;
        }
        boolean sized = operation.collective() != Collective.BARRIER
                && !operation.collective().hasPrivateSizes();
        open(json, List.of("collective=" + operation.label()));
        for (int index = 0; index < winners.size(); index++) {
            Winner winner = winners.get(index);
            if (index + 1 == winners.size()) {
                writeLeaf(json, leaf(kind, winner));
            } else if (sized && !leaf(kind, winner).equals(leaf(kind, winners.get(index + 1)))) {
                long limit = (long) Math.sqrt(
                        (double) winner.bytes() * winners.get(index + 1).bytes());
                open(json, List.of("avg_msg_size<=" + limit));
                writeLeaf(json, leaf(kind, winner));
                close(json, 1);
            }
        }
        close(json, 1);
    }

    /** The leaf's key and its parameters; empty if the winner says nothing of this kind. */
    private static List<String> leaf(RuleTree.Kind kind, Winner winner) {
        Choice choice = winner.choice();
        if (kind == RuleTree.Kind.COMPOSITIONS) {
            return List.of("composition=" + (choice.composition().isBlank() ? "flat" : choice.composition()));
        }
        return choice.algorithm().isBlank()
                ? List.of()
                : List.of(("algorithm=" + choice.algorithm().strip()).split("[\\s,]+", -1));
    }

    private static void writeLeaf(JsonGenerator json, List<String> leaf) throws IOException {
        open(json, leaf.subList(0, 1));
        for (String parameter : leaf.subList(1, leaf.size())) {
            open(json, List.of(parameter));
            close(json, 1);
        }
        close(json, 1);
    }

    private static void open(JsonGenerator json, List<String> keys) throws IOException {
        for (String key : keys) {
            json.writeObjectFieldStart(key);
        }
    }

    private static void close(JsonGenerator json, int objects) throws IOException {
        for (int object = 0; object < objects; object++) {
            json.writeEndObject();
        }
    }
}
