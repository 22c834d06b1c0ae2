package io.tutti.internal.transport;

/** What an {@link AeronLink} needs of its driver for one peer. */
interface Destination {

    /** For a publication that opens now. */
    int termLength();

    /** What Aeron is told is the MTU. */
    int mtu(int termLength);

    /** The longest Aeron frame that should go now, header included, if the MTU allows it. */
    default int maxFragmentLength() {
        return Integer.MAX_VALUE;
    }

    /** See {@link Link#batchLength}. */
    default int batchLength() {
        return Link.DEFAULT_BATCH_LENGTH;
    }

    default void onOpened(int session) {}

    /** Is called just before the publication's first frame. */
    default void onConnected() {}

    void onPublished();

    /** Tells the peer that the publication ends at a position. Returns false if some of it could not be sent. */
    default boolean endStream(long position) {
        return true;
    }

    /** Gives back what the peer's own publication holds here. */
    default void onPeerGone() {}

    /** See {@link Link#awaitsAnswer}. */
    default boolean awaitsAnswer() {
        return false;
    }

    /** See {@link Link#diagnosis}. */
    default String diagnosis() {
        return "";
    }

    default long retransmits() {
        return 0;
    }
}
