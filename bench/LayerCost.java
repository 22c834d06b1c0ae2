import io.tutti.Communicator;
import io.tutti.buffer.Buffer;
import java.util.Arrays;
import java.util.Locale;
import mpi.MPI;

/** What package mpi adds to a call: one rank sends an int to itself and receives it, by turns through each API. */
public final class LayerCost {
    private static final int PAIRS = 100_000;
    private static final int ROUNDS = 41;

    public static void main(String[] args) {
        MPI.Init(args);
        Communicator self = MPI.COMM_SELF.tutti();
        int[] array = new int[1];
        Buffer<int[]> view = Buffer.of(array);
        double[] direct = new double[ROUNDS];
        double[] layered = new double[ROUNDS];
        for (int round = 0; round < ROUNDS; round++) {
            direct[round] = nanosPerCall(() -> {
                self.send(view, 0, 0);
                self.receive(view, 0, 0);
            });
            layered[round] = nanosPerCall(() -> {
                MPI.COMM_SELF.send(array, 1, MPI.INT, 0, 0);
                MPI.COMM_SELF.recv(array, 1, MPI.INT, 0, 0);
            });
        }
        Arrays.sort(direct);
        Arrays.sort(layered);
        System.out.printf(Locale.ROOT, "ns a call: tutti %.1f, mpi %.1f%n", direct[ROUNDS / 2], layered[ROUNDS / 2]);
        MPI.Finalize();
    }

    private static double nanosPerCall(Runnable pair) {
        long start = System.nanoTime();
        for (int i = 0; i < PAIRS; i++) {
            pair.run();
        }
        return (System.nanoTime() - start) / (2.0 * PAIRS);
    }
}
