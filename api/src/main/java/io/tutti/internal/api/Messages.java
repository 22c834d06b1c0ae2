package io.tutti.internal.api;

import io.tutti.PointToPoint;
import io.tutti.Status;
import io.tutti.buffer.Buffer;
import io.tutti.error.ErrorClass;
import io.tutti.internal.data.Region;
import io.tutti.internal.runtime.messaging.BufferedSends;
import io.tutti.internal.runtime.messaging.Envelope;
import io.tutti.internal.runtime.messaging.Receive;
import io.tutti.internal.runtime.messaging.Send;
import io.tutti.internal.runtime.messaging.Transfer;
import io.tutti.internal.runtime.progress.Operation;
import java.util.Deque;
import java.util.function.Function;

/** Checks the arguments of point-to-point calls and turns them into transfers. */
public final class Messages implements Function<Operation, Status> {
    private static final int MAX_SPARES = 64;

    private final Context context;
    private final Instance instance;

    public Messages(Context context) {
        this.context = context;
        instance = context.instance;
    }

    public void send(Buffer<?> data, int destination, int tag) {
        context.checkOpen();
        Region<?> region = Region.of(data);
        Arguments.tag(tag);
        if (destination == PointToPoint.PROC_NULL) {
            return;
        }
        int peer = peerOf(destination, "destination");
        context.progress.enter();
        try {
            if (!context.messaging.trySend(context.id, peer, tag, region)) {
                sendAndWait(region, peer, tag);
            }
        } finally {
            context.progress.exit();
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
        Region<?> region = Context.writable(into);
        int pattern = tagPattern(tag);
        if (source == PointToPoint.PROC_NULL) {
            return Status.EMPTY;
        }
        int peer = peerPattern(source);
        context.progress.enter();
        try {
            Receive receive =
                    instance.spareReceives.isEmpty() ? new Receive(context.messaging) : instance.spareReceives.pop();
            receive.from(context.id, peer, pattern, region)
                    .among(context.addressees)
                    .start();
            context.finish(receive);
            Status status = apply(receive);
            keep(receive, instance.spareReceives);
            return status;
        } finally {
            context.progress.exit();
        }
    }

    private static <T extends Transfer> void keep(T transfer, Deque<T> spares) {
        transfer.release();
        if (spares.size() < MAX_SPARES) {
            spares.push(transfer);
        }
    }

    /** A send that is not yet started. */
    public Operation newSend(Buffer<?> data, int destination, int tag) {
        context.checkOpen();
        Region<?> region = Region.of(data);
        Arguments.tag(tag);
        return destination == PointToPoint.PROC_NULL
                ? new Nothing()
                : new Send(context.messaging).to(context.id, peerOf(destination, "destination"), tag, region, false);
    }

    /** A receive that is not yet started. */
    public Operation newReceive(Buffer<?> into, int source, int tag) {
        context.checkOpen();
        Region<?> region = Context.writable(into);
        int pattern = tagPattern(tag);
        return source == PointToPoint.PROC_NULL
                ? new Nothing()
                : new Receive(context.messaging)
                        .from(context.id, peerPattern(source), pattern, region)
                        .among(context.addressees);
    }

    /** The status of an operation that has ended. */
    @Override
    public Status apply(Operation operation) {
        return operation instanceof Receive receive && !receive.isCancelled()
                ? instance.statuses.of(context.addressees.rankOf(receive.peer()), receive.tag(), receive.length())
                : Status.EMPTY;
    }

    private int peerOf(int rank, String role) {
        return context.addressees.peerAt(context.checkRank(rank, role, ErrorClass.RANK));
    }

    private int peerPattern(int source) {
        return source == PointToPoint.ANY_SOURCE ? Envelope.ANY : peerOf(source, "source");
    }

    private static int tagPattern(int tag) {
        return tag == PointToPoint.ANY_TAG ? Envelope.ANY : Arguments.tag(tag);
    }

    /** An operation that ends as it starts. */
    public static Operation nothing() {
        return new Nothing();
    }

    /** An exchange with the null process. */
    private static final class Nothing extends Operation {
        @Override
        protected void begin() {
            succeed();
        }
    }
}
