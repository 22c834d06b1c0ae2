package io.tutti.system;

import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The scripts in {@code bin}, in a checkout whose Maven is a stand-in that hands over the classes under test. */
class ScriptsTest extends Jobs {
    private static final String MAVEN = """
            #!/bin/sh
            echo build >>builds
            echo "Maven chatters"
            [ ! -e broken ] || exit 1
            sleep 1
            mkdir -p tutti-1/lib
            cp ../stand-in.jar tutti-1/lib
            touch tutti-1/archives # so that there is no place for class-data archives, which jobs can do without
            tar -czf target/tutti-1.tar.gz tutti-1
            """;

    private Path checkout;
    private Path source;

    @BeforeEach
    void makeCheckout() throws IOException {
        checkout = Files.createDirectories(directory.resolve("my checkout/bin")).getParent();
        source = Files.createDirectories(checkout.resolve("launcher/src/main"));
        Files.createFile(checkout.resolve("pom.xml"));
        Files.createFile(checkout.resolve("launcher/pom.xml"));
        Path links = Files.createDirectory(directory.resolve("links"));
        for (String script : List.of("tutti", "mpiexec")) {
            Files.copy(Path.of("..", "bin", script), checkout.resolve("bin").resolve(script), COPY_ATTRIBUTES);
            Files.createSymbolicLink(links.resolve(script), Path.of("../my checkout/bin", script));
        }
        Files.writeString(links.resolve("mvn"), MAVEN).toFile().setExecutable(true);
        writeJar("stand-in.jar", "None", launcherClassPath());
        environment.put("PATH", links + ":" + System.getenv("PATH"));
        environment.put("JAVA_HOME", System.getProperty("java.home"));
    }

    @Test
    void buildsOnceForTwoAtATimeAndAgainAfterAChange() throws Exception {
        Running first = shell("tutti jvm-flags");
        Running second = shell("LC_ALL=C mpiexec -n 2 echo \"$(printf 'caf\\303\\251  au lait')\"");
        assertThat(first.finish().cleanOutput()).singleElement().asString().startsWith("--add-opens");
        assertThat(second.finish().cleanOutput()).containsExactly("café  au lait", "café  au lait");
        assertThat(checkout.resolve("builds")).hasContent("build");

        Files.setLastModifiedTime(source, FileTime.from(Instant.now()));
        Files.createFile(checkout.resolve("broken"));
        Running.Result failed = shell("tutti jvm-flags").finish();
        assertThat(failed.failure(2)).contains("Maven chatters", "the build failed");
        assertThat(failed.out()).isEmpty();
    }

    private Running shell(String script) throws IOException {
        return start(List.of("sh", "-c", script));
    }
}
