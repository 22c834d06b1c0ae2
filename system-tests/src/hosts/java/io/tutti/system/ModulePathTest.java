package io.tutti.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.system.host.EveryLink;
import java.lang.module.ModuleFinder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Test;

class ModulePathTest extends PackagedJobs {
    private static final String SOURCE = "src/hosts/java/io/tutti/system/host/EveryLink.java";

    @Test
    void theNamesStay() {
        assertThat(ModuleFinder.of(INSTALLATION.resolve("lib"), SHADED).findAll())
                .map(module -> module.descriptor().name())
                .filteredOn(name -> name.startsWith("io.tutti."))
                .map(name -> name.substring("io.tutti.".length()))
                .containsExactlyInAnyOrder(("api collectives control datatypes launcher mpi patterns report rma runtime"
                                + " samples shaded tracing transport")
                        .split(" "));
    }

    @Test
    void theOrdinaryArtifactsWorkWithTheFlagsThatTheyAskFor() throws Exception {
        worksWithTheFlagsThatItAsksFor(
                "requires io.tutti.api; requires io.tutti.datatypes;",
                ordinary("(?!launcher|picocli|samples|trace-report)"),
                "--add-opens java.base/jdk.internal.misc=org.agrona"
                        + " --add-modules jdk.unsupported,org.slf4j,com.fasterxml.jackson.core");
    }

    @Test
    void soDoesTheShadedJar() throws Exception {
        worksWithTheFlagsThatItAsksFor(
                "requires io.tutti.shaded;",
                SHADED.toString(),
                "--add-opens java.base/jdk.internal.misc=io.tutti.shaded --add-modules jdk.unsupported");
    }

    private void worksWithTheFlagsThatItAsksFor(String requires, String modulePath, String flags) throws Exception {
        Path descriptor = Files.writeString(
                directory.resolve("module-info.java"), "module app { " + requires + " opens io.tutti.system.host; }");
        String app = directory.resolve("app").toString();
        ToolProvider javac = ToolProvider.findFirst("javac").orElseThrow();
        assertThat(javac.run(System.out, System.err, "-p", modulePath, "-d", app, descriptor.toString(), SOURCE))
                .isZero();
        List<String> command =
                new ArrayList<>(List.of(JAVA, "-p", modulePath + ":" + app, "-m", "app/" + EveryLink.class.getName()));

        assertThat(start(command).finish().failure(1)).contains("Tutti needs these JVM flags: " + flags + "\n");

        command.addAll(1, List.of(flags.split(" ")));
        Running.Result withFlags = start(command).finish();
        assertThat(withFlags.out().lines()).as(withFlags.failure(0)).containsExactlyElementsOf(EveryLink.OUTPUT);
    }
}
