import io.tutti.Communicator;
import io.tutti.FileMode;
import io.tutti.FileView;
import io.tutti.Info;
import io.tutti.Mpi;
import io.tutti.ParallelFile;
import io.tutti.buffer.Buffer;
import io.tutti.buffer.Datatype;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.LongStream;

/**
 * Times a collective write whose ranks take turns every 8 bytes, beside one that gives each rank a block. The arguments
 * are hints: a key, its value, and so on.
 */
public final class InterleavedWrite {
    private static final int FILE_BYTES = 48 << 20;
    private static final int WARM_UP_ROUNDS = 8;
    private static final int ROUNDS = 15;

    public static void main(String[] args) {
        try (Mpi mpi = Mpi.init()) {
            Communicator world = mpi.world();
            Datatype<long[]> type = Datatype.LONG;
            Buffer<long[]> data = Buffer.of(LongStream.range(0, FILE_BYTES / 8 / world.size()).toArray());
            FileView[] views = {
                new FileView(world.rank() * data.bytes(), type, type),
                new FileView(world.rank() * 8L, type, type.resized(0, 8L * world.size()))
            };
            double[][] millis = new double[views.length][WARM_UP_ROUNDS + ROUNDS];
            Path path = Path.of("interleaved.tmp");
            try (ParallelFile file = world.files()
                    .open(path, FileMode.CREATE, FileMode.EXCLUSIVE, FileMode.WRITE_ONLY, FileMode.DELETE_ON_CLOSE)) {
                for (int i = 0; i + 1 < args.length; i += 2) {
                    file.setInfo(Info.of(args[i], args[i + 1]));
                }
                for (int round = 0; round < WARM_UP_ROUNDS + ROUNDS; round++) {
                    for (int kind = 0; kind < views.length; kind++) {
                        file.setSize(0);
                        long startNs = System.nanoTime();
                        file.setView(views[kind]);
                        file.writeAll(data);
                        millis[kind][round] = (System.nanoTime() - startNs) / 1e6;
                    }
                }
            }
            if (world.rank() == 0) {
                double contiguous = median(millis[0]);
                double interleaved = median(millis[1]);
                System.out.printf(
                        "contiguous %.1f ms, interleaved %.1f ms, ratio %.2f%n",
                        contiguous, interleaved, interleaved / contiguous);
            }
        }
    }

    private static double median(double[] millis) {
        return Arrays.stream(millis).skip(WARM_UP_ROUNDS).sorted().toArray()[ROUNDS / 2];
    }
}
