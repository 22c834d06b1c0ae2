package io.tutti.internal.control.join;

import io.tutti.internal.control.ControlMember;
import io.tutti.internal.control.protocol.JoinRequest;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** The one service that ranks need from outside in order to find each other. */
public interface Exchange extends AutoCloseable {
    JoinRequest place();

    /**
     * Gives every rank the card of every rank, in rank order. Only ranks of the job may see the cards. The list may
     * fetch a card when it is asked for it, and then throw an {@link java.io.UncheckedIOException}.
     */
    List<String> allgather(String card) throws IOException;

    /** What all ranks knew before they met, if anything. */
    default Optional<String> secret() {
        return Optional.empty();
    }

    /** Says that no more cards will be exchanged, and gives the member from which to hear of the job. */
    default void onDone(ControlMember member) {}

    /** How many malformed messages and strangers it has dropped. */
    default long dropped() {
        return 0;
    }

    /** Says that this rank ends in good order. */
    default void finish() {}

    /** Asks whoever started the job to end it. */
    default void abort(int exitCode) {}

    @Override
    default void close() {}
}
