package io.tutti.system.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.tutti.system.flink.Training.Model;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tutti inside Flink's mini-cluster, beside Flink's own Pekko and Kryo. */
class FlinkTest {
    private static final int SUBTASKS = 3;
    private static final int SAMPLES = 3000;
    private static final double[] TRUTH = {2, -3, 0.5};

    /** Flink's own way to collect results does not survive a restart. */
    private static final Queue<Model> LEARNT = new ConcurrentLinkedQueue<>();

    @ParameterizedTest(name = "after {0} failures")
    @ValueSource(ints = {0, 1})
    void subtasksLearnOneModel(int failures) throws Exception {
        LEARNT.clear();
        StreamExecutionEnvironment flink =
                StreamExecutionEnvironment.createLocalEnvironment(SUBTASKS, onLoopback(failures));
        flink.fromSequence(1, SAMPLES)
                .map(FlinkTest::sample)
                .rebalance()
                .transform(
                        "train",
                        TypeInformation.of(Model.class),
                        new Training(freeAddress(), UUID.randomUUID().toString(), failures))
                .map(model -> LEARNT.add(model))
                .sinkTo(new DiscardingSink<>());
        flink.execute();

        List<Model> models = List.copyOf(LEARNT);
        assertThat(models).extracting(Model::rank).containsExactlyInAnyOrder(0, 1, 2);
        assertThat(models).extracting(Model::attempt).containsOnly(failures);
        assertThat(models.stream().mapToInt(Model::samples).sum()).isEqualTo(SAMPLES);
        // The labels are noisy, so subtasks that learnt alone would differ.
        assertThat(models)
                .allSatisfy(model ->
                        assertThat(model.weights()).isEqualTo(models.get(0).weights()));
        assertThat(models.get(0).weights()).containsExactly(TRUTH, within(0.02));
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

    private static Configuration onLoopback(int restarts) {
        return new Configuration()
                .set(RestOptions.BIND_ADDRESS, "127.0.0.1")
                .set(JobManagerOptions.BIND_HOST, "127.0.0.1")
                .set(TaskManagerOptions.BIND_HOST, "127.0.0.1")
                .set(TaskManagerOptions.HOST, "127.0.0.1")
                // Flink does not know that the subtasks depend on each other.
                .set(JobManagerOptions.EXECUTION_FAILOVER_STRATEGY, "full")
                .set(RestartStrategyOptions.RESTART_STRATEGY, "fixed-delay")
                .set(RestartStrategyOptions.RESTART_STRATEGY_FIXED_DELAY_ATTEMPTS, restarts)
                .set(RestartStrategyOptions.RESTART_STRATEGY_FIXED_DELAY_DELAY, Duration.ZERO);
    }

    private static String freeAddress() throws IOException {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return "127.0.0.1:" + free.getLocalPort();
        }
    }
}
