package io.tutti.internal.transport;

/** Takes what arrives from peers. */
public interface FrameHandler {

    /** Takes one frame, whose memory is valid only during the call. */
    void onFrame(int peer, long address, int length);

    /** Nothing more will arrive from this peer, or get through to it. */
    void onLinkLost(int peer, String cause);

    /** A link to another host has had no answer since it opened, some seconds ago. It goes on trying. */
    default void onLinkSilent(int peer, String diagnosis) {}
}
