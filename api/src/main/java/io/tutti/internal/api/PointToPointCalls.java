package io.tutti.internal.api;

import io.tutti.PointToPoint;
import io.tutti.SendMode;
import io.tutti.Status;
import io.tutti.buffer.Buffer;
import io.tutti.buffer.Datatype;
import io.tutti.buffer.ObjectType;
import io.tutti.error.MpiException;
import io.tutti.internal.api.trace.TracedPointToPointCalls;
import io.tutti.internal.data.Region;
import io.tutti.internal.runtime.messaging.BufferedSends;
import io.tutti.internal.runtime.messaging.Envelope;
import io.tutti.internal.runtime.messaging.Probe;
import io.tutti.internal.runtime.messaging.Receive;
import io.tutti.internal.runtime.messaging.Send;
import io.tutti.internal.runtime.messaging.Transfer;
import io.tutti.internal.runtime.messaging.UnexpectedMessage;
import io.tutti.internal.runtime.progress.Operation;
import io.tutti.internal.runtime.progress.Progress;
import java.util.Deque;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Checks the arguments of point-to-point calls and turns them into transfers. {@link TracedPointToPointCalls} overrides
 * each method that blocks on a send or a receive.
 */
public class PointToPointCalls implements Function<Operation, Status> {
    private static final int MAX_SPARES = 64;

    private final CommunicatorState context;
    private final MpiInstance instance;
    private final Operation sent = nothing();

    public PointToPointCalls(CommunicatorState context) {
        this.context = context;
        instance = context.instance;
    }

    public static PointToPointCalls of(CommunicatorState context) {
        return context.tracer().isOn() ? TracedPointToPointCalls.around(context) : new PointToPointCalls(context);
    }

    public void send(Buffer<?> data, int destination, int tag) {
        context.checkOpen();
        Region<?> region = Region.of(data);
        Arguments.tag(tag);
        if (destination == PointToPoint.PROC_NULL) {
            return;
        }
        int peer = context.peerOf(destination, "destination");
        context.progress.enter();
        try {
            sendUnderLock(region, peer, tag);
        } finally {
            context.progress.exit();
        }
    }

    private void sendUnderLock(Region<?> region, int peer, int tag) {
        if (!context.messaging.trySend(context.id, peer, tag, region)) {
            sendAndWait(region, peer, tag);
        }
    }

    private void sendAndWait(Region<?> region, int peer, int tag) {
        BufferedSends buffered = instance.rank.bufferedSends();
        if (peer == instance.rank.number() && buffered.hasRoomFor(region)) {
            // The receive may well be this thread's next call.
            buffered.send(context.id, peer, tag, region);
            return;
        }
        Send send = instance.spareSends.isEmpty() ? new Send(context.messaging) : instance.spareSends.pop();
        send.to(context.id, peer, tag, region, false).start();
        context.finish(send);
        keep(send, instance.spareSends);
    }

    public Status receive(Buffer<?> into, int source, int tag) {
        context.checkOpen();
        Region<?> region = CommunicatorState.writable(into);
        int pattern = tagPattern(tag);
        if (source == PointToPoint.PROC_NULL) {
            return Status.EMPTY;
        }
        int peer = peerPattern(source);
        context.progress.enter();
        try {
            return finishReceive(startReceive(region, peer, pattern));
        } finally {
            context.progress.exit();
        }
    }

    private Receive startReceive(Region<?> into, int peer, int tag) {
        Receive receive =
                instance.spareReceives.isEmpty() ? new Receive(context.messaging) : instance.spareReceives.pop();
        receive.from(context.id, peer, tag, into).among(context.addressees).start();
        return receive;
    }

    private Status finishReceive(Receive receive) {
        context.finish(receive);
        Status status = statusOf(receive);
        keep(receive, instance.spareReceives);
        return status;
    }

