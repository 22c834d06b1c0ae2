package io.tutti.internal.api.trace;

import static io.tutti.internal.tracing.format.Otf2.UNDEFINED;

import io.tutti.internal.api.CommunicatorState;
import io.tutti.internal.api.PointToPointCalls;
import io.tutti.internal.api.SendReceive;
import io.tutti.internal.collectives.protocol.CollectiveCall;
import io.tutti.internal.collectives.schedule.Collective;
import io.tutti.internal.runtime.messaging.Members;
import io.tutti.internal.runtime.messaging.Receive;
import io.tutti.internal.runtime.messaging.Send;
import io.tutti.internal.runtime.progress.Operation;
import io.tutti.internal.tracing.format.Event;
import io.tutti.internal.tracing.format.Otf2.CollectiveOp;
import io.tutti.internal.tracing.record.Definition.Comm;
import io.tutti.internal.tracing.record.Definition.Ranks;
import io.tutti.internal.tracing.record.Definition.Routine;
import io.tutti.internal.tracing.record.Location;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Records a communicator's messages and collectives, its creation and its end. */
public final class CommunicatorTracer extends Tracer {
    private final CommunicatorState context;

    /** Threads may race to define it, since both numbers then mean the same. */
    private int id = UNDEFINED;

    public CommunicatorTracer(@Nullable Trace trace, CommunicatorState context) {
        super(
                trace,
                context.id(),
                trace != null && trace.knows(context.members()) && trace.knows(context.addressees()));
        this.context = context;
    }

    public boolean isOn() {
        return trace != null;
    }

    @Override
    Map<String, Routine> routines() {
        return Routines.OF_COMMUNICATORS;
    }

    private int id() {
        if (id == UNDEFINED && hasEvents) {
            id = trace().recorder.define(definition());
        }
        return id;
    }

    Comm definition() {
        Ranks own = ranksOf(context.members());
        Ranks others = context.isInter() ? ranksOf(context.addressees()) : new Ranks(List.of());
        boolean isSecond = context.addressees().peerAt(0) < context.members().peerAt(0);
        return new Comm(
                key,
                isSecond ? others : own,
                isSecond ? own : others,
                context.instance().isPredefined(context));
    }

    private static Ranks ranksOf(Members members) {
        return new Ranks(members.peers().boxed().toList());
    }

    /** Runs a call that is off the hot path. The collectives that it is made of are recorded as one. */
    @Override
    public <T extends @Nullable Object> T call(String name, Supplier<T> body) {
        if (trace == null) {
            return body.get();
        }
        Collective composite = Routines.COMPOSITES.get(name);
        try (Location at =
                composite == null ? enter(name) : enter(formsOf(composite).blocking())) {
            if (at == null || at.isNested()) {
                return body.get();
            }
            InnerCallRecord memo = trace.memo().clear();
            if (composite != null) {
                begin(at, composite);
            }
            try {
                return body.get();
            } finally {
                if (composite != null) {
                    end(at, composite, memo.root, memo.sent, memo.received);
                } else {
                    recordCreation(at, name, memo.created);
                }
                memo.clear();
            }
        }
    }

    /** Says that the thread's call has made this communicator, unless it goes on to make another. */
    public void onCreated() {
        if (trace != null) {
            trace.memo().created = this;
        }
    }

    private void recordCreation(Location at, String call, @Nullable CommunicatorTracer last) {
        CommunicatorTracer created = last != null && last.hasEvents && !last.context.isClosed() ? last : null;
        CommunicatorTracer among =
                Routines.DERIVATIONS.containsKey(call) ? this : Routines.FOUNDATIONS.containsKey(call) ? created : null;
        if (among != null) {
            at.write(Event.MPI_COLLECTIVE_BEGIN);
            at.tick();
            if (created != null) {
                at.write(Event.COMM_CREATE, created.id());
            }
            at.write(Event.MPI_COLLECTIVE_END, CollectiveOp.CREATE_HANDLE.code(), among.id(), UNDEFINED);
        }
    }

    public void onClosed(@Nullable Location at) {
        if (at != null) {
            at.write(Event.MPI_COLLECTIVE_BEGIN);
            at.tick().write(Event.COMM_DESTROY, id());
            at.write(Event.MPI_COLLECTIVE_END, CollectiveOp.DESTROY_HANDLE.code(), id(), UNDEFINED);
        }
    }

    /** Runs a blocking collective. Only with a trace. */
    public void run(CollectiveCall call) {
        Collective collective = call.collective();
        try (Location at = here().enterCall(formsOf(collective).blocking(), hasEvents)) {
            int root = CollectiveFacts.root(call, context);
            long sent = CollectiveFacts.sent(call, context);
            long received = CollectiveFacts.received(call, context);
            if (at.isNested()) {
                trace().memo().note(root, sent, received);
                context.run(call);
                return;
            }
            begin(at, collective);
            try {
                context.run(call);
            } finally {
                end(at, collective, root, sent, received);
            }
        }
    }

    /** The format has no events for neighborhood collectives. */
    private static void begin(Location at, Collective collective) {
        if (!collective.isNeighborhood()) {
            at.write(Event.MPI_COLLECTIVE_BEGIN);
        }
    }

