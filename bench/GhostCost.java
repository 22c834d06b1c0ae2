import com.sun.management.ThreadMXBean;
import io.tutti.Communicator;
import io.tutti.Grid;
import io.tutti.Mpi;
import io.tutti.PersistentRequest;
import io.tutti.Request;
import io.tutti.array.ArrayLayout;
import io.tutti.array.DistributedArray;
import io.tutti.array.Stencil;
import io.tutti.buffer.Buffer;
import io.tutti.buffer.Datatype;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Times the exchange of a periodic cube's faces, by turns with exchangeGhosts and in two ways by hand: with
 * sendReceive, and with persistent requests. Both use subarrays of the same memory.
 */
public final class GhostCost {
    private static final int WARM_UP_ROUNDS = 100;
    private static final int ROUNDS = 201;

    private record Face(Buffer<double[]> out, int destination, Buffer<double[]> in, int source) {}

    public static void main(String[] args) {
        try (Mpi mpi = Mpi.init()) {
            for (int n : new int[] {8, 32, 128}) {
                Grid grid = Grid.balanced(mpi.world().size(), 0, 0, 0).periodicIn(0, 1, 2);
                ArrayLayout layout = ArrayLayout.of(grid, n, n, n).withGhosts(Stencil.STAR, 1);
                try (DistributedArray<double[]> array = DistributedArray.of(mpi.world(), Datatype.DOUBLE, layout)) {
                    compare(mpi.world(), array, n);
                }
            }
        }
    }

    private static void compare(Communicator world, DistributedArray<double[]> array, int n) {
        Face[] faces = facesOf(array, world.rank());
        PersistentRequest[] requests = new PersistentRequest[2 * faces.length];
        for (int i = 0; i < faces.length; i++) {
            requests[i] = world.persistent().receive(faces[i].in, faces[i].source, i);
            requests[faces.length + i] = world.persistent().send(faces[i].out, faces[i].destination, i);
        }
        Runnable[] ways = {
            array::exchangeGhosts,
            () -> {
                for (Face face : faces) {
                    world.sendReceive(face.out, face.destination, 0, face.in, face.source, 0);
                }
            },
            () -> {
                PersistentRequest.startAll(requests);
                Request.awaitAll(requests);
            }
        };
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        int calls = 4096 / n / 2;
        double[][] micros = new double[ways.length][WARM_UP_ROUNDS + ROUNDS];
        double[] allocated = new double[WARM_UP_ROUNDS + ROUNDS];
        for (int round = 0; round < WARM_UP_ROUNDS + ROUNDS; round++) {
            for (int way = 0; way < ways.length; way++) {
                world.barrier();
                long bytesBefore = threads.getCurrentThreadAllocatedBytes();
                long startNs = System.nanoTime();
                for (int call = 0; call < calls; call++) {
                    ways[way].run();
                }
                micros[way][round] = (System.nanoTime() - startNs) / 1e3 / calls;
                if (way == 0) {
                    allocated[round] = (double) (threads.getCurrentThreadAllocatedBytes() - bytesBefore) / calls;
                }
            }
        }
        double[] medians = Arrays.stream(micros).mapToDouble(GhostCost::median).toArray();
        if (world.rank() == 0) {
            System.out.printf(
                    "%d cubed: exchangeGhosts %.2f us and %.1f bytes, "
                            + "sendReceive %.2f us, persistent %.2f us, ratio %.2f%n",
                    n, medians[0], median(allocated), medians[1], medians[2],
                    medians[0] / Math.min(medians[1], medians[2]));
        }
    }

    private static Face[] facesOf(DistributedArray<double[]> array, int rank) {
        List<Face> faces = new ArrayList<>();
        for (int d = 0; d < 3; d++) {
            Grid.Shift up = array.layout().grid().shift(rank, d, 1);
            int last = array.block().length(d);
            faces.add(new Face(plane(array, d, last), up.destination(), plane(array, d, 0), up.source()));
            faces.add(new Face(plane(array, d, 1), up.source(), plane(array, d, last + 1), up.destination()));
        }
        return faces.toArray(new Face[0]);
    }

    private static Buffer<double[]> plane(DistributedArray<double[]> array, int dimension, int index) {
        long[] sizes = new long[3];
        long[] lengths = new long[3];
        long[] starts = new long[3];
        for (int d = 0; d < 3; d++) {
            sizes[d] = array.block().length(d) + 2;
            lengths[d] = d == dimension ? 1 : sizes[d] - 2;
            starts[d] = d == dimension ? index : 1;
        }
        return Buffer.of(array.data(), Datatype.DOUBLE.subarray(sizes, lengths, starts, Datatype.Order.ROW_MAJOR));
    }

    private static double median(double[] values) {
        return Arrays.stream(values).skip(WARM_UP_ROUNDS).sorted().toArray()[ROUNDS / 2];
    }
}
