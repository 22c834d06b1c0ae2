import io.tutti.Communicator;
import io.tutti.Mpi;
import io.tutti.buffer.Buffer;
import io.tutti.op.DoubleOp;
import java.util.Locale;

/** Prints the mean time of an 8-byte allreduce in a job's seconds 1, 2, 4 and 8, as rows named by its argument. */
public final class FirstSeconds {
    private static final int SECONDS = 8;
    private static final int CALLS_PER_CLOCK_READ = 16;

    private FirstSeconds() {}

    public static void main(String[] args) {
        try (Mpi mpi = Mpi.init()) {
            long startNs = System.nanoTime();
            double[] micros = new double[SECONDS + 1];
            for (int second = 1; second <= SECONDS; second++) {
                micros[second] = meanMicros(mpi.world(), startNs + second * 1_000_000_000L);
            }
            for (int second = 1; mpi.world().rank() == 0 && second <= SECONDS; second *= 2) {
                System.out.printf(Locale.ROOT, "%s: second %d,8,%.3f,us,%n", args[0], second, micros[second]);
            }
        }
    }

    /** What is reduced is whether any rank has seen the time run out, so all stop after the same call. */
    private static double meanMicros(Communicator world, long endNs) {
        double[] own = {0};
        double[] isOver = {0};
        Buffer<double[]> in = Buffer.of(own);
        Buffer<double[]> out = Buffer.of(isOver);
        long beginNs = System.nanoTime();
        long calls = 0;
        do {
            own[0] = ++calls % CALLS_PER_CLOCK_READ == 0 && System.nanoTime() - endNs > 0 ? 1 : 0;
            world.allreduce(in, out, DoubleOp.MAX);
        } while (isOver[0] == 0);
        return (System.nanoTime() - beginNs) / 1e3 / calls;
    }
}
