package io.tutti.internal.control.protocol;

import io.tutti.internal.control.protocol.ControlMessage.Kind;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;

/**
 * The end of a rank's part in its job. Until the root has decided it, it is only a <i>claim</i>. A failure that is
 * decided is a <i>verdict</i>.
 *
 * @param reporter who has claimed it: a rank, or the hub
 * @param detail the cause of a failure, or else the rank's finalize report, which only the root keeps
 */
public record Departure(int rank, int reporter, boolean isFailure, String detail) {
    /** Stands for the report of a rank that leaves a tree of several jobs, and goes on in its own. */
    public static final String DISCONNECTED = "disconnected";

    public static Departure left(int rank, String report) {
        return new Departure(rank, rank, false, report);
    }

    public static Departure failed(int rank, int reporter, String cause) {
        return new Departure(rank, reporter, true, cause);
    }

    public boolean isDisconnection() {
        return !isFailure && detail.equals(DISCONNECTED);
    }

    /** What all nodes hear of it. */
    Departure withoutReport() {
        return isFailure || isDisconnection() ? this : left(rank, "");
    }

    /** Such as {@code "rank 2 is lost: its process has ended"}. */
    public String describe() {
        return "rank " + rank + (isFailure ? " is lost: " + detail : " has closed");
    }

    static ControlMessage encode(Kind kind, Collection<Departure> departures) {
        List<String> texts = new ArrayList<>();
        for (Departure each : departures) {
            texts.add(each.rank + " " + each.reporter + " " + each.isFailure + " " + each.detail);
        }
        return ControlMessage.of(kind, 0, texts);
    }

    /** Throws an unchecked exception if the message is malformed. */
    static List<Departure> decode(ControlMessage message, int jobSize) {
        List<Departure> departures = new ArrayList<>();
        for (String text : message.texts()) {
            String[] words = text.split(" ", 4);
            int rank = Objects.checkIndex(Integer.parseInt(words[0]), jobSize);
            departures.add(new Departure(rank, Integer.parseInt(words[1]), Boolean.parseBoolean(words[2]), words[3]));
        }
        return departures;
    }
}
