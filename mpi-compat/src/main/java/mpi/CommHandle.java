package mpi;

import io.tutti.CartesianCommunicator;
import io.tutti.Communicator;
import io.tutti.GraphCommunicator;
import io.tutti.Intercommunicator;
import io.tutti.SendMode;
import io.tutti.buffer.Buffer;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What every part of {@link Comm} needs: the communicator beneath, and the paths of point-to-point messages. */
abstract class CommHandle extends AttributedHandle {
    /** MPJ Express never makes a send of up to this many bytes wait for its receive, and its programs rely on that. */
    private static final long MPJ_EAGER_BYTES = 128 * 1024;

    /** Tutti sends this much at once on any link. */
    private static final long SHORT_BYTES = 2048;

    private static final Duration MPJ_PATIENCE = Duration.ofMillis(10);

    private final RecentView sent = new RecentView();
    private final RecentView received = new RecentView();

    @Nullable
    Communicator communicator;

    int rank;
    int size;

    /** How many ranks it addresses: those of the remote group, if there is one. */
    int peers;

    boolean isInter;

    CommHandle(@Nullable Communicator communicator) {
        if (communicator != null) {
            bind(communicator);
        }
    }

    final void bind(Communicator beneath) {
        communicator = beneath;
        rank = beneath.rank();
        size = beneath.size();
        isInter = beneath instanceof Intercommunicator;
        peers = beneath instanceof Intercommunicator inter ? inter.remoteSize() : size;
    }

    final Communicator comm() {
        return Arguments.open(communicator, ErrorClass.COMM, "the communicator is null or freed");
    }

    @Override
    final void checkOpen() {
        comm();
    }

    final boolean isRoot(int root) {
        return root == (isInter ? MPI.ROOT : rank);
    }

    /** Whether this rank has a block of its own, which none in the root's group of an intercommunicator has. */
    final boolean hasBlock(int root) {
        return !isInter || root >= 0;
    }

    /** Which block is this rank's in a call in place. */
    final int slotInPlace() {
        if (isInter) {
            throw new MpiException(ErrorClass.ARG, "an intercommunicator has no calls in place");
        }
        return rank;
    }

    final int inDegree() {
        return comm() instanceof GraphCommunicator graph ? graph.incoming().size() : gridDegree();
    }

    final int outDegree() {
        return comm() instanceof GraphCommunicator graph ? graph.outgoing().size() : gridDegree();
    }

    private int gridDegree() {
        if (comm() instanceof CartesianCommunicator cartesian) {
            return 2 * cartesian.grid().dimensions();
        }
        throw new MpiException(ErrorClass.TOPOLOGY, comm() + " has no topology, and so no neighbors");
    }

    final Slots slots(Items items) {
        return slots(items.buf(), items.offset(), items.count(), items.type());
    }

    final Slots slots(@Nullable Object buf, long offset, long count, Datatype type) {
        return new Slots(buf, offset, count, type, comm().objectPolicy());
    }

    final Buffer<?> outgoing(@Nullable Object buf, int offset, int count, Datatype type) {
        return Datatype.isObject(type) ? slots(buf, offset, count, type).message() : sent.of(buf, offset, count, type);
    }

    final Buffer<?> incoming(@Nullable Object buf, int offset, int count, Datatype type) {
        return received.of(buf, offset, count, type);
    }

    final void sendIn(SendMode mode, @Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
        Job.check();
        try {
            comm().send(outgoing(buf, offset, count, type), dest, tag, mode);
        } catch (MpiException e) {
            throw handler.handle(e);
        }
    }

