package io.tutti.internal.stream;

import io.tutti.buffer.Buffer;
import io.tutti.buffer.ObjectPolicy;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.api.CommunicatorState;
import io.tutti.internal.api.PointToPointCalls;
import io.tutti.internal.api.StreamContexts;
import io.tutti.internal.data.Region;
import io.tutti.internal.runtime.messaging.Messaging;
import io.tutti.internal.runtime.messaging.Receive;
import io.tutti.internal.runtime.messaging.Send;
import io.tutti.internal.runtime.progress.Operation;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * Carries notes both ways between two ends of a stream, in order, until each has sent its last.
 *
 * <p>A receive is always posted, whatever the subscriber's demand, so the loss of the peer is noticed at once. Its
 * methods take the progress lock, which guards what is not marked for other threads.
 */
final class StreamChannel {
    private static final List<StreamSignal.Kind> KINDS = List.of(StreamSignal.Kind.values());

    private final CommunicatorState context;
    private final Messaging messaging;
    private final StreamContexts.Route route;
    private final ObjectPolicy policy;
    private final Queue<StreamSignal> inbox = new ConcurrentLinkedQueue<>();
    private final Set<Operation> sends = new HashSet<>();
    private Runnable onNews = () -> {};
    private boolean isFinished;
    private volatile boolean isSettled;
    private volatile @Nullable MpiException failure;

    StreamChannel(CommunicatorState context, StreamContexts.Route route) {
        this.context = context;
        this.route = route;
        messaging = context.instance().rank().messaging();
        policy = context.objectPolicy();
    }

    /** Starts to listen. {@code listener} runs under the progress lock whenever there is something new to look at. */
    void open(Runnable listener) {
        locked(() -> {
            onNews = listener;
            context.progress().callbacks().addOpenStreams(1);
            messaging.faults().tie(route.inbound(), context.id());
            listen();
        });
    }

    /** Sends a note without waiting. After a last one it does nothing. */
    void send(StreamSignal note) {
        locked(() -> {
            if (!isFinished) {
                isFinished = note.kind().isLast();
                Region<?> payload = Region.of(Buffer.of(note.payload()));
                Send send = new Send(messaging)
                        .to(route.outbound(), route.peer(), KINDS.indexOf(note.kind()), payload, false);
                send.stamp(context.id());
                sends.add(send);
                send.listen(this::onSent);
                send.start();
                messaging.flush();
            }
        });
    }

    /** Takes the oldest note that has arrived. */
    @Nullable
    StreamSignal poll() {
        return inbox.poll();
    }

    /** Why the next note did not arrive. All earlier ones can be polled by the time that this is set. */
    @Nullable
    MpiException failure() {
        return failure;
    }

    /** Whether the last note has left or never can, so that the rank may close. */
    boolean isSettled() {
        return isSettled;
    }

    /** A send fails only when the peer or this rank is gone, of which the receive hears too. */
    private void onSent(Operation send) {
        sends.remove(send);
        if (isFinished && sends.isEmpty()) {
            isSettled = true;
            onNews.run();
        }
    }

    private void listen() {
        // However strict the policy is about elements, the other notes must get through.
        ObjectPolicy lenient = policy.withMaxBytes(Math.max(policy.maxBytes(), Batches.MAX_BYTES));
        Receive receive = StreamContexts.newReceive(context, route, lenient);
        receive.stamp(context.id());
        receive.listen(ended -> onReceived(receive));
        receive.start();
    }

    private void onReceived(Receive receive) {
        MpiException problem = receive.failure();
        if (problem != null && !receive.isMisfit()) {
            lose(problem);
        } else if (receive.tag() < 0 || receive.tag() >= KINDS.size()) {
            lose(new MpiException(ErrorClass.INTERN, "a stream got a note of the unknown kind " + receive.tag()));
        } else {
            StreamSignal.Kind kind = KINDS.get(receive.tag());
            if (failure == null) {
                accept(kind, receive);
            }
            if (kind.isLast()) {
                stopListening();
            } else {
                listen();
            }
        }
        onNews.run();
    }

    private void accept(StreamSignal.Kind kind, Receive receive) {
        if (kind == StreamSignal.Kind.BATCH && receive.length() > policy.maxBytes()) {
            failure = new MpiException(
                    ErrorClass.VALUE_TOO_LARGE,
                    "an element of %d bytes is past the size limit of %d"
                            .formatted(receive.length(), policy.maxBytes()));
        } else if (receive.isMisfit()) {
            failure = receive.failure();
        } else {
            inbox.add(new StreamSignal(kind, PointToPointCalls.bytesOf(receive)));
        }
    }

    private void lose(MpiException cause) {
        failure = failure == null ? cause : failure;
        if (messaging.faults().isRevoked(route.inbound())) {
            // The peer listens no more either.
            List.copyOf(sends).forEach(Operation::cancel);
        }
        isFinished = true;
        isSettled = true;
        stopListening();
    }

    private void stopListening() {
        messaging.retireContext(route.inbound());
        context.progress().callbacks().addOpenStreams(-1);
    }

    private void locked(Runnable body) {
        context.progress().enter();
        try {
            body.run();
        } finally {
            context.progress().exit();
        }
    }
}
