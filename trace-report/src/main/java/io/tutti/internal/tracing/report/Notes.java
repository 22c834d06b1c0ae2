package io.tutti.internal.tracing.report;

import static io.tutti.internal.tracing.report.Words.MOST_LISTED;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Words for what a trace lacks. */
final class Notes {
    private final Analysis analysis;
    private final List<String> notes = new ArrayList<>();

    private Notes(Analysis analysis) {
        this.analysis = analysis;
    }

    static List<String> about(Analysis analysis, List<String> unreadable) {
        Notes about = new Notes(analysis);
        about.notes.addAll(new EarlyEnds(analysis).notes());
        about.notes.addAll(unreadable.subList(0, Math.min(MOST_LISTED, unreadable.size())));
        about.count("More files that cannot be read whole", unreadable.size() - MOST_LISTED);
        about.threads();
        Communication communication = analysis.communication;
        about.count("Sends without a recorded receive", communication.messages.sendsWithoutReceive());
        about.count("Receives without a recorded send", communication.messages.receivesWithoutSend());
        about.count("Collective calls without all their partners", communication.incompleteCollectives());
        about.timeline();
        return about.notes;
    }

    private void threads() {
        list(
                "Ranks without events, which may have died",
                IntStream.range(0, analysis.definitions.ranks())
                        .filter(rank -> !analysis.communication.hasHeardFrom(rank))
                        .mapToObj(String::valueOf));
        list(
                "Never left, and so counted to the end of the trace",
                analysis.timelines.stream()
                        .filter(timeline -> timeline.rankEnd == null && !timeline.neverLeft.isEmpty())
                        .map(timeline -> analysis.nameOf(timeline.neverLeft.get(0)) + " on rank " + timeline.rank));
        if (analysis.timelines.stream().anyMatch(timeline -> !timeline.pauses.isEmpty())) {
            notes.add("Measurement was off at times. Unless all ranks skipped the same operations,"
                    + " later ones may be paired wrongly.");
        }
    }

    private void timeline() {
        long to = analysis.excerpt.to(analysis.end);
        if (analysis.excerpt.from > 0 || to < analysis.end) {
            notes.add("The timeline shows %s s to %s s, and the totals the whole run. --from shows another part."
                    .formatted(seconds(analysis.excerpt.from), seconds(to)));
        }
    }

    private void count(String what, long count) {
        if (count > 0) {
            notes.add(what + ": " + count + ".");
        }
    }

    private void list(String what, Stream<String> items) {
        List<String> all = items.toList();
        if (!all.isEmpty()) {
            notes.add(what + ": " + Words.list(all) + ".");
        }
    }

    private static String seconds(long nanos) {
        return String.format(Locale.ROOT, "%.6f", nanos / 1e9);
    }
}
