package io.tutti.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What earlier releases compiled and stored, as {@code releases/store} made it, works with today's code. */
class ReleasesTest extends Jobs {
    static List<Path> releases() throws IOException {
        try (Stream<Path> entries = Files.list(Path.of("releases").toAbsolutePath())) {
            return entries.filter(Files::isDirectory).toList();
        }
    }

    @ParameterizedTest
    @MethodSource("releases")
    void itsProgramsRun(Path release) throws Exception {
        String run = "run -n 2 --local-nodes 2 -cp";
        String jar = release.resolve("programs.jar").toString();
        for (String sample : List.of("ConjugateGradient", "SampleSort")) {
            assertThat(tutti(run, jar, "io.tutti.samples." + sample).finish().cleanOutput())
                    .anyMatch(line -> line.contains("verified"));
        }
    }

    @ParameterizedTest
    @MethodSource("releases")
    void itsJvmFlagsAreEnough(Path release) throws Exception {
        // Behind a shell, the launcher adds no flags of its own.
        String java = "exec \"$0\" $(cat \"$1/jvm-flags.txt\") -cp \"$1/programs.jar:$2\" Dialects";
        Running job = tutti("run -n 2 --local-nodes 2 sh -c", java, JAVA, release.toString(), launcherClassPath());
        assertThat(job.finish().cleanOutput()).containsExactly("sum 3", "sum 3");
    }

    @ParameterizedTest
    @MethodSource("releases")
    void itsCheckpointGoesOnUnderItsSettingsAndRules(Path release) throws Exception {
        for (String file : List.of("job.conf", "rules.json", "heat-10")) {
            Files.copy(release.resolve(file), directory.resolve(file));
        }
        Running job =
                tutti("run -n 2 --settings job.conf heat --tolerance -1 --restart heat-10 --steps 20 --checkpoint now");
        assertThat(job.finish().cleanOutput()).contains("restarted from heat-10 at step 10");
        assertThat(directory.resolve("now")).hasSameBinaryContentAs(release.resolve("heat-20"));
    }
}