    private static <T extends Transfer> void keep(T transfer, Deque<T> spares) {
        transfer.release();
        if (spares.size() < MAX_SPARES) {
            spares.push(transfer);
        }
    }

    /** The blocking form of {@link #newExchange}, which allocates nothing. */
    public Status exchange(Buffer<?> data, int destination, int sendTag, Buffer<?> into, int source, int receiveTag) {
        context.checkOpen();
        Region<?> out = Region.of(data);
        Region<?> in = CommunicatorState.writable(into);
        int pattern = tagPattern(receiveTag);
        if (source == PointToPoint.PROC_NULL) {
            send(data, destination, sendTag);
            return Status.EMPTY;
        }
        Arguments.tag(sendTag);
        if (destination == PointToPoint.PROC_NULL) {
            return receive(into, source, receiveTag);
        }
        int to = context.peerOf(destination, "destination");
        int from = peerPattern(source);
        context.progress.enter();
        try {
            Receive receive = startReceive(in, from, pattern);
            try {
                sendUnderLock(out, to, sendTag);
            } catch (MpiException e) {
                receive.cancel();
                context.progress.awaitUninterruptibly(receive, Progress.FOREVER);
                throw e;
            }
            return finishReceive(receive);
        } finally {
            context.progress.exit();
        }
    }

    /** A send that is not yet started. */
    public Operation newSend(Buffer<?> data, int destination, int tag, SendMode mode) {
        context.checkOpen();
        Region<?> region = Region.of(data);
        Arguments.tag(tag);
        Arguments.present(mode, "mode");
        if (destination == PointToPoint.PROC_NULL) {
            return nothing();
        }
        int peer = context.peerOf(destination, "destination");
        return mode == SendMode.BUFFERED
                ? new Buffered(
                        destination,
                        tag,
                        region.bytes(),
                        () -> instance.rank.bufferedSends().send(context.id, peer, tag, region))
                : new Send(context.messaging).to(context.id, peer, tag, region, mode == SendMode.SYNCHRONOUS);
    }

    /**
     * Sends a short message at once, and returns an operation that has ended and that all such sends share. Returns
     * null, having done nothing, if the message needs a {@link #newSend send of its own}.
     */
    public @Nullable Operation trySend(Buffer<?> data, int destination, int tag) {
        context.checkOpen();
        Region<?> region = Region.of(data);
        Arguments.tag(tag);
        if (destination == PointToPoint.PROC_NULL || context.tracer().isOn()) {
            return null;
        }
        int peer = context.peerOf(destination, "destination");
        context.progress.enter();
        try {
            return context.messaging.tryStartSend(context.id, peer, tag, region) ? sent : null;
        } finally {
            context.progress.exit();
        }
    }

    /** A receive that is not yet started. */
    public Operation newReceive(Buffer<?> into, int source, int tag) {
        return aim(new Receive(context.messaging), CommunicatorState.writable(into), source, tag);
    }

    /** A receive for {@link #decode} or {@link #bytesOf} that is not yet started. */
    public Operation newArrayReceive(Datatype<byte[]> datatype, int source, int tag) {
        return aim(new ArrayReceive(context.messaging, context.objectPolicy(), datatype), Region.EMPTY, source, tag);
    }

    private Operation aim(Receive receive, Region<?> into, int source, int tag) {
        context.checkOpen();
        int pattern = tagPattern(tag);
        return source == PointToPoint.PROC_NULL
                ? nothing()
                : receive.from(context.id, peerPattern(source), pattern, into).among(context.addressees);
    }

    public Buffer<byte[]> encode(@Nullable Object value) {
        return Buffer.of(instance.codec().encode(value, context.objectPolicy()), Datatype.OBJECT_BYTES);
    }

    /** The object that a receive got; null from the null process. */
    public <T> @Nullable T decode(Operation ended, ObjectType<T> type) {
        return ended instanceof ArrayReceive receive ? receive.decode(instance.codec(), type) : null;
    }

