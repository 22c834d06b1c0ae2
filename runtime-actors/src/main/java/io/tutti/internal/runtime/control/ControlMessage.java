package io.tutti.internal.runtime.control;

/** One message between a rank and the launcher. Its kind says what the number and the text mean. */
public record ControlMessage(Kind kind, int number, String text) {

    /** Ordinals go on the wire: a change here needs a new version in {@link ControlChannel}. */
    public enum Kind {
        /** Opens every connection, with the sender's rank and the job's secret. */
        HELLO,
        /** Asks to join the job. The answer is {@link #WELCOME} or {@link #FAILED}. */
        JOIN,
        /** The rank's placement. */
        WELCOME,
        /** A rank's card. Once all have sent one, each gets all of them, in rank order. */
        CARD,
        /** A call is about to fail because the numbered rank is gone. */
        BLAME,
        /** Ends the job, with an exit code and a reason. */
        ABORT,
        /** The numbered rank has closed in good order. */
        LEFT,
        /** The stack trace that ended a rank's main thread. It comes on a connection of its own. */
        THREW,
        /** Why the job cannot go on. */
        FAILED,
        /** The numbered rank has failed: from a rank an accusation, and to a rank the verdict. */
        LOST,
        /** A rank has waited long enough to suspect a deadlock. */
        STALLED,
        /** To a rank, the question what it is doing; from a rank, the answer. The number pairs them. */
        SNAPSHOT,
        /** What a rank leaves undone. */
        FAREWELL,
        /** From {@code tutti status}, on a connection of its own; the answer is one for each rank, and a hang-up. */
        STATUS
    }

    public ControlMessage(Kind kind, int number) {
        this(kind, number, "");
    }
}
