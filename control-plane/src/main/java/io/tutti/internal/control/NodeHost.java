package io.tutti.internal.control;

import io.tutti.internal.control.net.Connection;
import io.tutti.internal.control.net.ControlServer;
import io.tutti.internal.control.protocol.ControlMessage;
import io.tutti.internal.control.protocol.ControlMessage.Kind;
import io.tutti.internal.control.protocol.ControlNode;
import io.tutti.internal.control.protocol.Effects;
import io.tutti.internal.control.protocol.Topology;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Runs a {@link ControlNode} on the thread and the connections of a {@link ControlServer}. */
abstract class NodeHost implements Effects {
    private static final Duration LAST_WORDS = Duration.ofSeconds(2);

    private record Question(int rank, CompletableFuture<List<String>> answer) {}

    final ControlServer server;
    final ControlNode node;
    final int self;
    final int size;

    /** Two neighbors may call each other at once. Both connections are then read, and the first is written. */
    private final Map<Integer, List<Connection>> connections = new HashMap<>();

    private final Map<Integer, Question> questions = new ConcurrentHashMap<>();
    private final AtomicInteger asked = new AtomicInteger();
    private volatile IntConsumer stallListener = rank -> {};

    NodeHost(ControlServer server, int self, Topology topology, Duration deadline, @Nullable Duration joinDeadline) {
        this.server = server;
        this.self = self;
        size = topology.size();
        node = new ControlNode(self, topology, deadline, joinDeadline, this);
    }

    /** Has the listener told, while this node is the root, of each rank that suspects a deadlock. */
    public void onStall(IntConsumer listener) {
        stallListener = listener;
    }

    /** Asks a rank. The answer is empty if the rank is out of reach, or stays silent for so long. */
    @SuppressWarnings("FutureReturnValueIgnored") // clean-ups that cannot fail
    public CompletableFuture<List<String>> ask(Kind kind, int rank, Duration patience) {
        int number = asked.incrementAndGet();
        CompletableFuture<List<String>> answer = new CompletableFuture<>();
        questions.put(number, new Question(rank, answer));
        server.execute(() -> {
            if (canReach(rank)) {
                node.route(ControlMessage.of(kind, number).addressed(self, rank));
                server.schedule(patience, () -> answer.complete(List.of()));
            } else {
                answer.complete(List.of());
            }
        });
        // A server that ends drops its tasks and timers.
        Runnable unwatch = server.onEnd(cause -> answer.complete(List.of()));
        answer.thenRun(() -> {
            questions.remove(number);
            unwatch.run();
        });
        return answer;
    }

    /** Stops every rank of the job, with this cause. */
    public void failJob(String cause) {
        server.execute(() -> node.failJob(cause));
    }

    abstract boolean canReach(int rank);

    abstract void onHangUp(int neighbor);

    /** Takes the addressed messages that are particular to a hub or to a rank. */
    abstract void onRequest(ControlMessage message);

    boolean isConnected(int neighbor) {
        return connections.containsKey(neighbor);
    }

    void add(int neighbor, Connection connection) {
        connections.computeIfAbsent(neighbor, first -> new ArrayList<>()).add(connection);
        connection.setReceiver(new Connection.Receiver() {
            @Override
            public void onMessage(ControlMessage message) {
                node.onMessage(neighbor, message);
            }

            @Override
            public void onHangUp() {
                List<Connection> all = Objects.requireNonNull(connections.get(neighbor));
                Runnable conclude = () -> {
                    if (connections.remove(neighbor, all)) {
                        end(neighbor, all);
                        NodeHost.this.onHangUp(neighbor);
                    }
                };
                // The neighbor's last words may still be unread on the other connection.
                if (all.stream().anyMatch(Connection::isOpen)) {
                    server.schedule(LAST_WORDS, conclude);
                } else {
                    conclude.run();
                }
            }
        });
    }

    void disconnectAll() {
        List.copyOf(connections.keySet()).forEach(this::disconnect);
    }

    @Override
    public void send(int neighbor, ControlMessage message) {
        List<Connection> open = connections.get(neighbor);
        if (open != null) {
            open.get(0).send(message);
        }
    }

    @Override
    public void disconnect(int neighbor) {
        end(neighbor, Objects.requireNonNullElse(connections.remove(neighbor), List.of()));
    }

    private void end(int neighbor, List<Connection> all) {
        all.forEach(Connection::close);
        for (Question question : questions.values()) {
            if (question.rank == neighbor) {
                question.answer.complete(List.of());
            }
        }
    }

    @Override
    public void schedule(Duration delay, Runnable task) {
        server.schedule(delay, task);
    }

    @Override
    public void onDelivered(ControlMessage message) {
        if (message.kind() == Kind.STALLED) {
            stallListener.accept(Objects.checkIndex(message.source(), size));
        } else if (message.kind() == Kind.ANSWER) {
            Question question = questions.get(message.number());
            if (question != null) {
                question.answer.complete(message.texts());
            }
        } else {
            onRequest(message);
        }
    }
}
