package example;

import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Finds the weights behind noisy samples. Its arguments are {@code HOST:PORT [--fail-once]}. */
public final class TrainingJob {
    private static final int SAMPLES = 3000;
    private static final double[] TRUTH = {2, -3, 0.5};

    private TrainingJob() {}

    public static void main(String[] args) throws Exception {
        if (args.length == 0) {
            throw new IllegalArgumentException("give the HOST:PORT at which subtask 0 is to listen");
        }
        Training training = new Training(args[0], UUID.randomUUID().toString(), List.of(args).contains("--fail-once"));
        StreamExecutionEnvironment flink = StreamExecutionEnvironment.getExecutionEnvironment(
                new Configuration().set(RestartStrategyOptions.RESTART_STRATEGY, "fixed-delay"));
        flink.fromSequence(1, SAMPLES)
                .map(TrainingJob::sample)
                // This also makes all subtasks one region, which Flink restarts together.
                .rebalance()
                .transform("train", Types.STRING, training)
                .print();
        flink.execute("training");
    }

    private static double[] sample(long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        double[] sample = random.doubles(Training.FEATURES + 1, -1, 1).toArray();
        sample[Training.FEATURES] /= 10;
        for (int i = 0; i < Training.FEATURES; i++) {
            sample[Training.FEATURES] += TRUTH[i] * sample[i];
        }
        return sample;
    }
}
