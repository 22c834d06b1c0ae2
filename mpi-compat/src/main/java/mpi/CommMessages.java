package mpi;

import io.tutti.Communicator;
import io.tutti.SendMode;
import io.tutti.buffer.Buffer;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import org.jspecify.annotations.Nullable;

/** The point-to-point calls of {@link Comm}, in both dialects. */
abstract class CommMessages extends CommHandle {
    /** What {@link #packSize} allows for an object, whose size only serialising it could tell. */
    private static final int BYTES_PER_OBJECT = 1024;

    private final Transfers transfers = new Transfers(this);

    CommMessages(@Nullable Communicator communicator) {
        super(communicator);
    }

    /** Sends a message, and returns once its buffer may be changed. */
    public void send(@Nullable Object buf, int count, Datatype type, int dest, int tag) {
        transfers.send(SendMode.STANDARD, buf, 0, count, type, dest, tag);
    }

    /** Starts {@link #send}. */
    public Request iSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) {
        return transfers.startSend(SendMode.STANDARD, buf, count, type, dest, tag);
    }

    /** Describes {@link #send}, to be started later. */
    public Prequest sendInit(@Nullable Object buf, int count, Datatype type, int dest, int tag) {
        return transfers.describeSend(SendMode.STANDARD, buf, 0, count, type, dest, tag);
    }

    /** Sends a copy of a message, and returns at once. */
    public void bSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) {
        transfers.send(SendMode.BUFFERED, buf, 0, count, type, dest, tag);
    }

    /** Starts {@link #bSend}. */
    public Request ibSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) {
        return transfers.startSend(SendMode.BUFFERED, buf, count, type, dest, tag);
    }

    /** Describes {@link #bSend}, to be started later. */
    public Prequest bSendInit(@Nullable Object buf, int count, Datatype type, int dest, int tag) {
        return transfers.describeSend(SendMode.BUFFERED, buf, 0, count, type, dest, tag);
    }

    /** Sends a message, and returns once its receive has begun. */
    public void sSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) {
        transfers.send(SendMode.SYNCHRONOUS, buf, 0, count, type, dest, tag);
    }

    /** Starts {@link #sSend}. */
    public Request isSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) {
        return transfers.startSend(SendMode.SYNCHRONOUS, buf, count, type, dest, tag);
    }

    /** Describes {@link #sSend}, to be started later. */
    public Prequest sSendInit(@Nullable Object buf, int count, Datatype type, int dest, int tag) {
        return transfers.describeSend(SendMode.SYNCHRONOUS, buf, 0, count, type, dest, tag);
    }

    /** Sends a message, with the promise that its receive has begun. */
    public void rSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) {
        transfers.send(SendMode.READY, buf, 0, count, type, dest, tag);
    }

    /** Starts {@link #rSend}. */
    public Request irSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) {
        return transfers.startSend(SendMode.READY, buf, count, type, dest, tag);
    }

    /** Describes {@link #rSend}, to be started later. */
    public Prequest rSendInit(@Nullable Object buf, int count, Datatype type, int dest, int tag) {
        return transfers.describeSend(SendMode.READY, buf, 0, count, type, dest, tag);
    }

    /** Like {@link #send}, from an offset. */
    public void Send(@Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
        transfers.sendEagerly(buf, offset, count, type, dest, tag);
    }

    /** Starts {@link #Send} on a copy of the data. */
    public Request Isend(@Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
        return transfers.startSendOfCopy(SendMode.STANDARD, buf, offset, count, type, dest, tag);
    }

    /** Describes {@link #Send}, to be started later. */
    public Prequest Send_init(@Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
        return transfers.describeSend(SendMode.STANDARD, buf, offset, count, type, dest, tag);
    }

    /** Like {@link #bSend}, from an offset. */
    public void Bsend(@Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
        transfers.send(SendMode.BUFFERED, buf, offset, count, type, dest, tag);
    }

    /** Starts {@link #Bsend} on a copy of the data. */
    public Request Ibsend(@Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
        return transfers.startSendOfCopy(SendMode.BUFFERED, buf, offset, count, type, dest, tag);
    }

    /** Describes {@link #Bsend}, to be started later. */
    public Prequest Bsend_init(@Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
        return transfers.describeSend(SendMode.BUFFERED, buf, offset, count, type, dest, tag);
    }

    /** Like {@link #sSend}, from an offset. */
    public void Ssend(@Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
        transfers.send(SendMode.SYNCHRONOUS, buf, offset, count, type, dest, tag);
    }

    /** Starts {@link #Ssend} on a copy of the data. */
    public Request Issend(@Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
        return transfers.startSendOfCopy(SendMode.SYNCHRONOUS, buf, offset, count, type, dest, tag);
    }

    /** Describes {@link #Ssend}, to be started later. */
    public Prequest Ssend_init(@Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
        return transfers.describeSend(SendMode.SYNCHRONOUS, buf, offset, count, type, dest, tag);
    }

    /** Like {@link #rSend}, from an offset. */
    public void Rsend(@Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
        transfers.send(SendMode.READY, buf, offset, count, type, dest, tag);
    }

    /** Starts {@link #Rsend} on a copy of the data. */
    public Request Irsend(@Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
        return transfers.startSendOfCopy(SendMode.READY, buf, offset, count, type, dest, tag);
    }

    /** Describes {@link #Rsend}, to be started later. */
    public Prequest Rsend_init(@Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
        return transfers.describeSend(SendMode.READY, buf, offset, count, type, dest, tag);
    }

    /** Receives a message, which may be shorter than the buffer. */
    public Status recv(@Nullable Object buf, int count, Datatype type, int source, int tag) {
        return transfers.receive(buf, 0, count, type, source, tag);
    }

    /** Starts {@link #recv}. */
    public Request iRecv(@Nullable Object buf, int count, Datatype type, int source, int tag) {
        return transfers.startReceive(buf, 0, count, type, source, tag);
    }

    /** Describes {@link #recv}, to be started later. */
    public Prequest recvInit(@Nullable Object buf, int count, Datatype type, int source, int tag) {
        return transfers.describeReceive(buf, 0, count, type, source, tag);
    }

    /** Like {@link #recv}, at an offset. */
    public Status Recv(@Nullable Object buf, int offset, int count, Datatype type, int source, int tag) {
        Status status = transfers.receive(buf, offset, count, type, source, tag);
        if (type.sizeBytes == 0) {
            status.count = count;
        }
        return status;
    }

    /** Starts {@link #Recv}. */
    public Request Irecv(@Nullable Object buf, int offset, int count, Datatype type, int source, int tag) {
        return transfers.startReceive(buf, offset, count, type, source, tag);
    }

    /** Describes {@link #Recv}, to be started later. */
    public Prequest Recv_init(@Nullable Object buf, int offset, int count, Datatype type, int source, int tag) {
        return transfers.describeReceive(buf, offset, count, type, source, tag);
    }

    /** Sends and receives at once, so that a cycle of ranks cannot deadlock. */
    public Status sendRecv(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            int dest,
            int sendtag,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int source,
            int recvtag) {
        return Sendrecv(
                sendbuf, 0, sendcount, sendtype, dest, sendtag, recvbuf, 0, recvcount, recvtype, source, recvtag);
    }

    /** Like {@link #sendRecv}, with offsets. Data that the receive could overwrite is sent from a copy. */
    @SuppressWarnings("ReferenceEquality") // the very same array
    public Status Sendrecv(
            @Nullable Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            int dest,
            int sendtag,
            @Nullable Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype,
            int source,
            int recvtag) {
        return call(() -> {
            Buffer<?> data = transfers.outgoing(sendbuf, sendoffset, sendcount, sendtype);
            if (Datatype.isObject(recvtype)) {
                io.tutti.Request send = comm().nonBlocking().send(data, dest, sendtag);
                Status status = transfers.receive(recvbuf, recvoffset, recvcount, recvtype, source, recvtag);
                send.await();
                return status;
            }
            Buffer<?> into = transfers.incoming(recvbuf, recvoffset, recvcount, recvtype);
            long gap = ((long) recvoffset - sendoffset) << recvtype.base.shift;
            boolean overlaps = sendbuf == recvbuf && gap < data.bytes() && -gap < into.bytes();
            return new Status(
                    comm().sendReceive(overlaps ? Views.snapshot(data) : data, dest, sendtag, into, source, recvtag),
                    recvtype);
        });
    }

    /** Like {@link #sendRecv}, with one buffer whose contents the received message replaces. */
    public Status sendRecvReplace(
            @Nullable Object buf, int count, Datatype type, int dest, int sendtag, int source, int recvtag) {
        return Sendrecv_replace(buf, 0, count, type, dest, sendtag, source, recvtag);
    }

    /** Like {@link #sendRecvReplace}, at an offset. */
    public Status Sendrecv_replace(
            @Nullable Object buf,
            int offset,
            int count,
            Datatype type,
            int dest,
            int sendtag,
            int source,
            int recvtag) {
        return Sendrecv(buf, offset, count, type, dest, sendtag, buf, offset, count, type, source, recvtag);
    }

    /** Waits for a message and describes it, but leaves it to be received. */
    public Status probe(int source, int tag) {
        return new Status(call(() -> comm().probe(source, tag)), null);
    }

    /** Same as {@link #probe}. */
    public Status Probe(int source, int tag) {
        return probe(source, tag);
    }

    /** Like {@link #probe}, but returns null instead of waiting. */
    public @Nullable Status iProbe(int source, int tag) {
        return call(() -> comm().tryProbe(source, tag))
                .map(status -> new Status(status, null))
                .orElse(null);
    }

    /** Same as {@link #iProbe}. */
    public @Nullable Status Iprobe(int source, int tag) {
        return iProbe(source, tag);
    }

    /** Packs items at a byte position, and returns the position after them. */
    public int pack(@Nullable Object inbuf, int incount, Datatype type, byte[] outbuf, int position) {
        return Pack(inbuf, 0, incount, type, outbuf, position);
    }

    /** Like {@link #pack}, from an offset. */
    public int Pack(@Nullable Object inbuf, int offset, int incount, Datatype type, byte[] outbuf, int position) {
        run(this::checkOpen);
        return call(() -> Datatype.isObject(type)
                ? slots(inbuf, offset, incount, type).pack(Views.packed(outbuf), position)
                : (int) Views.of(inbuf, offset, incount, type).packInto(Views.packed(outbuf), position));
    }

    /** Unpacks items from a byte position, and returns the position after them. */
    public int unpack(byte[] inbuf, int position, @Nullable Object outbuf, int outcount, Datatype type) {
        return Unpack(inbuf, position, outbuf, 0, outcount, type);
    }

    /** Like {@link #unpack}, to an offset. */
    public int Unpack(byte[] inbuf, int position, @Nullable Object outbuf, int offset, int outcount, Datatype type) {
        run(this::checkOpen);
        return call(() -> Datatype.isObject(type)
                ? slots(outbuf, offset, outcount, type).unpack(Views.packed(inbuf), position)
                : (int) Views.of(outbuf, offset, outcount, type).unpackFrom(Views.packed(inbuf), position));
    }

    /** Returns the bytes that items take when packed. For objects it is a guess of 1 KiB each. */
    public int packSize(int incount, Datatype type) {
        return call(() -> {
            checkOpen();
            long each = Datatype.layoutOf(type).size();
            double bytes =
                    (double) incount * (Datatype.isObject(type) ? (each >> type.base.shift) * BYTES_PER_OBJECT : each);
            if (incount < 0 || bytes > Integer.MAX_VALUE) {
                throw new MpiException(ErrorClass.COUNT, "no array can hold " + incount + " packed items");
            }
            return (int) bytes;
        });
    }

    /** Same as {@link #packSize}. */
    public int Pack_size(int incount, Datatype type) {
        return packSize(incount, type);
    }
}
