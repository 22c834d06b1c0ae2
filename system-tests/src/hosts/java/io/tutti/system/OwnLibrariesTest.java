package io.tutti.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.samples.EventStream;
import io.tutti.system.host.WithOwnLibraries;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The archive's {@code tutti run}, with programs that have their own versions of Tutti's libraries. */
class OwnLibrariesTest extends PackagedJobs {
    private static final String MAIN_CLASS = WithOwnLibraries.class.getName();
    private static final String OLD_SLF4J = others("slf4j-api-1.7.36 slf4j-simple-1.7.36");

    @ParameterizedTest
    @ValueSource(strings = {"-cp PATH MAIN", "-jar app.jar", "java -cp PATH MAIN"})
    void theProgramGetsItsOwnAndTuttiStillWorks(String form) throws Exception {
        String classPath = TEST_CLASSES + ":" + OLD_SLF4J + ":" + others("aeron-all-1.44.1 pekko-actor_2.13-1.1.5");
        writeJar("app.jar", MAIN_CLASS, classPath);
        List<String> words = new ArrayList<>(List.of(form.split(" ")));
        words.replaceAll(word -> word.equals("PATH") ? classPath : word.equals("MAIN") ? MAIN_CLASS : word);

        assertThat(runOnTwoNodes(words).failure(0).lines())
                .hasSize(2)
                .containsOnly("[main] INFO program - sum 3 with Aeron 1.44.1 and Pekko 1.1.5");
    }

    @Test
    void itKeepsTheOthersOfTuttisLibrariesAndTheStagesForPekkoStreams() throws Exception {
        String classPath = OLD_SLF4J + ":" + ordinary("samples|picocli");

        Running.Result job = runOnTwoNodes(List.of("-cp", classPath, EventStream.class.getName()));

        assertThat(job.failure(0).lines()).hasSize(2).allMatch(line -> line.endsWith("Slf4jLogger started"));
        assertThat(job.out()).contains("verified");
    }

    @Test
    void aCopyOfOneOfTuttisJarsChangesNothing() throws Exception {
        Files.copy(Path.of(ordinary("agrona")), directory.resolve("copy.jar"));
        Files.writeString(directory.resolve("Origin.java"), """
                class Origin {
                    public static void main(String[] args) {
                        System.out.println(io.tutti.Mpi.class.getResource("Mpi.class"));
                    }
                }
                """);

        assertThat(runOnTwoNodes(List.of("-cp", "copy.jar", "Origin.java")).cleanOutput())
                .hasSize(2)
                .allMatch(line -> line.contains("/lib/api-"));
    }

    private Running.Result runOnTwoNodes(List<String> program) throws Exception {
        environment.put("JAVA_HOME", System.getProperty("java.home"));
        environment.put("XDG_CACHE_HOME", INSTALLATION.resolve("cache").toString());
        List<String> command = new ArrayList<>(List.of(INSTALLATION + "/bin/tutti", "run", "-n", "2"));
        command.addAll(List.of("--local-nodes", "2"));
        command.addAll(program);
        return start(command).finish();
    }
}
