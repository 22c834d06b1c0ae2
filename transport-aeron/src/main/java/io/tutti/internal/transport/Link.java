package io.tutti.internal.transport;

/** The sending end of an ordered, reliable stream of frames to one peer. */
public interface Link {

    /** What {@link #claim} returns under back-pressure. */
    long FULL = 0;

    /** The longest frame that every link takes, if need be in fragments: 16 KiB and a header. */
    int MAX_FRAME_LENGTH = 16 * 1024 + 64;

    int DEFAULT_BATCH_LENGTH = 8 * 1024;

    /** The frame length at which a long transfer runs fastest. */
    int bulkFrameLength();

    /** How much of a long transfer to write between two polls, so that reading gets its turn too. */
    default int batchLength() {
        return DEFAULT_BATCH_LENGTH;
    }

    /**
     * Reserves room for one frame, which the caller fills and {@linkplain #commit commits} before any other call.
     *
     * @return the frame's address, or {@link #FULL}: then poll before trying again, or two full links deadlock
     */
    long claim(int length);

    /** Sends the claimed frame. It may wait in a batch until the next flush or poll. */
    void commit();

    /** Like {@link #commit}, for a frame that {@link #isDrained} need not wait for. */
    default void commitWithoutReceipt() {
        commit();
    }

    /** Whether every committed frame would reach the peer even if this process ended now. Poll until it holds. */
    boolean isDrained();

    /** Makes {@link #isDrained} hold, for a peer that needs none of the frames so far and may never answer. */
    default void waiveReceipt() {}

    /** Gives back the memory that the link holds at both its ends. The next frame opens it again. */
    default void release() {}

    /** Also gives back what the peer's link to this rank holds here, for a peer that is gone. */
    default void close() {}

    /** Whether the peer has yet to confirm something. Then somebody must watch that it is still there. */
    default boolean awaitsAnswer() {
        return false;
    }

    /** What the link knows of why the peer is silent, or nothing. */
    default String diagnosis() {
        return "";
    }

    /** How many datagrams were sent again because the peer lacked them. */
    default long retransmits() {
        return 0;
    }
}