    /** The bytes that a receive for {@link #decode} got; none from the null process. */
    public static byte[] bytesOf(Operation ended) {
        return ended instanceof ArrayReceive receive ? receive.bytes() : new byte[0];
    }

    /** A send and a receive together, not yet started. */
    public Operation newExchange(
            Buffer<?> data, int destination, int sendTag, Buffer<?> into, int source, int receiveTag) {
        return new SendReceive(
                newSend(data, destination, sendTag, SendMode.STANDARD), newReceive(into, source, receiveTag), () -> {});
    }

    /** The same on one buffer, of which a copy is sent. */
    public Operation newReplacement(Buffer<?> data, int destination, int sendTag, int source, int receiveTag) {
        Operation send = newSend(data, destination, sendTag, SendMode.STANDARD);
        Operation receive = newReceive(data, source, receiveTag);
        Region<?> copy = Region.allocate(data.bytes());
        if (send instanceof Send real) {
            real.carry(copy, 0, copy.bytes());
        }
        return new SendReceive(send, receive, () -> Region.copy(Region.of(data), 0, copy, 0, copy.bytes()));
    }

    /** Runs the operation of a call to its end, and returns its status. */
    public Status run(String call, Operation operation) {
        context.run(operation);
        return apply(operation);
    }

    /**
     * Looks for a message, and returns null if there is none.
     *
     * @param claim whether to take it out of matching; if not, only its status is of use
     */
    public @Nullable ProbedMessage probe(int source, int tag, boolean wait, boolean claim) {
        int pattern = tagPattern(tag);
        if (source == PointToPoint.PROC_NULL) {
            return new ProbedMessage(context, Status.EMPTY, null);
        }
        Probe probe = new Probe(context.messaging, context.id, peerPattern(source), pattern, context.addressees);
        context.progress.enter();
        try {
            if (!wait) {
                context.progress.poll();
            } else if (!context.progress.await(probe, Progress.FOREVER)) {
                throw CommunicatorState.interrupted();
            }
            UnexpectedMessage arrival = claim ? probe.claim() : probe.peek();
            if (arrival != null) {
                return new ProbedMessage(context, statusOf(arrival), claim ? arrival : null);
            }
            MpiException failure = probe.failure();
            if (failure != null && (wait || !probe.isUnmatchable())) {
                throw failure;
            }
            return null;
        } finally {
            context.progress.exit();
        }
    }

    /** The status of an operation that has succeeded. */
    @Override
    public Status apply(Operation operation) {
        if (operation instanceof Receive receive) {
            return statusOf(receive);
        }
        return operation instanceof SendReceive exchange ? apply(exchange.receive) : Status.EMPTY;
    }

    private Status statusOf(Envelope message) {
        return instance.statuses.of(context.addressees.rankOf(message.peer()), message.tag(), message.length());
    }

    private int peerPattern(int source) {
        return source == PointToPoint.ANY_SOURCE ? Envelope.ANY : context.peerOf(source, "source");
    }

    private static int tagPattern(int tag) {
        return tag == PointToPoint.ANY_TAG ? Envelope.ANY : Arguments.tag(tag);
    }

    /** An operation that ends as it starts, such as a message to the null process. */
    public static Operation nothing() {
        return new Immediate(() -> {});
    }

    /** A send that ends once its data is copied. */
    public static final class Buffered extends Immediate {
        public final int destination;
        public final int tag;
        public final long bytes;

        Buffered(int destination, int tag, long bytes, Runnable copy) {
            super(copy);
            this.destination = destination;
            this.tag = tag;
            this.bytes = bytes;
        }
    }

    private static class Immediate extends Operation {
        private final Runnable work;

        Immediate(Runnable work) {
            this.work = work;
        }

        @Override
        protected void begin() {
            try {
                work.run();
            } catch (MpiException e) {
                fail(e);
                return;
            }
            succeed();
        }
    }
}
