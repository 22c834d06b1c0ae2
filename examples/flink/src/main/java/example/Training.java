package example;

import io.tutti.Communicator;
import io.tutti.Mpi;
import io.tutti.buffer.Buffer;
import io.tutti.op.DoubleOp;
import io.tutti.op.LongOp;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.BoundedOneInput;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/**
 * Fits a linear model by gradient descent. Each subtask is a rank: it keeps the samples that Flink hands it, and all
 * add up their gradients in every step. A sample is its features and then its label.
 */
final class Training extends AbstractStreamOperator<String>
        implements OneInputStreamOperator<double[], String>, BoundedOneInput {
    static final int FEATURES = 3;

    private static final long serialVersionUID = 1;
    private static final int STEPS = 200;
    private static final double RATE = 1;

    private final String address;
    private final String secret;
    private final boolean failsOnce;
    private transient List<double[]> samples;
    private transient Mpi mpi;

    /** If it {@code failsOnce}, rank 1 throws halfway through its first attempt, while the others wait for it. */
    Training(String address, String secret, boolean failsOnce) {
        this.address = address;
        this.secret = secret;
        this.failsOnce = failsOnce;
    }

    @Override
    public void open() {
        TaskInfo task = getRuntimeContext().getTaskInfo();
        samples = new ArrayList<>();
        mpi = Mpi.joining(task.getIndexOfThisSubtask(), task.getNumberOfParallelSubtasks())
                .withAttempt(task.getAttemptNumber())
                .join(address, secret);
    }

    @Override
    public void processElement(StreamRecord<double[]> sample) {
        samples.add(sample.getValue());
    }

    @Override
    public void endInput() {
        output.collect(new StreamRecord<>(mpi.runTask(this::fit)));
    }

    private String fit() {
        Communicator world = mpi.world();
        int attempt = getRuntimeContext().getTaskInfo().getAttemptNumber();
        long total = world.allreduce((long) samples.size(), LongOp.SUM);
        double[] weights = new double[FEATURES];
        double[] gradient = new double[FEATURES];
        for (int step = 0; step < STEPS; step++) {
            if (failsOnce && attempt == 0 && world.rank() == 1 && step == STEPS / 2) {
                throw new IllegalStateException("this subtask fails on purpose");
            }
            world.allreduce(Buffer.of(gradientAt(weights)), Buffer.of(gradient), DoubleOp.SUM);
            Arrays.setAll(weights, i -> weights[i] - RATE * gradient[i] / total);
        }
        return "rank %d, attempt %d: %d samples in all, weights %s"
                .formatted(world.rank(), attempt, total, Arrays.toString(weights));
    }

    private double[] gradientAt(double[] weights) {
        double[] gradient = new double[FEATURES];
        for (double[] sample : samples) {
            double error = -sample[FEATURES];
            for (int i = 0; i < FEATURES; i++) {
                error += weights[i] * sample[i];
            }
            for (int i = 0; i < FEATURES; i++) {
                gradient[i] += error * sample[i];
            }
        }
        return gradient;
    }

    @Override
    public void close() throws Exception {
        if (mpi != null) {
            mpi.close();
        }
        super.close();
    }
}
