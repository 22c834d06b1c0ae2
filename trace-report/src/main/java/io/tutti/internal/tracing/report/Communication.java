package io.tutti.internal.tracing.report;

import io.tutti.internal.tracing.format.Event;
import io.tutti.internal.tracing.format.Otf2;
import io.tutti.internal.tracing.format.Otf2.CollectiveOp;
import io.tutti.internal.tracing.read.Definitions;
import io.tutti.internal.tracing.read.Definitions.Comm;
import io.tutti.internal.tracing.read.Events;
import io.tutti.internal.tracing.read.Field;
import io.tutti.internal.tracing.report.CollectiveMatcher.Needs;
import io.tutti.internal.tracing.report.CollectiveMatcher.Part;
import io.tutti.internal.tracing.report.MessageMatcher.Envelope;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.agrona.collections.Int2ObjectHashMap;

/** Turns events into messages, collectives and one-sided traffic between ranks of the job. */
final class Communication {
    private static final int NOBODY = -1;
    private static final List<CollectiveOp> OPERATIONS = List.of(CollectiveOp.values());

    final Traffic traffic = new Traffic();
    final MessageMatcher messages;

    private final Definitions definitions;
    private final Waits waits;
    private final List<StartOrder> receives;
    private final List<StartOrder> collectives;
    private final BitSet heardFrom = new BitSet();
    /** By communicator, or by the complement of a window. */
    private final Int2ObjectHashMap<CollectiveMatcher> meetings = new Int2ObjectHashMap<>();

    Communication(Definitions definitions, Waits waits, Excerpt excerpt) {
        this.definitions = definitions;
        this.waits = waits;
        messages = new MessageMatcher(waits, traffic, excerpt, heardFrom::get);
        receives = Stream.generate(StartOrder::new).limit(definitions.ranks()).toList();
        collectives =
                Stream.generate(StartOrder::new).limit(definitions.ranks()).toList();
    }

    /** Says, before the first event, that a rank has events. Nothing waits for the others' half of an operation. */
    void hearFrom(int rank) {
        heardFrom.set(rank);
    }

    boolean hasHeardFrom(int rank) {
        return heardFrom.get(rank);
    }

    void handle(EventTime now, Events event) {
        switch (event.kind()) {
            case MPI_SEND, MPI_ISEND -> send(now, event);
            case MPI_ISEND_COMPLETE -> messages.endSend(now, event.get(Field.REQUEST));
            case MPI_IRECV_REQUEST -> receives.get(now.rank()).start(event.get(Field.REQUEST), now);
            case MPI_RECV, MPI_IRECV -> receive(now, event);
            case MPI_REQUEST_CANCELLED -> {
                messages.cancelSend(now, event.get(Field.REQUEST));
                receives.get(now.rank()).cancel(event.get(Field.REQUEST));
            }
            case NON_BLOCKING_COLLECTIVE_REQUEST -> collectives.get(now.rank()).start(event.get(Field.REQUEST), now);
            case MPI_COLLECTIVE_END, NON_BLOCKING_COLLECTIVE_COMPLETE ->
                collective(now, event, event.getInt(Field.COMM), commOf(event));
            case RMA_COLLECTIVE_END -> {
                // Attaching and detaching memory look like collectives, but are local.
                if (event.get(Field.SYNC_LEVEL) != Otf2.SYNC_NONE) {
                    collective(now, event, ~event.getInt(Field.WINDOW), windowOf(event));
                }
            }
            case RMA_PUT -> access(now, event, event.get(Field.BYTES), true);
            case RMA_GET -> access(now, event, event.get(Field.BYTES), false);
            case RMA_ATOMIC -> access(now, event, event.get(Field.SENT) + event.get(Field.RECEIVED), true);
            case IO_OPERATION_COMPLETE -> now.count(Math.max(0, event.get(Field.BYTES)));
            default -> {
                // The page shows nothing of the others.
            }
        }
    }

    void finish() {
        receives.forEach(StartOrder::finish);
        collectives.forEach(StartOrder::finish);
    }

    long incompleteCollectives() {
        return meetings.values().stream()
                .mapToLong(CollectiveMatcher::incomplete)
                .sum();
    }

