package mpi;

import io.tutti.Communicator;
import io.tutti.NonBlocking;
import io.tutti.SendMode;
import io.tutti.buffer.Buffer;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Carries out a communicator's sends and receives, for both dialects. The hot ones catch for themselves, since the
 * lambda of {@link Handle#call} would be an allocation.
 */
final class Transfers {
    /** MPJ Express never makes a send of up to this many bytes wait for its receive, and its programs rely on that. */
    private static final long MPJ_EAGER_BYTES = 128 * 1024;

    /** Tutti sends this much on any link without waiting for the receive. */
    private static final long SHORT_BYTES = 2048;

    /** How long a longer send of MPJ Express's waits for its receive before it leaves a copy. */
    private static final Duration MPJ_PATIENCE = Duration.ofMillis(10);

    private final CommHandle ranks;
    private final RecentView sent = new RecentView();
    private final RecentView received = new RecentView(Views::ofAtMost);

    Transfers(CommHandle ranks) {
        this.ranks = ranks;
    }

    /** Objects are serialised here. */
    Buffer<?> outgoing(@Nullable Object buf, int offset, int count, Datatype type) {
        return Datatype.isObject(type)
                ? ranks.slots(buf, offset, count, type).message()
                : sent.of(buf, offset, count, type);
    }

    Buffer<?> incoming(@Nullable Object buf, int offset, int count, Datatype type) {
        return received.of(buf, offset, count, type);
    }

    void send(SendMode mode, @Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
        Job.check();
        try {
            ranks.comm().send(outgoing(buf, offset, count, type), dest, tag, mode);
        } catch (MpiException e) {
            throw ranks.handler.handle(e);
        }
    }

    /** Sends without a copy to a receiver that is there, and leaves a copy for one that is not. */
    void sendEagerly(@Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
        Job.check();
        try {
            Buffer<?> data = outgoing(buf, offset, count, type);
            if (data.bytes() <= SHORT_BYTES || data.bytes() > MPJ_EAGER_BYTES) {
                ranks.comm().send(data, dest, tag);
                return;
            }
            io.tutti.Request send = ranks.comm().nonBlocking().send(data, dest, tag);
            if (send.await(MPJ_PATIENCE).isEmpty()) {
                send.cancel();
                if (send.await().isCancelled() && startBuffered(data, dest, tag).isEmpty()) {
                    ranks.comm().send(data, dest, tag);
                }
            }
        } catch (MpiException e) {
            throw ranks.handler.handle(e);
        }
    }

    /** Returns nothing if the space for buffered sends is full, so that the sender has to bear its backlog. */
    private Optional<io.tutti.Request> startBuffered(Buffer<?> data, int dest, int tag) {
        return Optional.of(ranks.comm().nonBlocking().send(data, dest, tag, SendMode.BUFFERED))
                .filter(send -> send.failure()
                        .filter(e -> e.errorClass().equals(ErrorClass.BUFFER))
                        .isEmpty());
    }

    Request startSend(SendMode mode, @Nullable Object buf, int count, Datatype type, int dest, int tag) {
        Job.check();
        try {
            return new Request(
                    ranks, ranks.comm().nonBlocking().send(outgoing(buf, 0, count, type), dest, tag, mode), null);
        } catch (MpiException e) {
            throw ranks.handler.handle(e);
        }
    }

    /** MPJ Express takes the data during the call, and its programs rely on that. */
    Request startSendOfCopy(
            SendMode mode, @Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
        return ranks.start(null, () -> {
            Buffer<?> data = outgoing(buf, offset, count, type);
            boolean isEager = (mode == SendMode.STANDARD || mode == SendMode.READY) && data.bytes() <= MPJ_EAGER_BYTES;
            boolean isCopied = mode == SendMode.BUFFERED || Datatype.isObject(type);
            Optional<io.tutti.Request> buffered = isEager ? startBuffered(data, dest, tag) : Optional.empty();
            return buffered.orElseGet(
                    () -> ranks.comm().nonBlocking().send(isCopied ? data : Views.snapshot(data), dest, tag, mode));
        });
    }

    Prequest describeSend(
            SendMode mode, @Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
        return ranks.call(() -> {
            if (!Datatype.isObject(type)) {
                return Prequest.of(
                        ranks,
                        null,
                        ranks.comm().persistent().send(Views.of(buf, offset, count, type), dest, tag, mode));
            }
            Slots slots = ranks.slots(buf, offset, count, type);
            return describeObjects(null, calls -> calls.send(slots.message(), dest, tag, mode));
        });
    }

    Status receive(@Nullable Object buf, int offset, int count, Datatype type, int source, int tag) {
        if (Datatype.isObject(type)) {
            return startReceive(buf, offset, count, type, source, tag).waitStatus();
        }
        Job.check();
        try {
            return new Status(ranks.comm().receive(incoming(buf, offset, count, type), source, tag), type);
        } catch (MpiException e) {
            throw ranks.handler.handle(e);
        }
    }

    Request startReceive(@Nullable Object buf, int offset, int count, Datatype type, int source, int tag) {
        Job.check();
        try {
            if (!Datatype.isObject(type)) {
                return new Request(
                        ranks,
                        ranks.comm().nonBlocking().receive(incoming(buf, offset, count, type), source, tag),
                        type);
            }
            Slots slots = ranks.slots(buf, offset, count, type);
            Request request = new Request(ranks, ranks.comm().nonBlocking().receiveBytes(source, tag), type);
            request.delivery = slots::decode;
            return request;
        } catch (MpiException e) {
            throw ranks.handler.handle(e);
        }
    }

    Prequest describeReceive(@Nullable Object buf, int offset, int count, Datatype type, int source, int tag) {
        return ranks.call(() -> {
            if (!Datatype.isObject(type)) {
                return Prequest.of(
                        ranks,
                        type,
                        ranks.comm().persistent().receive(Views.ofAtMost(buf, offset, count, type), source, tag));
            }
            Slots slots = ranks.slots(buf, offset, count, type);
            Prequest request = describeObjects(type, calls -> calls.receiveBytes(source, tag));
            request.delivery = slots::decode;
            return request;
        });
    }

    /** Objects differ in length from run to run, so each run is a new call, which needs the communicator open. */
    private Prequest describeObjects(@Nullable Datatype type, Function<NonBlocking, io.tutti.Request> start) {
        Communicator beneath = ranks.comm();
        ranks.users.incrementAndGet();
        return new Prequest(ranks, type, () -> ranks.release(beneath), () -> start.apply(beneath.nonBlocking()));
    }
}
