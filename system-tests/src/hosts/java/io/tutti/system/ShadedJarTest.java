package io.tutti.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.system.host.EveryLink;
import io.tutti.system.host.WithOwnPekko;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ShadedJarTest extends PackagedJobs {
    @Test
    void holdsAllOfTuttiAndNothingThatAHostCouldMistakeForItsOwn() throws IOException {
        List<String> shaded = filesIn(SHADED.toString());
        List<String> expected = filesIn(ordinary("(?!launcher|samples|trace-report)"));
        expected.removeIf(name -> !name.matches("(io/tutti|mpi)/.*") || name.startsWith("io/tutti/pekko/"));

        assertThat(shaded)
                .allMatch(name -> name.matches("(io/tutti|mpi|META-INF/maven)/.*|META-INF/[^/]*|LICENSE|NOTICE"))
                .contains("mpi/CartComm.class", "mpi/Cartcomm.class");
        shaded.removeIf(name -> !name.matches("(io/tutti|mpi)/.*") || name.startsWith("io/tutti/internal/shaded/"));
        assertThat(shaded.stream().sorted())
                .containsExactlyElementsOf(expected.stream().sorted().toList());
    }

    @Test
    void worksAlone() throws Exception {
        assertThat(host(EveryLink.class, SHADED.toString()).cleanOutput()).isEqualTo(EveryLink.OUTPUT);
    }

    @Test
    void worksBehindOldLibrariesAndThePropertiesThatAreMeantForThem() throws Exception {
        String old = others(
                "aeron-all-1.44.1 scala-library-2.12.20 jackson-core-2.12.7 slf4j-api-1.7.36" + " slf4j-simple-1.7.36");
        Running.Result host = host(
                EveryLink.class,
                old + ":" + SHADED,
                "-Daeron.sender.idle.strategy=org.agrona.concurrent.BusySpinIdleStrategy",
                "-Daeron.CongestionControl.supplier=io.aeron.driver.ext.CubicCongestionControlSupplier",
                "-Dslf4j.provider=org.slf4j.simple.SimpleServiceProvider",
                "-Dpekko.actor.provider=cluster");

        assertThat(host.cleanOutput()).isEqualTo(EveryLink.OUTPUT);
    }

    @ParameterizedTest
    @ValueSource(strings = {"pekko-actor_2.13-1.1.5", "pekko-actor_3-1.1.5 scala3-library_3-3.3.4"})
    void leavesTheHostsActorSystemAlone(String pekko) throws Exception {
        String classPath = SHADED + ":" + others(pekko) + ":" + ordinary("scala-library|config");

        assertThat(host(WithOwnPekko.class, classPath).cleanOutput())
                .containsAll(EveryLink.OUTPUT)
                .contains("Pekko 1.1.5");
    }

    private static List<String> filesIn(String classPath) throws IOException {
        List<String> names = new ArrayList<>();
        for (String path : classPath.split(":")) {
            try (ZipFile jar = new ZipFile(path)) {
                jar.stream()
                        .filter(entry -> !entry.isDirectory())
                        .map(ZipEntry::getName)
                        .forEach(names::add);
            }
        }
        return names;
    }
}
