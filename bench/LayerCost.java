import io.tutti.Communicator;
import io.tutti.buffer.Buffer;
import io.tutti.op.IntOp;
import java.util.Arrays;
import java.util.Locale;
import java.util.function.IntConsumer;
import mpi.Intracomm;
import mpi.MPI;

/** What package mpi adds to a call: one rank makes the same calls on itself, by turns through each API. */
public final class LayerCost {
    private static final int TURNS = 50_000;
    private static final int ROUNDS = 61;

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
        MPI.Finalize();
    }

    private static void compare(String name, int calls, IntConsumer direct, IntConsumer layered) {
        double[] own = new double[ROUNDS];
        double[] added = new double[ROUNDS];
        for (int round = 0; round < ROUNDS; round++) {
            own[round] = nanosPerTurn(direct) / calls;
            added[round] = nanosPerTurn(layered) / calls - own[round];
        }
        Arrays.sort(own);
        Arrays.sort(added);
        System.out.printf(Locale.ROOT, "%-26s %6.1f ns a call, %+5.1f%n", name, own[ROUNDS / 2], added[ROUNDS / 2]);
    }

    private static double nanosPerTurn(IntConsumer turn) {
        long start = System.nanoTime();
        for (int i = 0; i < TURNS; i++) {
            turn.accept(i);
        }
        return (System.nanoTime() - start) / (double) TURNS;
    }
}
