package io.tutti.internal.control.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * Control nodes on a simulated network. A seed picks which connection delivers next, and each keeps its order. Timers
 * fire only when nothing else can happen.
 */
final class SimulatedJob {
    static final Duration DEADLINE = Duration.ofSeconds(60);

    /** One direction of a connection. A null message is its end. */
    private static final class Pipe {
        final Node from;
        final Node to;
        final List<ControlMessage> messages = new ArrayList<>();
        Pipe reverse;
        boolean isAccepted;
        boolean isShut;
        boolean hasEnded;
        boolean isQueued;

        Pipe(Node from, Node to) {
            this.from = from;
            this.to = to;
        }
    }

    private record Timer(long dueNs, int order, Node owner, Runnable task) {}

    final List<Node> ranks = new ArrayList<>();
    final Node hub;
    long messages;

    private final Random random;
    private final List<Pipe> ready = new ArrayList<>();
    private final Queue<Timer> timers =
            new PriorityQueue<>(Comparator.comparingLong(Timer::dueNs).thenComparingInt(Timer::order));
    private long nowNs;
    private int timersMade;

    SimulatedJob(Topology topology, Random random) {
        this.random = random;
        hub = topology instanceof Topology.Star ? new Node(Topology.HUB, topology) : null;
        IntStream.range(0, topology.size()).forEach(rank -> ranks.add(new Node(rank, topology)));
        for (Node rank : ranks) {
            int parent = topology.parent(rank.number, new BitSet());
            if (parent != Topology.NONE) {
                rank.connect(parent);
                rank.node.onConnected(parent);
            }
        }
    }

    /** Delivers so many messages, or all that can be. No time passes. */
    void deliver(long count) {
        for (long left = count; left > 0 && !ready.isEmpty(); left--) {
            Collections.swap(ready, random.nextInt(ready.size()), ready.size() - 1);
            Pipe pipe = ready.remove(ready.size() - 1);
            pipe.isQueued = false;
            if (!pipe.to.isFrozen) {
                pipe.to.take(pipe);
                queue(pipe);
            }
        }
    }

    /** Goes on until nothing is left to deliver and no timer is set. */
    void run() {
        for (deliver(Long.MAX_VALUE); !timers.isEmpty(); deliver(Long.MAX_VALUE)) {
            Timer timer = timers.remove();
            nowNs = timer.dueNs;
            if (timer.owner.isListening && !timer.owner.isFrozen) {
                timer.task.run();
            }
        }
    }

    private void queue(Pipe pipe) {
        if (!pipe.isQueued && (!pipe.isAccepted || !pipe.messages.isEmpty())) {
            pipe.isQueued = true;
            ready.add(pipe);
        }
    }

    /** A node, with what its host would do and what it has been told. */
    final class Node implements Effects {
        final int number;
        final ControlNode node;
        final Map<Integer, Departure> heard = new HashMap<>();
        final List<ControlMessage> delivered = new ArrayList<>();
        final Map<Integer, String> reports = new HashMap<>();
        List<String> cards;
        String stopCause;
        boolean isConfirmed;
        boolean isListening = true;
        int mostConnections;

        private final Map<Integer, List<Pipe>> outgoing = new HashMap<>();
        private final List<Pipe> incoming = new ArrayList<>();
        private boolean isFrozen;

        Node(int number, Topology topology) {
            this.number = number;
            node = new ControlNode(number, topology, DEADLINE, null, this);
        }

        @Override
        public String toString() {
            return "rank " + number + ", which has heard " + heard.values();
        }

        /** Ends its process. Of what it has sent, any last part may be lost. */
        void kill() {
            outgoing.values()
                    .forEach(pipes -> pipes.forEach(pipe -> {
                        while (!pipe.messages.isEmpty() && random.nextBoolean()) {
                            pipe.messages.remove(pipe.messages.size() - 1);
                        }
                    }));
            hangUp();
        }

        /** Its kernel still takes connections, but it reads nothing. */
        void freeze() {
            isFrozen = true;
        }

        void thaw() {
            isFrozen = false;
            incoming.forEach(SimulatedJob.this::queue);
        }

        private void hangUp() {
            isListening = false;
            List.copyOf(outgoing.keySet()).forEach(this::disconnect);
        }

        private void take(Pipe pipe) {
            int neighbor = pipe.from.number;
            if (!pipe.isAccepted) {
                pipe.isAccepted = true;
                add(pipe.reverse);
                if (isListening) {
                    node.onConnected(neighbor);
                } else {
                    disconnect(neighbor);
                }
                return;
            }
            ControlMessage message = pipe.messages.remove(0);
            if (pipe.reverse.isShut) {
                return;
            }
            if (message != null) {
                node.onMessage(neighbor, message);
                return;
            }
            pipe.hasEnded = true;
            if (outgoing.get(neighbor).stream().allMatch(each -> each.reverse.hasEnded)) {
                disconnect(neighbor);
                node.onHangUp(neighbor);
            }
        }

        private void add(Pipe pipe) {
            outgoing.computeIfAbsent(pipe.to.number, first -> new ArrayList<>()).add(pipe);
            if (isListening) {
                mostConnections = Math.max(
                        mostConnections,
                        outgoing.values().stream().mapToInt(List::size).sum());
            }
        }

        @Override
        public void connect(int rank) {
            if (isListening) {
                Node other = rank == Topology.HUB ? hub : ranks.get(rank);
                Pipe there = new Pipe(this, other);
                Pipe back = new Pipe(other, this);
                there.reverse = back;
                back.reverse = there;
                back.isAccepted = true;
                other.incoming.add(there);
                incoming.add(back);
                add(there);
                queue(there);
            }
        }

        @Override
        public void send(int neighbor, ControlMessage message) {
            if (outgoing.containsKey(neighbor)) {
                Pipe pipe = outgoing.get(neighbor).get(0);
                messages++;
                pipe.messages.add(message);
                queue(pipe);
            }
        }

        @Override
        public void disconnect(int neighbor) {
            for (Pipe pipe : Objects.requireNonNullElse(outgoing.remove(neighbor), List.<Pipe>of())) {
                pipe.isShut = true;
                pipe.messages.add(null);
                queue(pipe);
            }
        }

        @Override
        public void schedule(Duration delay, Runnable task) {
            timers.add(new Timer(nowNs + delay.toNanos(), timersMade++, this, task));
        }

        @Override
        public void onExchanged(List<String> all) {
            cards = all;
        }

        @Override
        public boolean onDeparture(Departure departure) {
            Departure earlier = heard.put(departure.rank(), departure);
            assertThat(earlier == null || (departure.isFailure() && !earlier.isFailure()))
                    .isTrue();
            return true;
        }

        @Override
        public void onLeaveConfirmed() {
            isConfirmed = true;
            hangUp();
        }

        @Override
        public void onAllDeparted(Map<Integer, String> all) {
            reports.putAll(all);
        }

        @Override
        public void onStopped(String cause) {
            stopCause = cause;
            hangUp();
        }

        @Override
        public void onDelivered(ControlMessage message) {
            delivered.add(message);
        }
    }
}
