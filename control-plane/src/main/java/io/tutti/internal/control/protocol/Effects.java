package io.tutti.internal.control.protocol;

import java.time.Duration;
import java.util.List;
import java.util.Map;

/** All that a {@link ControlNode} does to the world. No method may call the node back before it returns. */
public interface Effects {
    /** Messages to one neighbor arrive in order, unless the connection ends. */
    void send(int neighbor, ControlMessage message);

    /**
     * Opens a connection, which takes messages at once. If it cannot be made, that is a hang-up. Where both sides have
     * opened one, it is a hang-up when both have ended.
     */
    void connect(int rank);

    /** Ends a connection, after what has been sent on it. */
    void disconnect(int neighbor);

    void schedule(Duration delay, Runnable task);

    /** Gives the cards of all ranks, in rank order. */
    void onExchanged(List<String> cards);

    /**
     * Comes once for a rank, or twice if it fails after it has left.
     *
     * @return whether to pass it on. A hub that ends its job for a failure keeps that to itself.
     */
    boolean onDeparture(Departure departure);

    /** The job knows that this rank has left, so a hang-up can no longer be taken for a failure. */
    void onLeaveConfirmed();

    /**
     * No rank is left. A hub gets this with the finalize report of each rank that has left, and the last root of a tree
     * if all have.
     */
    void onAllDeparted(Map<Integer, String> reports);

    /** The node has stopped, because its job or its own rank has failed. */
    void onStopped(String cause);

    /** An addressed message has reached its target. */
    void onDelivered(ControlMessage message);
}
