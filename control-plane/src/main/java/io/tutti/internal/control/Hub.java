package io.tutti.internal.control;

import io.tutti.internal.control.diagnosis.FinalizeReport;
import io.tutti.internal.control.net.Connection;
import io.tutti.internal.control.net.ControlServer;
import io.tutti.internal.control.protocol.ControlMessage;
import io.tutti.internal.control.protocol.ControlMessage.Kind;
import io.tutti.internal.control.protocol.Departure;
import io.tutti.internal.control.protocol.Topology;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The root of a job whose ranks all connect to it: in the launcher, in JUnit's JVM, or at a rendezvous. Any thread may
 * call it, unless a method says otherwise.
 */
public final class Hub extends NodeHost implements AutoCloseable {
    /** A hub is the root and never leaves, so it waits for nobody's answer. */
    private static final Duration NO_DEADLINE = Duration.ZERO;

    private static final Duration DELIVERY_PATIENCE = Duration.ofSeconds(1);

    /** What the hub's owner hears and decides, on the server's thread. */
    public interface Owner {
        /** Returns whether the other ranks are to hear of it. */
        boolean onDeparture(Departure departure);

        /** Whether to forget a rank that has hung up, rather than take it for failed. */
        default boolean excusesHangUp(int rank) {
            return false;
        }

        default void onExchanged() {}

        /** A call of the rank is about to fail because the culprit is gone. */
        default void onBlame(int rank, int culprit) {}

        default void onAbort(int rank, int exitCode, String reason) {}

        /** All ranks have gone. The warnings tell of the work that they left undone. */
        default void onAllDeparted(List<String> warnings) {}

        default void onJobFailed(String cause) {}
    }

    private final Owner owner;
    private final Runnable unwatchServer;

    /** @param joinDeadline how long an exchange waits for its last card; null for ever */
    public Hub(ControlServer server, int size, @Nullable Duration joinDeadline, Owner owner) {
        super(server, Topology.HUB, new Topology.Star(size), NO_DEADLINE, joinDeadline);
        this.owner = owner;
        unwatchServer = server.onEnd(owner::onJobFailed);
    }

    /** Takes a rank in, and tells it where it runs unless that is null. Only on the server's thread. */
    public void admit(Connection caller, int rank, @Nullable Placement placement) {
        caller.send(ControlMessage.of(Kind.WELCOME, rank, placement == null ? List.of() : placement.encode()));
        add(rank, caller);
        node.onConnected(rank);
    }

    /** Takes a rank for failed, unless it has left. */
    public void accuse(int rank, String cause) {
        server.execute(() -> node.accuse(rank, cause));
    }

    /** The same, even if it has left. */
    public void declareFailed(int rank, String cause) {
        server.execute(() -> node.declareFailed(rank, cause));
    }

    /** Waits briefly until the ranks have heard all that came before. Not on the server's thread. */
    public void awaitDelivery() {
        IntStream.range(0, size)
                .mapToObj(rank -> ask(Kind.PING, rank, DELIVERY_PATIENCE))
                .toList()
                .forEach(CompletableFuture::join);
    }

    /** Keeps a rank from making or answering any call, and returns what lets it go on. Not on the server's thread. */
    public Runnable pause(int rank, Duration patience) {
        ask(Kind.PAUSE, rank, patience).join();
        return () ->
                server.execute(() -> send(rank, ControlMessage.of(Kind.RESUME).addressed(self, rank)));
    }

    @Override
    boolean canReach(int rank) {
        return isConnected(rank);
    }

    @Override
    void onHangUp(int rank) {
        if (owner.excusesHangUp(rank)) {
            node.withdraw(rank);
        } else {
            node.onHangUp(rank);
        }
    }

    @Override
    void onRequest(ControlMessage message) {
        int rank = Objects.checkIndex(message.source(), size);
        switch (message.kind()) {
            case BLAME -> owner.onBlame(rank, message.number());
            case ABORT -> owner.onAbort(rank, message.number(), message.text());
            default -> throw new IllegalArgumentException(message.kind() + " is not for a hub");
        }
    }

    @Override
    public void connect(int rank) {
        throw new IllegalStateException("a hub calls nobody");
    }

    @Override
    public void onExchanged(List<String> cards) {
        owner.onExchanged();
    }

    @Override
    public boolean onDeparture(Departure departure) {
        return owner.onDeparture(departure);
    }

    @Override
    public void onLeaveConfirmed() {}

    @Override
    public void onAllDeparted(Map<Integer, String> reports) {
        owner.onAllDeparted(FinalizeReport.warningsOfEncoded(reports));
    }

    @Override
    public void onStopped(String cause) {
        owner.onJobFailed(cause);
    }

    /** Hangs up on all ranks. */
    @Override
    public void close() {
        unwatchServer.run();
        server.execute(this::disconnectAll);
    }
}
