import io.tutti.Communicator;
import io.tutti.NonBlocking;
import io.tutti.Request;
import io.tutti.Window;
import io.tutti.buffer.Buffer;
import io.tutti.op.IntOp;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.Locale;
import java.util.function.IntConsumer;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Win;

/** What package mpi adds to a call: one rank makes the same calls on itself, by turns through each API. */
public final class LayerCost {
    private static final int CALLS_PER_ROUND = 3_200;
    private static final int IN_FLIGHT = 32;
    private static final int ROUNDS = 301;
    private static final long WARM_UP_NS = 700_000_000;

    public static void main(String[] args) {
        MPI.Init(args);
        Intracomm layer = MPI.COMM_SELF;
        Communicator self = layer.tutti();
        int[] array = new int[2];
        int[] sum = new int[1];
        Buffer<int[]> view = Buffer.of(array, 0, 1);
        Buffer<int[]> sumView = Buffer.of(sum);
        compare(
                "send, receive",
                2,
                turn -> {
                    self.send(view, 0, 0);
                    self.receive(view, 0, 0);
                },
                turn -> {
                    layer.send(array, 1, MPI.INT, 0, 0);
                    layer.recv(array, 1, MPI.INT, 0, 0);
                });
        compare(
                "the same, offsets change",
                2,
                turn -> {
                    self.send(Buffer.of(array, turn & 1, 1), 0, 0);
                    self.receive(Buffer.of(array, turn & 1, 1), 0, 0);
                },
                turn -> {
                    layer.Send(array, turn & 1, 1, MPI.INT, 0, 0);
                    layer.Recv(array, turn & 1, 1, MPI.INT, 0, 0);
                });
        compare("barrier", 1, turn -> self.barrier(), turn -> layer.barrier());
        compare(
                "allreduce",
                1,
                turn -> self.allreduce(view, sumView, IntOp.SUM),
                turn -> layer.allReduce(array, sum, 1, MPI.INT, MPI.SUM));
        compareRequests(layer, array, view);
        compareWindows(layer);
        MPI.Finalize();
    }

    private static void compareRequests(Intracomm layer, int[] array, Buffer<int[]> view) {
        NonBlocking calls = layer.tutti().nonBlocking();
        Request[] own = new Request[2 * IN_FLIGHT];
        mpi.Request[] layered = new mpi.Request[own.length];
        compare(
                "non-blocking, and a wait",
                own.length,
                turn -> {
                    for (int i = 0; i < own.length; i += 2) {
                        own[i] = calls.receive(view, 0, 0);
                        own[i + 1] = calls.send(view, 0, 0);
                    }
                    Request.awaitAll(own);
                },
                turn -> {
                    for (int i = 0; i < layered.length; i += 2) {
                        layered[i] = layer.iRecv(array, 1, MPI.INT, 0, 0);
                        layered[i + 1] = layer.iSend(array, 1, MPI.INT, 0, 0);
                    }
                    mpi.Request.waitAll(layered);
                });
    }

    @SuppressWarnings("unchecked")
    private static void compareWindows(Intracomm layer) {
        LongBuffer operand = MPI.newLongBuffer(1);
        LongBuffer old = MPI.newLongBuffer(1);
        Buffer<long[]> view = Buffer.of(operand);
        Win win = new Win(1, 1, MPI.INFO_NULL, layer, operand, Win.FLAVOR_PRIVATE);
        Window<long[]> window = (Window<long[]>) win.tutti();
        win.lockAll(0);
        compare(
                "put and flush",
                1,
                turn -> {
                    window.put(view, 0, 0);
                    window.flush(0);
                },
                turn -> {
                    win.put(operand, 1, MPI.LONG, 0, 0, 1, MPI.LONG);
                    win.flush(0);
                });
        compare(
                "fetch-and-add and flush",
                1,
                turn -> {
                    window.longs().add(0, 0, 1);
                    window.flush(0);
                },
                turn -> {
                    win.fetchAndOp(operand, old, MPI.LONG, 0, 0, MPI.SUM);
                    win.flush(0);
                });
        win.unlockAll();
        win.free();
    }

    private static void compare(String name, int calls, IntConsumer direct, IntConsumer layered) {
        for (long start = System.nanoTime(); System.nanoTime() - start < WARM_UP_NS; ) {
            nanosPerCall(direct, calls);
            nanosPerCall(layered, calls);
        }
        double[] own = new double[ROUNDS];
        double[] added = new double[ROUNDS];
        for (int round = 0; round < ROUNDS; round++) {
            own[round] = nanosPerCall(direct, calls);
            added[round] = nanosPerCall(layered, calls) - own[round];
        }
        Arrays.sort(own);
        Arrays.sort(added);
        System.out.printf(Locale.ROOT, "%-26s %6.1f ns a call, %+5.1f%n", name, own[ROUNDS / 2], added[ROUNDS / 2]);
    }

    private static double nanosPerCall(IntConsumer turn, int calls) {
        int turns = CALLS_PER_ROUND / calls;
        long start = System.nanoTime();
        for (int i = 0; i < turns; i++) {
            turn.accept(i);
        }
        return (System.nanoTime() - start) / (double) (turns * calls);
    }
}
