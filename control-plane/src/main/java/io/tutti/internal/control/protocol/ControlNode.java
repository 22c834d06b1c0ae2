package io.tutti.internal.control.protocol;

import io.tutti.internal.control.protocol.ControlMessage.Kind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The state machine of one participant in a job: a rank, or the hub. It is pure: events come in as calls, and all else
 * goes out through its {@link Effects}. One thread uses it.
 *
 * <p><b>Exchange.</b> Cards are gathered up the {@link Topology}, and all of them are sent down: two messages for each
 * edge.
 *
 * <p><b>Leave and verdict.</b> A claim that a rank has left or failed goes up to the root. The root decides claims in
 * the order of their coming, and its decisions spread along the edges. A rank that leaves stays until it hears its own
 * departure, so that its hang-up is never taken for a death. A root that wants to leave hands over to
 * the next, which decides that claim first.
 *
 * <p><b>Repair.</b> A node whose neighbors are gone or accused connects to those that take their places, and the two
 * swap what they know. Its open claims go to its new parent.
 */
public final class ControlNode {
    public static final String HUNG_UP = "its process has ended";

    /** A verdict must come well before the accuser concludes that it is cut off, which takes half a deadline. */
    private static final int VERDICTS_PER_DEADLINE = 4;

    private final int self;
    private final Topology topology;
    private final Duration deadline;
    private final Effects effects;
    private final Set<Integer> neighbors = new LinkedHashSet<>();
    private final Departures departures = new Departures();
    private final Set<Integer> withheld = new HashSet<>();
    private final CardExchange exchange;

    /** The leaves that this node has decided or inherited as the root, with their reports. */
    private final Map<Integer, Departure> reports = new HashMap<>();

    private int parent;
    private boolean isLeaving;
    private boolean hasResigned;
    private @Nullable String stopCause;

    /**
     * @param deadline how long another node may be silent
     * @param joinDeadline how long an exchange waits for its last card; null for ever
     */
    public ControlNode(
            int self, Topology topology, Duration deadline, @Nullable Duration joinDeadline, Effects effects) {
        this.self = self;
        this.topology = topology;
        this.deadline = deadline;
        this.effects = effects;
        exchange = new CardExchange(self, topology, joinDeadline, effects, this::failJob);
        parent = topology.parent(self, new BitSet());
    }

    /** Connects to the neighbors that have not called. */
    public void start() {
        settle();
    }

    /** Adds this rank's card to the next exchange. */
    public void contribute(String card) {
        if (!isStopped()) {
            exchange.collect(self, List.of(card));
            settle();
        }
    }

    public void leave(String report) {
        isLeaving = true;
        claim(Departure.left(self, report));
        effects.schedule(deadline, () -> {
            if (isLeaving && !isStopped()) {
                decide(claim -> claim.rank() == self);
                settle();
            }
        });
    }

    /** Reports that a rank has failed. Of two ranks that accuse each other, the first to be heard survives. */
    public void accuse(int rank, String cause) {
        Departure claim = Departure.failed(rank, self, cause);
        claim(claim);
        if (topology instanceof Topology.Tree && !departures.isMoot(claim)) {
            // The ranks above may have fallen silent together with the accused, as those of one host do.
            effects.schedule(deadline.dividedBy(VERDICTS_PER_DEADLINE), () -> {
                if (!isStopped()) {
                    decide(open -> open.rank() == rank && open.reporter() == self);
                    settle();
                }
            });
        }
    }

    /** The hub's own verdict, which also holds for a rank that has left. */
    public void declareFailed(int rank, String cause) {
        if (!isStopped()) {
            learn(List.of(Departure.failed(rank, self, cause)), self);
            settle();
        }
    }

    /** Stops every node of the job. */
    public void failJob(String cause) {
        if (!isStopped()) {
            neighbors.forEach(neighbor -> effects.send(neighbor, ControlMessage.of(Kind.JOB_FAILED, cause)));
            stop(cause);
        }
    }

    /** Sends an addressed message on its way. It is lost if the tree changes under it. */
    public void route(ControlMessage message) {
        route(message, self);
    }

    public boolean hasDeparted(int rank) {
        return departures.has(rank);
    }

    /** A connection is open, whichever side has made it. Of the nodes that have stopped, only a hub takes one. */
    public void onConnected(int neighbor) {
        if (stopCause != null) {
            effects.send(neighbor, ControlMessage.of(Kind.JOB_FAILED, stopCause));
            return;
        }
        neighbors.add(neighbor);
        send(
                neighbor,
                Kind.DEPARTURES,
                departures.all().stream()
                        .filter(each -> !withheld.contains(each.rank()))
                        .toList());
        if (departures.hasFailed(neighbor)) {
            disconnect(neighbor);
        }
    }

    public void onHangUp(int neighbor) {
        if (neighbors.remove(neighbor) && !isStopped()) {
            accuse(neighbor, HUNG_UP);
        }
    }

    /** Forgets a rank that has hung up before the job began, so that it can come again. */
    public void withdraw(int rank) {
        neighbors.remove(rank);
        exchange.withdraw(rank);
    }

    /** Throws an unchecked exception if the message is malformed. */
    public void onMessage(int neighbor, ControlMessage message) {
        if (isStopped() || departures.hasFailed(neighbor)) {
            return;
        }
        switch (message.kind()) {
            case CARDS -> exchange.collect(message.number(), message.texts());
            case ALL_CARDS -> exchange.distribute(message.texts());
            case CLAIMS -> pass(Departure.decode(message, topology.size()));
            case DEPARTURES -> learn(Departure.decode(message, topology.size()), neighbor);
            case HANDOVER -> takeOver(neighbor, Departure.decode(message, topology.size()));
            case JOB_FAILED -> failJob(message.text());
            default -> {
                route(message, neighbor);
                return;
            }
        }
        settle();
    }

