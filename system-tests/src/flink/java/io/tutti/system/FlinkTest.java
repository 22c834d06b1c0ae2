package io.tutti.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/**
 * The jar of {@code examples/flink}, submitted by Flink's client to a job manager with two task managers. Each is a
 * process that has Scala 2.12 on its class path, and loads the job in Flink's class loader for user code.
 */
@Isolated("a cluster fills the cores")
@Tag("flink")
class FlinkTest extends Jobs {
    private static final Path JARS = Path.of("engines/flink-2/target/jars").toAbsolutePath();
    private static final Path EXAMPLE = Path.of("../examples/flink/target/training.jar");

    /** Flink's scripts would work out the sizes. */
    private static final String CONFIGURATION = """
            jobmanager.rpc.address: 127.0.0.1
            jobmanager.rpc.port: %d
            jobmanager.bind-host: 127.0.0.1
            rest.address: 127.0.0.1
            rest.port: %d
            rest.bind-address: 127.0.0.1
            taskmanager.host: 127.0.0.1
            taskmanager.bind-host: 127.0.0.1
            cluster.registration.error-delay: 1s
            taskmanager.cpu.cores: 1
            taskmanager.memory.task.heap.size: 256m
            taskmanager.memory.task.off-heap.size: 0m
            taskmanager.memory.framework.heap.size: 128m
            taskmanager.memory.framework.off-heap.size: 128m
            taskmanager.memory.jvm-metaspace.size: 256m
            taskmanager.memory.managed.size: 16m
            taskmanager.memory.network.min: 32m
            taskmanager.memory.network.max: 32m
            taskmanager.memory.jvm-overhead.min: 192m
            taskmanager.memory.jvm-overhead.max: 192m
            """;

    private final List<Running> processes = new ArrayList<>();

    /** They write to the test's directory for as long as they live. */
    @AfterEach
    void stopCluster() throws Exception {
        for (Running running : processes) {
            running.process().destroyForcibly();
            running.finish();
        }
    }

    @Test
    void aJobRestartsForTheFailureOfItsSubtask() throws Exception {
        Files.writeString(directory.resolve("config.yaml"), CONFIGURATION.formatted(freePort(), freePort()));
        environment.put("FLINK_CONF_DIR", directory.toString());
        Running jobManager = flink("runtime.entrypoint.StandaloneSessionClusterEntrypoint", "--configDir", ".");
        List<Running> taskManagers = new ArrayList<>();
        for (int i = 0; i < 2; i++) {
            taskManagers.add(flink("runtime.taskexecutor.TaskManagerRunner", "--configDir", "."));
        }
        for (Running taskManager : taskManagers) {
            taskManager.await(
                    "its registration",
                    () -> !taskManager.process().isAlive()
                            || taskManager.errors().contains("Successful registration"));
            assertThat(taskManager.process().isAlive()).as(taskManager.errors()).isTrue();
        }

        String jar = EXAMPLE.toAbsolutePath().toString();
        flink("client.cli.CliFrontend", "run", "-p", "2", jar, "127.0.0.1:" + freePort(), "--fail-once")
                .finish()
                .failure(0);

        assertThat(jobManager.errors().lines().dropWhile(line -> !line.contains("from RUNNING to FAILED")))
                .as(jobManager.errors())
                .element(1)
                .isEqualTo("java.lang.IllegalStateException: this subtask fails on purpose");
        List<String> results = new ArrayList<>();
        for (Running taskManager : taskManagers) {
            results.addAll(taskManager.awaitLines(1));
        }
        String weights = results.get(0).replaceAll(".*\\[|]", "");
        // The labels are noisy, so subtasks that learnt alone would differ.
        assertThat(results)
                .containsExactlyInAnyOrder(
                        "1> rank 0, attempt 1: 3000 samples in all, weights [" + weights + "]",
                        "2> rank 1, attempt 1: 3000 samples in all, weights [" + weights + "]");
        assertThat(Stream.of(weights.split(", "))
                        .mapToDouble(Double::parseDouble)
                        .toArray())
                .containsExactly(new double[] {2, -3, 0.5}, within(0.02));
    }

    private Running flink(String mainClass, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(JAVA, "-XX:-UsePerfData", "-Djava.io.tmpdir=" + directory));
        // The first two are among those of Flink's own configuration.
        for (String opened : List.of("java.lang", "java.util", "jdk.internal.misc", "sun.nio.ch")) {
            command.add("--add-opens=java.base/" + opened + "=ALL-UNNAMED");
        }
        command.addAll(List.of("-cp", JARS + "/*", "org.apache.flink." + mainClass));
        command.addAll(List.of(arguments));
        Running running = start(command);
        processes.add(running);
        return running;
    }

    private static int freePort() throws IOException {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return free.getLocalPort();
        }
    }
}
