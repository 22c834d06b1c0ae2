package io.tutti.internal.runtime.messaging;

import io.tutti.internal.runtime.progress.WaitDependency;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A look at the messages of a rank that are not finished. It takes time and needs the progress lock. */
public final class OutstandingMessages {
    private final Messaging messaging;

    public OutstandingMessages(Messaging messaging) {
        this.messaging = messaging;
    }

    /** The receives that have no message, and the sends that have no receive and that a close would fail. */
    public List<WaitDependency> transfers() {
        return WaitDependency.ofAll(
                Stream.concat(messaging.posted.all().stream(), sends().filter(send -> !send.isDetached)));
    }

    /** The sends that have not ended. */
    public Stream<Send> sends() {
        return messaging.peers().flatMap(peer -> peer.sends().stream());
    }

    /** The messages that have no receive, but for those that can have none. */
    public List<UnexpectedMessage> unexpected() {
        return messaging.unexpected.all().stream()
                .filter(arrival -> !arrival.isAbandoned && !messaging.faults().isRevoked(arrival.context))
                .toList();
    }

    /** The peers to which frames may be on their way. Asking sends for receipts, so a later answer is better. */
    public IntStream peersInTransit() {
        return messaging.peers().filter(peer -> !peer.isDrained()).mapToInt(peer -> peer.number);
    }

    /** A count that stands still while nothing arrives but signs of life. */
    public long framesOfWork() {
        return messaging
                .peers()
                .mapToLong(peer -> peer.framesIn - peer.livenessFramesIn)
                .sum();
    }
}
