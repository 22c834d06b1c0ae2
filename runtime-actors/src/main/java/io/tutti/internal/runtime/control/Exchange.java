package io.tutti.internal.runtime.control;

import java.io.IOException;
import java.util.List;

/** The one service that ranks need from outside in order to find each other. */
public interface Exchange extends AutoCloseable {

    int rank();

    /** Gives every rank the card of every rank, in rank order. Only ranks of the job may see the cards. */
    List<String> allgather(String card) throws IOException;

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