    private void send(EventTime now, Events event) {
        int to = rankOf(commOf(event), event.getInt(Field.PEER), now.rank());
        long bytes = event.get(Field.BYTES);
        now.count(bytes);
        if (to == NOBODY) {
            return;
        }
        Envelope envelope = new Envelope(now.rank(), to, event.getInt(Field.COMM), event.getInt(Field.TAG));
        if (event.kind() == Event.MPI_SEND) {
            messages.send(envelope, now, bytes);
        } else {
            messages.startSend(envelope, now, bytes, event.get(Field.REQUEST));
        }
    }

    private void receive(EventTime now, Events event) {
        int from = rankOf(commOf(event), event.getInt(Field.PEER), now.rank());
        Envelope envelope = new Envelope(from, now.rank(), event.getInt(Field.COMM), event.getInt(Field.TAG));
        now.count(event.get(Field.BYTES));
        inOrder(receives, now, event, start -> {
            if (from != NOBODY) {
                messages.receive(envelope, start, now);
            }
        });
    }

    private void collective(EventTime now, Events event, int key, Comm comm) {
        now.count(event.get(Field.SENT) + event.get(Field.RECEIVED));
        int operation = event.getInt(Field.OPERATION);
        int root = event.getInt(Field.ROOT);
        boolean isRoot = root == Otf2.ROOT_SELF || rankOf(comm, root, now.rank()) == now.rank();
        boolean isBystander = root == Otf2.ROOT_THIS_GROUP;
        inOrder(collectives, now, event, start -> {
            if (!comm.group().isEmpty()) {
                meetings.computeIfAbsent(key, unused -> new CollectiveMatcher(membersOf(comm), waits, heardFrom::get))
                        .add(new Part(operation, needsOf(operation), isRoot, isBystander, start, now));
            }
        });
    }

    private static void inOrder(List<StartOrder> orders, EventTime now, Events event, Consumer<EventTime> action) {
        if (event.has(Field.REQUEST)) {
            orders.get(now.rank()).end(event.get(Field.REQUEST), now, action);
        } else {
            orders.get(now.rank()).add(now, action);
        }
    }

    private void access(EventTime now, Events event, long bytes, boolean outward) {
        int target = rankOf(windowOf(event), event.getInt(Field.PEER), now.rank());
        now.count(bytes);
        if (target != NOBODY) {
            (outward ? traffic.between(now.rank(), target) : traffic.between(target, now.rank()))
                    .accesses()
                    .add(1, bytes);
        }
    }

    private static Needs needsOf(int operation) {
        if (operation >= OPERATIONS.size()) {
            return Needs.NOBODY;
        }
        return switch (OPERATIONS.get(operation)) {
            case BCAST, SCATTER, SCATTERV -> Needs.ROOT;
            case GATHER, GATHERV, REDUCE -> Needs.ROOT_NEEDS_EVERYONE;
            case SCAN, EXSCAN -> Needs.LOWER_RANKS;
            case DESTROY_HANDLE, DEALLOCATE, DESTROY_HANDLE_AND_DEALLOCATE -> Needs.NOBODY;
            default -> Needs.EVERYONE;
        };
    }

    /** The rank in the job of what {@code self} calls {@code peer}. */
    private int rankOf(Comm comm, int peer, int self) {
        List<Integer> peers = comm.group().isEmpty() ? List.of(self) : comm.group();
        if (!comm.secondGroup().isEmpty() && peers.contains(self)) {
            peers = comm.secondGroup();
        }
        int rank = peer >= 0 && peer < peers.size() ? peers.get(peer) : NOBODY;
        return rank >= 0 && rank < definitions.ranks() ? rank : NOBODY;
    }

    private static List<Integer> membersOf(Comm comm) {
        return Stream.concat(comm.group().stream(), comm.secondGroup().stream()).toList();
    }

    private Comm commOf(Events event) {
        return definitions.comms().get(event.getInt(Field.COMM));
    }

    private Comm windowOf(Events event) {
        return definitions.windows().get(event.getInt(Field.WINDOW));
    }
}
