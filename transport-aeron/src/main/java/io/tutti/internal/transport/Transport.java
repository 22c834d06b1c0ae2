package io.tutti.internal.transport;

/** One rank's ends of all its links of one kind. */
interface Transport extends AutoCloseable {

    /** What a peer needs in order to reach this rank: one word. */
    String card();

    Link connect(int peer, String card);

    /** Hands over up to about {@code limit} frames for each peer; returns 0 only if nothing moved. */
    int poll(int limit);

    /** Puts committed frames on their way. */
    default void flush() {}

    @Override
    void close();
}
