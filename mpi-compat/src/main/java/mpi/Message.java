package mpi;

import io.tutti.error.ErrorClass;
import org.jspecify.annotations.Nullable;

/** A message that a probe took out of matching. It is null before the probe and after the receive. */
public final class Message {
    private io.tutti.@Nullable Message claimed;
    private Comm origin = MPI.COMM_WORLD;

    /** Creates a null message. */
    public Message() {}

    /** Returns whether there is nothing to receive. */
    public boolean isNull() {
        return claimed == null;
    }

    /** Returns whether it comes from {@link MPI#PROC_NULL}. */
    public boolean isNoProc() {
        return claimed != null && claimed.status().source() == MPI.PROC_NULL;
    }

    /** Waits for a message, and keeps it here. */
    public Status mProbe(int source, int tag, Comm comm) {
        return keep(Job.call(() -> Comm.checked(comm)).call(() -> comm.comm().claim(source, tag)), comm);
    }

    /** Like {@link #mProbe}, but returns null instead of waiting. */
    public @Nullable Status imProbe(int source, int tag, Comm comm) {
        return Job.call(() -> Comm.checked(comm))
                .call(() -> comm.comm().tryClaim(source, tag))
                .map(message -> keep(message, comm))
                .orElse(null);
    }

    private Status keep(io.tutti.Message message, Comm comm) {
        claimed = message;
        origin = comm;
        return new Status(message.status(), null);
    }

    /** Receives the message. */
    public Status mRecv(@Nullable Object buf, int count, Datatype type) {
        return imRecv(buf, count, type).waitStatus();
    }

    /** Starts to receive the message. A call that is refused leaves it here. */
    public Request imRecv(@Nullable Object buf, int count, Datatype type) {
        Request request = origin.call(() -> {
            io.tutti.Message message = Arguments.present(claimed, ErrorClass.REQUEST, "message");
            if (!Datatype.isObject(type)) {
                return new Request(origin, message.startReceive(Views.ofAtMost(buf, 0, count, type)), type);
            }
            Slots slots = origin.slots(buf, 0, count, type);
            byte[] bytes = slots.roomFor(message.status().bytes());
            Request receive = new Request(origin, message.startReceive(Views.packed(bytes)), type);
            receive.delivery = ended -> slots.decode(bytes);
            return receive;
        });
        claimed = null;
        return request;
    }
}