    private void claim(Departure claim) {
        if (!isStopped()) {
            pass(List.of(claim));
            settle();
        }
    }

    /** Keeps claims until they are decided, and passes them to the parent unless they change who that is. */
    private void pass(List<Departure> claims) {
        List<Departure> news = new ArrayList<>(claims);
        news.removeIf(claim -> !departures.addClaim(claim));
        if (parent != Topology.NONE && parent == topology.parent(self, avoided())) {
            send(parent, Kind.CLAIMS, news);
        }
    }

    private void takeOver(int lastRoot, List<Departure> itsReports) {
        itsReports.forEach(leave -> reports.put(leave.rank(), leave));
        decide(claim -> claim.rank() == lastRoot);
    }

    private void decide(Predicate<Departure> which) {
        List<Departure> news = new ArrayList<>();
        for (Departure claim : departures.openClaims()) {
            if (which.test(claim) && !departures.isMoot(claim)) {
                Departure decision = claim.withoutReport();
                departures.add(decision);
                news.add(decision);
                if (!claim.isFailure()) {
                    reports.put(claim.rank(), claim);
                }
            }
        }
        announce(news, self);
    }

    private void learn(List<Departure> decided, int source) {
        List<Departure> news = new ArrayList<>(decided);
        news.removeIf(departure -> !departures.add(departure));
        announce(news, source);
    }

    private void announce(List<Departure> news, int source) {
        List<Departure> told = new ArrayList<>();
        for (Departure departure : news) {
            if (departure.rank() == self || effects.onDeparture(departure)) {
                told.add(departure);
            } else {
                withheld.add(departure.rank());
            }
        }
        if (!told.isEmpty()) {
            ControlMessage message = Departure.encode(Kind.DEPARTURES, told);
            neighbors.stream().filter(each -> each != source).forEach(each -> effects.send(each, message));
            told.stream().filter(Departure::isFailure).forEach(failure -> disconnect(failure.rank()));
        }
    }

    /** Draws the conclusions from whatever has changed. */
    private void settle() {
        if (isStopped()) {
            return;
        }
        if (isLeaving && !hasResigned && topology.parent(self, avoided()) == Topology.NONE) {
            // No verdicts: its own leave may be decided already, and then those above have hung up in good order.
            decide(claim -> !claim.isFailure() && claim.rank() != self);
            hasResigned = true;
        }
        if (topology.parent(self, avoided()) == Topology.NONE) {
            decide(claim -> true);
        } else if (exchange.isUnderWay() && topology instanceof Topology.Tree) {
            // The tree is not repaired now, since its ranks may not know each other's addresses yet.
            decide(Departure::isFailure);
        }
        Departure failure = departures.hasFailed(self) ? departures.of(self) : departures.firstFailure();
        if (failure != null && (failure.rank() == self || exchange.isUnderWay())) {
            if (self == Topology.HUB) {
                failJob(failure.describe());
            } else {
                stop(failure.describe());
            }
            return;
        }
        repair();
        int accountedFor = self == Topology.HUB ? departures.all().size() : reports.size();
        if (accountedFor == topology.size() && !reports.isEmpty()) {
            effects.onAllDeparted(
                    reports.values().stream().collect(Collectors.toMap(Departure::rank, Departure::detail)));
            reports.clear();
        }
        if (isLeaving && departures.has(self)) {
            isLeaving = false;
            effects.onLeaveConfirmed();
        }
    }

    private void repair() {
        BitSet avoided = avoided();
        int next = topology.parent(self, avoided);
        if (next != Topology.NONE) {
            connect(next);
            if (next != parent) {
                send(next, Kind.CLAIMS, departures.openClaims());
                if (hasResigned && isLeaving) {
                    effects.send(next, Departure.encode(Kind.HANDOVER, reports.values()));
                }
            }
        }
        parent = next;
        topology.childrenToCall(self, avoided).forEach(this::connect);
    }

    /** The ranks that this node's part of the tree must do without. */
    private BitSet avoided() {
        BitSet avoided = departures.avoidedBy(self);
        if (hasResigned) {
            avoided.set(self);
        }
        return avoided;
    }

    private void route(ControlMessage message, int source) {
        int target = message.target();
        if (target < Topology.HUB || target >= topology.size()) {
            throw new IllegalArgumentException(message.kind() + " is not for any rank of the job");
        }
        int hop = target == self ? Topology.NONE : topology.nextHop(self, target, avoided());
        if (target == self || (target == Topology.HUB && hop == Topology.NONE)) {
            effects.onDelivered(message);
        } else if (hop != source && neighbors.contains(hop)) {
            effects.send(hop, message);
        }
    }

    private void connect(int neighbor) {
        if (!neighbors.contains(neighbor)) {
            effects.connect(neighbor);
            onConnected(neighbor);
        }
    }

    private void disconnect(int neighbor) {
        if (neighbors.remove(neighbor)) {
            effects.disconnect(neighbor);
        }
    }

    private void send(int neighbor, Kind kind, List<Departure> content) {
        if (!content.isEmpty()) {
            effects.send(neighbor, Departure.encode(kind, content));
        }
    }

    private boolean isStopped() {
        return stopCause != null;
    }

    private void stop(String cause) {
        stopCause = cause;
        effects.onStopped(cause);
    }
}
