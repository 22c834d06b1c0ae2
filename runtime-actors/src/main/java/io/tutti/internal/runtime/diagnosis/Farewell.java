package io.tutti.internal.runtime.diagnosis;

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
public record Farewell(List<String> leftovers, Map<Integer, Long> received, List<Sent> sent) {

    /** How many messages went to a rank, and the tag and communicator of the last, in words. */
    public record Sent(int to, long messages, String last) {}

    /** The warnings that the farewells of a job add up to, by rank. */
    public static List<String> warnings(SortedMap<Integer, Farewell> farewells) {
        SortedMap<Integer, List<String>> lines = new TreeMap<>();
        farewells.forEach((rank, farewell) -> lines.put(rank, new ArrayList<>(farewell.leftovers)));
        farewells.forEach((rank, farewell) -> farewell.sent.forEach(sent -> {
            Farewell receiver = farewells.get(sent.to);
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

    /** One line for each item. Every job ends with this, so it does without a parser that would have to load. */
    public String encode() {
        StringJoiner text = new StringJoiner("\n");
        leftovers.forEach(line -> text.add("left 0 0 " + line));
        received.forEach((rank, messages) -> text.add("received " + rank + " " + messages + " "));
        sent.forEach(each -> text.add("sent " + each.to + " " + each.messages + " " + each.last));
        return text.toString();
    }

    public static Farewell decode(String text) {
        Farewell farewell = new Farewell(new ArrayList<>(), new HashMap<>(), new ArrayList<>());
        for (String line : text.lines().toList()) {
            String[] words = line.split(" ", 4);
            int rank = Integer.parseInt(words[1]);
            long messages = Long.parseLong(words[2]);
            switch (words[0]) {
                case "received" -> farewell.received.put(rank, messages);
                case "sent" -> farewell.sent.add(new Sent(rank, messages, words[3]));
                default -> farewell.leftovers.add(words[3]);
            }
        }
        return farewell;
    }
}
