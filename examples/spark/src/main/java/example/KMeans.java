package example;

import io.tutti.Communicator;
import io.tutti.Mpi;
import io.tutti.buffer.Buffer;
import io.tutti.op.DoubleOp;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.BarrierTaskContext;
import scala.collection.Iterator;
import scala.collection.Iterator$;
import scala.runtime.AbstractFunction1;

/** One task of a barrier stage, and one rank. It keeps its own points, and all add up their sums in every step. */
final class KMeans extends AbstractFunction1<Iterator<Double>, Iterator<String>> implements Serializable {
    private static final long serialVersionUID = 1;
    private static final int STEPS = 20;

    private final boolean failsOnce;

    /** If it {@code failsOnce}, rank 1 throws halfway through its first attempt, while the others wait for it. */
    KMeans(boolean failsOnce) {
        this.failsOnce = failsOnce;
    }

    @Override
    public Iterator<String> apply(Iterator<Double> partition) {
        List<Double> points = new ArrayList<>();
        partition.foreach(points::add);
        BarrierTaskContext task = BarrierTaskContext.get();
        int attempt = task.stageAttemptNumber();
        try (Mpi mpi = Mpi.joining(task.partitionId(), task.numPartitions())
                .withAttempt(attempt)
                .join(task::allGather)) {
            double[] centers = mpi.runTask(() -> fit(mpi.world(), points, failsOnce && attempt == 0));
            return Iterator$.MODULE$.single("rank %d in process %d, attempt %d: centers %s"
                    .formatted(mpi.world().rank(), ProcessHandle.current().pid(), attempt, Arrays.toString(centers)));
        }
    }

    private static double[] fit(Communicator world, List<Double> points, boolean fails) {
        double[] centers = {1, 7, 25};
        int k = centers.length;
        for (int step = 0; step < STEPS; step++) {
            if (fails && world.rank() == 1 && step == STEPS / 2) {
                throw new IllegalStateException("this task fails on purpose");
            }
            // The sum of each center's points, and then their counts.
            double[] own = new double[2 * k];
            for (double point : points) {
                int nearest = nearest(centers, point);
                own[nearest] += point;
                own[k + nearest]++;
            }
            double[] all = new double[2 * k];
            world.allreduce(Buffer.of(own), Buffer.of(all), DoubleOp.SUM);
            Arrays.setAll(centers, i -> all[i] / all[k + i]);
        }
        return centers;
    }

    private static int nearest(double[] centers, double point) {
        int nearest = 0;
        for (int i = 1; i < centers.length; i++) {
            if (Math.abs(point - centers[i]) < Math.abs(point - centers[nearest])) {
                nearest = i;
            }
        }
        return nearest;
    }
}