    private void end(Location at, Collective collective, int root, long sent, long received) {
        if (!collective.isNeighborhood()) {
            at.tick().write(Event.MPI_COLLECTIVE_END, CollectiveFacts.op(collective), id(), root, sent, received);
        }
    }

    private static Routines.Forms formsOf(Collective collective) {
        return Objects.requireNonNull(Routines.COLLECTIVES.get(collective));
    }

    private static Routines.@Nullable Forms formsOf(String call, @Nullable Operation operation) {
        if (operation instanceof CollectiveCall collective) {
            return formsOf(collective.collective());
        }
        if (operation instanceof Send send && send.isSynchronous()) {
            return Routines.SYNCHRONOUS_SEND;
        }
        return operation instanceof PointToPointCalls.Buffered ? Routines.BUFFERED_SEND : Routines.MESSAGES.get(call);
    }

    /** Begins a blocking point-to-point call. Only with a trace. */
    Location enterBlocking(String call, @Nullable Operation operation) {
        return here().enterCall(Objects.requireNonNull(formsOf(call, operation)).blocking(), hasEvents);
    }

    /** Begins the call that describes a persistent operation. */
    public @Nullable Location enterPersist(String call, Operation operation) {
        return trace == null
                ? null
                : enter(Objects.requireNonNull(formsOf(call, operation)).persistent());
    }

    @Override
    @Nullable
    Routine starterOf(String call, Operation operation) {
        Routines.Forms forms = formsOf(call, operation);
        return forms != null
                ? forms.nonBlocking()
                : call.equals("duplicate") ? null : routines().get(call);
    }

    @Override
    int recordStart(Location at, Operation operation) {
        int number = trace().recorder.nextOperation();
        if (operation instanceof CollectiveCall call && !call.collective().isNeighborhood()) {
            at.write(Event.NON_BLOCKING_COLLECTIVE_REQUEST, number);
            return number;
        }
        boolean receives = receiveOf(operation) != null;
        if (receives) {
            at.write(Event.MPI_IRECV_REQUEST, number + 1L);
        }
        return recordSend(at, Event.MPI_ISEND, operation, number) || receives ? number : UNRECORDED;
    }

    @Override
    void recordTest(Location at, Operation operation, int number) {
        if (operation instanceof CollectiveCall || sendOf(operation) != null) {
            at.write(Event.MPI_REQUEST_TEST, number);
        }
        if (receiveOf(operation) != null) {
            at.write(Event.MPI_REQUEST_TEST, number + 1L);
        }
    }

    /** The format knows no failures, so a message that has failed counts as cancelled. */
    @Override
    void recordEnd(Location at, Operation operation, int number) {
        if (operation instanceof CollectiveCall call) {
            at.write(
                    Event.NON_BLOCKING_COLLECTIVE_COMPLETE,
                    CollectiveFacts.op(call.collective()),
                    id(),
                    CollectiveFacts.root(call, context),
                    CollectiveFacts.sent(call, context),
                    CollectiveFacts.received(call, context),
                    number);
        }
        Operation send = sendOf(operation);
        if (send != null) {
            at.write(hasSucceeded(send) ? Event.MPI_ISEND_COMPLETE : Event.MPI_REQUEST_CANCELLED, number);
        }
        if (receiveOf(operation) != null && !recordReceive(at, Event.MPI_IRECV, operation, number + 1)) {
            at.write(Event.MPI_REQUEST_CANCELLED, number + 1L);
        }
    }

    /** Records the message that an operation sends, and returns false if there is none. */
    boolean recordSend(Location at, Event event, Operation operation, int number) {
        Operation half = sendOf(operation);
        if (half instanceof Send send) {
            recordMessage(
                    at, event, context.addressees().rankOf(send.destination()), send.tag(), send.capacity(), number);
        } else if (half instanceof PointToPointCalls.Buffered send) {
            recordMessage(at, event, send.destination, send.tag, send.bytes, number);
        }
        return half != null;
    }

    /** Records the message that an ended operation has taken, even if it did not fit, and returns false if none. */
    boolean recordReceive(Location at, Event event, Operation operation, int number) {
        Receive receive = receiveOf(operation);
        if (receive == null || !(hasSucceeded(receive) || receive.isMisfit())) {
            return false;
        }
        recordMessage(at, event, context.addressees().rankOf(receive.peer()), receive.tag(), receive.length(), number);
        return true;
    }

    void recordMessage(Location at, Event event, int rank, int tag, long bytes, int number) {
        at.write(event, rank, id(), tag, bytes, number);
    }

    private static @Nullable Operation sendOf(Operation operation) {
        Operation half = operation instanceof SendReceive exchange ? exchange.send : operation;
        return half instanceof Send || half instanceof PointToPointCalls.Buffered ? half : null;
    }

    private static @Nullable Receive receiveOf(Operation operation) {
        Operation half = operation instanceof SendReceive exchange ? exchange.receive : operation;
        return half instanceof Receive receive ? receive : null;
    }
}
