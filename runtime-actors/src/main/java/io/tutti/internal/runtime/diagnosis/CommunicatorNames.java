package io.tutti.internal.runtime.diagnosis;

import io.tutti.internal.runtime.messaging.Members;
import io.tutti.internal.runtime.messaging.UnexpectedMessage;
import io.tutti.internal.runtime.progress.WaitDependency;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The user's communicators, by context, so that messages can be described in the user's terms. */
public final class CommunicatorNames {
    /** A communicator's other contexts, such as that of its collectives, differ from its own in these bits. */
    private static final long KIND_BITS = 3;

    private static final long COLLECTIVE_KIND = 1;

    private record Label(String name, Members addressees) {}

    private final Map<Long, Label> labels = new ConcurrentHashMap<>();

    public void put(long context, String name, Members addressees) {
        labels.put(context, new Label(name.replaceAll("\\p{Cntrl}", " "), addressees));
    }

    void remove(long context) {
        labels.remove(context);
    }

    /** Whether the user's own messages travel in this context. */
    boolean isUsers(long context) {
        return labels.containsKey(context);
    }

    /** Whether it is the context of a communicator's collectives. */
    boolean isCollective(long context) {
        return isOfCollectives(context) && isKnown(context);
    }

    static long collectivesOf(long context) {
        return context | COLLECTIVE_KIND;
    }

    static boolean isOfCollectives(long context) {
        return (context & KIND_BITS) == COLLECTIVE_KIND;
    }

    boolean isKnown(long context) {
        return isUsers(context & ~KIND_BITS);
    }

    /** Such as {@code " on world"}; nothing for a context that is no communicator's. */
    String on(long context) {
        Label label = labels.get(context & ~KIND_BITS);
        return label == null ? "" : " on " + label.name;
    }

    /** Ranks go by their numbers in the job, which are the same on every line. */
    String rank(long context, int peer) {
        Label label = labels.get(context & ~KIND_BITS);
        int there = label == null || peer == WaitDependency.ANY ? peer : label.addressees.rankOf(peer);
        return peer == WaitDependency.ANY
                ? "any rank"
                : "rank " + peer + (there == peer || there == Members.ABSENT ? "" : " (" + there + " there)");
    }

    /** The tag of a collective's message would mean nothing to the user. */
    String envelope(long context, int tag) {
        if (isCollective(context)) {
            return "in a collective" + on(context);
        }
        return (tag == WaitDependency.ANY ? "with any tag" : "with tag " + tag) + on(context);
    }

    /** Such as {@code "a receive from rank 1 with tag 5 on world"}. */
    String describe(WaitDependency message) {
        return (message.action().equals(WaitDependency.SEND) ? "a send to " : "a receive from ")
                + rank(message.context(), message.peer()) + " " + envelope(message.context(), message.tag());
    }

    String describe(UnexpectedMessage message) {
        return message.length() + " bytes from " + rank(message.context(), message.peer()) + " "
                + envelope(message.context(), message.tag());
    }
}
