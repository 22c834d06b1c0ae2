package io.tutti.internal.control;

import io.tutti.internal.control.diagnosis.FinalizeReport;
import io.tutti.internal.control.net.Connection;
import io.tutti.internal.control.net.ControlAddress;
import io.tutti.internal.control.net.ControlChannel;
import io.tutti.internal.control.net.ControlServer;
import io.tutti.internal.control.protocol.ControlMessage;
import io.tutti.internal.control.protocol.ControlMessage.Kind;
import io.tutti.internal.control.protocol.Departure;
import io.tutti.internal.control.protocol.JoinRequest;
import io.tutti.internal.control.protocol.Topology;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A rank's node: a child of a hub, or one of a tree of ranks. Any thread may call it. */
public final class ControlMember extends NodeHost implements AutoCloseable {
    private final boolean hasHub;
    private final String treeName;
    private final Duration deadline;
    private final JobEvents events = new JobEvents();
    private final CompletableFuture<Void> leaveConfirmed = new CompletableFuture<>();
    private final CompletableFuture<String> stopped = new CompletableFuture<>();
    private final Runnable unwatchServer;
    private volatile IntFunction<@Nullable ControlAddress> addresses = rank -> null;
    private volatile Consumer<ControlMessage> requestHandler = request -> {};
    private volatile CompletableFuture<List<String>> exchange = new CompletableFuture<>();

    // On the server's thread.
    private boolean isListening = true;
    private boolean awaitsNews;
    private boolean hasStalled;

    private ControlMember(
            ControlServer server,
            int rank,
            Topology topology,
            String treeName,
            Duration deadline,
            @Nullable Duration joinDeadline) {
        super(server, rank, topology, deadline, joinDeadline);
        this.treeName = treeName;
        this.deadline = deadline;
        hasHub = topology instanceof Topology.Star;
        unwatchServer = server.onEnd(this::onJobFailed);
    }

    /** Goes on with a connection on which a hub has welcomed this rank. */
    static ControlMember ofHub(ControlServer server, ControlChannel toHub, int rank, int size, Duration deadline) {
        ControlMember member = new ControlMember(server, rank, new Topology.Star(size), "", deadline, null);
        server.execute(() -> member.attach(server.adopt(toHub), Topology.HUB));
        return member;
    }

    /**
     * A node of a tree, which does nothing until {@link #start}.
     *
     * @param name tells the tree from others that the same server hosts
     */
    public static ControlMember ofTree(ControlServer server, String name, JoinRequest place, Duration deadline) {
        return new ControlMember(
                server, place.rank(), new Topology.Tree(place.size()), name, deadline, place.deadline());
    }

    /** Connects to the neighbors whose addresses are known. It may be called again with more of them. */
    public void start(IntFunction<@Nullable ControlAddress> known) {
        addresses = known;
        server.execute(node::start);
    }

    /** Takes a caller that asks to be a neighbor. Only on the server's thread. */
    public void attach(Connection caller, int neighbor) {
        if (isListening && neighbor < size) {
            add(neighbor, caller);
            node.onConnected(neighbor);
        } else {
            caller.close();
        }
    }

    /** Gives every rank the card of every rank, in rank order. All ranks call it, and none returns before all have. */
    public List<String> allgather(String card, Duration timeout) throws IOException {
        CompletableFuture<List<String>> cards = new CompletableFuture<>();
        exchange = cards;
        server.execute(() -> node.contribute(card));
        try {
            CompletableFuture.anyOf(cards, stopped).get(TimeUnit.NANOSECONDS.convert(timeout), TimeUnit.NANOSECONDS);
        } catch (ExecutionException | TimeoutException e) {
            throw new IOException("the other ranks did not answer " + JoinRequest.within(timeout), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("the thread was interrupted");
        }
        if (!cards.isDone()) {
            throw new IOException(stopped.join());
        }
        return cards.join();
    }

    /** Passes on what becomes of the other ranks, starting with what has happened already. */
    public void listen(JobListener listener) {
        events.listen(listener);
    }

    /** Reports that a rank has failed. The verdict reaches everyone, the accused too. */
    public void accuse(int rank, String cause) {
        server.execute(() -> node.accuse(rank, cause));
    }

    /**
     * Tells the job that this rank has closed. The future ends when a hang-up can no longer be taken for a failure.
     *
     * @param wantsNews whether to go on hearing of the other ranks, until {@link #close}
     */
    public CompletableFuture<?> leave(String report, boolean wantsNews) {
        server.execute(() -> {
            awaitsNews = wantsNews;
            node.leave(report);
        });
        return leaveConfirmed;
    }

    /** Tells the root that a wait has lasted long enough to suspect a deadlock. */
    void reportStall() {
        server.execute(() -> {
            hasStalled = true;
            node.route(ControlMessage.of(Kind.STALLED).addressed(self, Topology.HUB));
        });
    }

    void tell(int target, ControlMessage message) {
        server.execute(() -> node.route(message.addressed(self, target)));
    }

    /** The handler runs on the server's thread. */
    void handleRequestsWith(Consumer<ControlMessage> handler) {
        requestHandler = handler;
    }

    Optional<String> standingOf(int rank) {
        return events.standingOf(rank);
    }

    boolean hasHub() {
        return hasHub;
    }

    /** Completes, with the cause, when this rank's job has failed or it has closed. */
    CompletableFuture<String> stopped() {
        return stopped;
    }

    @Override
    boolean canReach(int rank) {
        return isListening && !node.hasDeparted(rank);
    }

    @Override
    void onHangUp(int neighbor) {
        if (neighbor == Topology.HUB) {
            node.failJob("the launcher is gone");
        } else {
            node.onHangUp(neighbor);
        }
    }

    @Override
    void onRequest(ControlMessage message) {
        requestHandler.accept(message);
    }

    @Override
    public void connect(int rank) {
        ControlAddress address = isListening && rank != Topology.HUB ? addresses.apply(rank) : null;
        if (address != null) {
            Connection connection = server.dial(address, self, deadline);
            connection.send(ControlMessage.of(Kind.ATTACH, treeName));
            add(rank, connection);
        }
    }

    @Override
    public void onExchanged(List<String> cards) {
        exchange.complete(cards);
    }

    @Override
    public boolean onDeparture(Departure departure) {
        int rank = departure.rank();
        events.onDeparture(departure);
        if (hasStalled && !hasHub && IntStream.range(0, rank).allMatch(node::hasDeparted)) {
            // That was the root, and the next knows of no stall.
            reportStall();
        }
        return true;
    }

    @Override
    public void onLeaveConfirmed() {
        if (!awaitsNews) {
            stopListening();
        }
        leaveConfirmed.complete(null);
    }

    @Override
    public void onAllDeparted(Map<Integer, String> reports) {
        if (!reports.containsValue(Departure.DISCONNECTED)) {
            FinalizeReport.warningsOfEncoded(reports).forEach(Warnings::log);
        }
    }

    @Override
    public void onStopped(String cause) {
        onJobFailed(cause);
        stopListening();
    }

    private void onJobFailed(String cause) {
        events.onJobFailed(cause);
        stopped.complete(cause);
        leaveConfirmed.complete(null);
    }

    private void stopListening() {
        isListening = false;
        disconnectAll();
    }

    /** Hangs up. Without a confirmed {@link #leave} before it, the job takes this rank for failed. */
    @Override
    public void close() {
        unwatchServer.run();
        events.close();
        onJobFailed("this rank is closed");
        server.execute(this::stopListening);
    }
}
