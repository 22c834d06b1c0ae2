package io.tutti.samples.bench;

import java.util.Arrays;
import java.util.function.Consumer;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Request;
import mpi.Win;
import org.jspecify.annotations.Nullable;

/** The cases again, through package {@code mpi} in Open MPI's dialect. */
final class MpiSteps implements AutoCloseable {
    private static final int TAG = 1;

    private final Intracomm world = MPI.COMM_WORLD;
    private final int last = world.getSize() - 1;
    private final Rig rig;
    private final int size;
    private @Nullable Win window;

    MpiSteps(Rig rig) {
        this.rig = rig;
        size = rig.size();
    }

    /** Allocates the buffers, and returns what is timed. */
    Runnable of(Case measured) {
        int count = (size + Double.BYTES - 1) / Double.BYTES;
        int bytes = measured == Case.ALLTOALL ? Math.multiplyExact(size, last + 1) : (count + 1) * Double.BYTES;
        boolean isSum = measured == Case.REDUCE || measured == Case.ALLREDUCE;
        Object in = memory(bytes, isSum);
        Object out = memory(bytes, isSum);
        return switch (measured) {
            case LATENCY, TAIL ->
                rig.roleOf(
                        () -> {
                            world.send(in, size, MPI.BYTE, last, TAG);
                            world.recv(out, size, MPI.BYTE, last, TAG);
                        },
                        () -> {
                            world.recv(out, size, MPI.BYTE, 0, TAG);
                            world.send(in, size, MPI.BYTE, 0, TAG);
                        });
            case RATE, BANDWIDTH -> stream(in, out);
            case GET -> flushed(win -> win.get(out, size, MPI.BYTE, last, 0, size, MPI.BYTE));
            case PUT -> flushed(win -> win.put(in, size, MPI.BYTE, last, 0, size, MPI.BYTE));
            case FETCHADD -> flushed(win -> win.fetchAndOp(in, out, MPI.LONG, last, 0, MPI.SUM));
            case BARRIER -> world::barrier;
            case BCAST -> () -> world.bcast(in, size, MPI.BYTE, 0);
            case REDUCE -> () -> world.reduce(in, out, count, MPI.DOUBLE, MPI.SUM, 0);
            case ALLREDUCE -> () -> world.allReduce(in, out, count, MPI.DOUBLE, MPI.SUM);
            case ALLTOALL -> () -> world.allToAll(in, size, MPI.BYTE, out, size, MPI.BYTE);
        };
    }

    private Object memory(int bytes, boolean holdsDoubles) {
        if (rig.memory() == Rig.Memory.DIRECT) {
            return Rig.direct(bytes);
        }
        return holdsDoubles ? new double[bytes / Double.BYTES] : new byte[bytes];
    }

    private Runnable stream(Object data, Object ack) {
        Request[] inFlight = new Request[Rig.WINDOW];
        return rig.roleOf(
                () -> {
                    Arrays.setAll(inFlight, i -> world.iSend(data, size, MPI.BYTE, last, TAG));
                    Request.waitAll(inFlight);
                    world.recv(ack, 4, MPI.BYTE, last, TAG);
                },
                () -> {
                    Arrays.setAll(inFlight, i -> world.iRecv(data, size, MPI.BYTE, 0, TAG));
                    Request.waitAll(inFlight);
                    world.send(ack, 4, MPI.BYTE, 0, TAG);
                });
    }

    private Runnable flushed(Consumer<Win> access) {
        Win win = new Win(size + Long.BYTES, 1, MPI.INFO_NULL, world, MPI.newByteBuffer(0), Win.FLAVOR_PRIVATE);
        window = win;
        win.lockAll(0);
        return rig.roleOf(
                () -> {
                    access.accept(win);
                    win.flush(last);
                },
                () -> {});
    }

    @Override
    public void close() {
        if (window != null) {
            window.unlockAll();
            window.free();
        }
    }
}
