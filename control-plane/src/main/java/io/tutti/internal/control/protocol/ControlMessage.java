package io.tutti.internal.control.protocol;

import java.util.List;

/**
 * One message of the control plane. Its kind says what the number and the texts mean.
 *
 * @param source who has sent a {@linkplain #addressed addressed} message, which may pass other nodes on its way
 * @param target whom it is for
 */
public record ControlMessage(Kind kind, int source, int target, int number, List<String> texts) {
    /** Ordinals go on the wire: a change here needs a new version in {@code MessageCodec}. */
    public enum Kind {
        /** These three open every connection: see {@code ControlSession}. One of the next four follows. */
        HELLO,
        CHALLENGE,
        PROOF,

        /** Asks a hub for a place in a job of this size, in the attempt that the text names. */
        JOIN,
        /** Makes the caller a neighbor in the tree that the text names. */
        ATTACH,
        /** The stack trace that ended a rank's main thread. */
        THREW,
        /** From {@code tutti status}. The answer has a text for each rank. */
        STATUS,

        /** Accepts a caller. A hub that places the ranks gives the placement. */
        WELCOME,
        /** Refuses a caller for good, and says why. */
        REFUSED,
        /** Refuses a caller for now, and says why. */
        RETRY,

        /** Up the tree: the cards of consecutive ranks, from the numbered one on. */
        CARDS,
        /** Down the tree: the cards of all ranks. */
        ALL_CARDS,
        /** Up the tree: departures that the root has yet to decide. */
        CLAIMS,
        /** To every neighbor: departures that are decided. */
        DEPARTURES,
        /** From a root that wants to leave, to the next: the leaves so far, with their finalize reports. */
        HANDOVER,
        /** To every neighbor: why the job cannot go on. */
        JOB_FAILED,

        // The rest are addressed.

        /** To the hub: a call is about to fail because the numbered rank is gone. */
        BLAME,
        /** To the hub: ends the job, with an exit code and a reason. */
        ABORT,
        /** To the root: a wait has lasted long enough to suspect a deadlock. */
        STALLED,
        /** Asks a rank what it is doing. */
        SNAPSHOT,
        /** Asks a rank to stand still until {@link #RESUME}. */
        PAUSE,
        RESUME,
        /** Asks only for an answer, which shows that all earlier messages have been handled. */
        PING,
        /** Answers the question with the same number. */
        ANSWER
    }

    public ControlMessage {
        texts = List.copyOf(texts);
    }

    public static ControlMessage of(Kind kind, int number, List<String> texts) {
        return new ControlMessage(kind, Topology.NONE, Topology.NONE, number, texts);
    }

    public static ControlMessage of(Kind kind, int number, String... texts) {
        return of(kind, number, List.of(texts));
    }

    public static ControlMessage of(Kind kind, String... texts) {
        return of(kind, 0, texts);
    }

    public ControlMessage addressed(int from, int to) {
        return new ControlMessage(kind, from, to, number, texts);
    }

    /** The first text, or an empty one. */
    public String text() {
        return texts.isEmpty() ? "" : texts.get(0);
    }
}
