package io.tutti.internal.control.diagnosis;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;

/**
 * What a rank has left undone, and the counts that show if a message came only after it had closed.
 *
 * @param received how many messages have come from each rank
 * @param sent for the ranks to which its last message was one of the user's or of a collective
 */
public record FinalizeReport(List<String> leftovers, Map<Integer, Long> received, List<Sent> sent) {

    /** How many messages went to a rank, and the tag and communicator of the last, in words. */
    public record Sent(int to, long messages, String last) {}

    /** The warnings that the reports of a job add up to, by rank. */
    public static List<String> warnings(SortedMap<Integer, FinalizeReport> reports) {
        SortedMap<Integer, List<String>> lines = new TreeMap<>();
        reports.forEach((rank, report) -> lines.put(rank, new ArrayList<>(report.leftovers)));
        reports.forEach((rank, report) -> report.sent.forEach(sent -> {
            FinalizeReport receiver = reports.get(sent.to);
            if (receiver != null && receiver.received.getOrDefault(rank, 0L) < sent.messages) {
                Objects.requireNonNull(lines.get(sent.to))
                        .add("not received: a message from rank " + rank + " " + sent.last + ", which came too late");
            }
        }));
        lines.values().removeIf(List::isEmpty);
        return lines.entrySet().stream()
                .map(rank -> "rank " + rank.getKey() + " closed with work unfinished:\n  "
                        + String.join("\n  ", rank.getValue()))
                .toList();
    }

    /** The same for reports as the control plane carries them. */
    public static List<String> warningsOfEncoded(Map<Integer, String> encoded) {
        SortedMap<Integer, FinalizeReport> reports = new TreeMap<>();
        encoded.forEach((rank, text) -> reports.put(rank, decode(text)));
        return warnings(reports);
    }

    /** One line for each item. Every job ends with this, so it does without a parser that would have to load. */
    public String encode() {
        StringJoiner text = new StringJoiner("\n");
        leftovers.forEach(line -> text.add("left 0 0 " + oneLine(line)));
        received.forEach((rank, messages) -> text.add("received " + rank + " " + messages + " "));
        sent.forEach(each -> text.add("sent " + each.to + " " + each.messages + " " + oneLine(each.last)));
        return text.toString();
    }

    /** The name of a communicator may hold anything. */
    private static String oneLine(String text) {
        return text.replace('\n', ' ').replace('\r', ' ');
    }

    public static FinalizeReport decode(String text) {
        FinalizeReport report = new FinalizeReport(new ArrayList<>(), new HashMap<>(), new ArrayList<>());
        for (String line : text.lines().toList()) {
            String[] words = line.split(" ", 4);
            int rank = Integer.parseInt(words[1]);
            long messages = Long.parseLong(words[2]);
            switch (words[0]) {
                case "received" -> report.received.put(rank, messages);
                case "sent" -> report.sent.add(new Sent(rank, messages, words[3]));
                default -> report.leftovers.add(words[3]);
            }
        }
        return report;
    }
}