    /** Sends without a copy to a receiver that is there, and leaves a copy for one that is not. */
    final void sendEagerly(@Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
        Job.check();
        try {
            Buffer<?> data = outgoing(buf, offset, count, type);
            if (data.bytes() <= SHORT_BYTES || data.bytes() > MPJ_EAGER_BYTES) {
                comm().send(data, dest, tag);
                return;
            }
            io.tutti.Request send = comm().nonBlocking().send(data, dest, tag);
            if (send.await(MPJ_PATIENCE).isEmpty()) {
                send.cancel();
                if (send.await().isCancelled() && startBuffered(data, dest, tag).isEmpty()) {
                    comm().send(data, dest, tag);
                }
            }
        } catch (MpiException e) {
            throw handler.handle(e);
        }
    }

    /** Returns nothing if the space for buffered sends is full, so that the sender has to bear its backlog. */
    private Optional<io.tutti.Request> startBuffered(Buffer<?> data, int dest, int tag) {
        return Optional.of(comm().nonBlocking().send(data, dest, tag, SendMode.BUFFERED))
                .filter(send -> send.failure()
                        .filter(e -> e.errorClass().equals(ErrorClass.BUFFER))
                        .isEmpty());
    }

    final Request startSend(SendMode mode, @Nullable Object buf, int count, Datatype type, int dest, int tag) {
        Job.check();
        try {
            return new Request(this, comm().nonBlocking().send(outgoing(buf, 0, count, type), dest, tag, mode), null);
        } catch (MpiException e) {
            throw handler.handle(e);
        }
    }

    /** MPJ Express takes the data during the call, and its programs rely on that. */
    final Request startSendOfCopy(
            SendMode mode, @Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
        return start(null, () -> {
            Buffer<?> data = outgoing(buf, offset, count, type);
            boolean isEager = (mode == SendMode.STANDARD || mode == SendMode.READY) && data.bytes() <= MPJ_EAGER_BYTES;
            boolean isCopied = mode == SendMode.BUFFERED || Datatype.isObject(type);
            Optional<io.tutti.Request> buffered = isEager ? startBuffered(data, dest, tag) : Optional.empty();
            return buffered.orElseGet(
                    () -> comm().nonBlocking().send(isCopied ? data : Views.snapshot(data), dest, tag, mode));
        });
    }

    final Prequest describeSend(
            SendMode mode, @Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
        return call(() -> {
            if (!Datatype.isObject(type)) {
                return Prequest.of(
                        this, null, comm().persistent().send(Views.of(buf, offset, count, type), dest, tag, mode));
            }
            Slots slots = slots(buf, offset, count, type);
            return new Prequest(this, null, () -> comm().nonBlocking().send(slots.message(), dest, tag, mode));
        });
    }

    final Status receive(@Nullable Object buf, int offset, int count, Datatype type, int source, int tag) {
        if (Datatype.isObject(type)) {
            return startReceive(buf, offset, count, type, source, tag).waitStatus();
        }
        Job.check();
        try {
            return new Status(comm().receive(incoming(buf, offset, count, type), source, tag), type);
        } catch (MpiException e) {
            throw handler.handle(e);
        }
    }

    final Request startReceive(@Nullable Object buf, int offset, int count, Datatype type, int source, int tag) {
        Job.check();
        try {
            if (!Datatype.isObject(type)) {
                return new Request(
                        this, comm().nonBlocking().receive(incoming(buf, offset, count, type), source, tag), type);
            }
            Slots slots = slots(buf, offset, count, type);
            Request request = new Request(this, comm().nonBlocking().receiveBytes(source, tag), type);
            request.delivery = slots::decode;
            return request;
        } catch (MpiException e) {
            throw handler.handle(e);
        }
    }

    final Prequest describeReceive(@Nullable Object buf, int offset, int count, Datatype type, int source, int tag) {
        return call(() -> {
            if (!Datatype.isObject(type)) {
                return Prequest.of(
                        this, type, comm().persistent().receive(Views.of(buf, offset, count, type), source, tag));
            }
            Prequest request =
                    new Prequest(this, type, () -> comm().nonBlocking().receiveBytes(source, tag));
            request.delivery = slots(buf, offset, count, type)::decode;
            return request;
        });
    }
}
