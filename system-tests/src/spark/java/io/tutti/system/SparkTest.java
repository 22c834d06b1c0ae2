package io.tutti.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The jar of {@code examples/spark} on a master with two workers, each of which starts an executor's process. */
@Isolated("a cluster fills the cores")
@Tag("spark")
class SparkTest extends Jobs {
    private static final Path EXAMPLE = Path.of("../examples/spark/target/training.jar");
    private static final Pattern RESULT =
            Pattern.compile("rank (\\d) in process (\\d+), attempt (\\d): centers .(.*).");

    @ParameterizedTest(name = "{0} for Scala {1}, over {2}")
    @CsvSource({"spark-3, 2.12, udp", "spark-4, 2.13, ring"})
    void aStageIsRetriedForTheFailureOfItsTask(String spark, String scala, String transport) throws Exception {
        Path home = Path.of("engines", spark, "target").toAbsolutePath();
        environment.put("SPARK_HOME", home.toString());
        environment.put("SPARK_SCALA_VERSION", scala);
        environment.put("SPARK_LOCAL_IP", "127.0.0.1");
        environment.put("SPARK_LOCAL_DIRS", directory.toString());
        environment.put("TUTTI_TRANSPORT", transport);

        Running.Result job = start(sparkSubmit(home.resolve("jars"))).finish();

        String log = job.failure(0);
        assertThat(log.lines().filter(line -> line.contains("Lost task")))
                .as(log)
                .first()
                .asString()
                .contains("Lost task 1.0 in stage 0.0")
                .endsWith("java.lang.IllegalStateException: this task fails on purpose");
        List<MatchResult> results = RESULT.matcher(job.out()).results().toList();
        assertThat(results).extracting(result -> result.group(1)).containsExactlyInAnyOrder("0", "1");
        assertThat(results).extracting(result -> result.group(2)).doesNotHaveDuplicates();
        assertThat(results).extracting(result -> result.group(3)).containsOnly("1");
        // Tasks that worked alone would differ.
        assertThat(results.get(0).group(4)).isEqualTo(results.get(1).group(4));
        assertThat(Stream.of(results.get(0).group(4).split(", "))
                        .mapToDouble(Double::parseDouble)
                        .toArray())
                .containsExactly(new double[] {0, 10, 20}, within(0.2));
    }

    /** Asks Spark's launcher for the driver's command line, as {@code bin/spark-submit} does. */
    private List<String> sparkSubmit(Path jars) throws Exception {
        List<String> command = new ArrayList<>(List.of(JAVA, "-cp", jars + "/*", "org.apache.spark.launcher.Main"));
        command.addAll(List.of("org.apache.spark.deploy.SparkSubmit", "--master", "local-cluster[2,1,1024]"));
        for (String setting : List.of(
                "spark.executor.extraJavaOptions=--add-opens=java.base/jdk.internal.misc=ALL-UNNAMED",
                "spark.ui.enabled=false",
                "spark.master.rest.enabled=false",
                // The job may be submitted before the executors have come.
                "spark.scheduler.barrier.maxConcurrentTasksCheck.interval=1s",
                "spark.scheduler.barrier.maxConcurrentTasksCheck.maxFailures=80")) {
            command.addAll(List.of("--conf", setting));
        }
        command.addAll(List.of(EXAMPLE.toAbsolutePath().toString(), "--fail-once"));
        return Stream.of(start(command).finish().out().split("\0"))
                .filter(word -> !word.isBlank())
                .map(String::strip)
                .toList();
    }
}
