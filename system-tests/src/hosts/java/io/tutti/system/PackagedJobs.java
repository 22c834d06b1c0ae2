package io.tutti.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;

/** The base of tests of what {@code mvn package} makes, which they take from the unpacked archive. */
@Tag("hosts")
abstract class PackagedJobs extends Jobs {
    static final String OPENS = "--add-opens=java.base/jdk.internal.misc=ALL-UNNAMED";
    static final Path INSTALLATION = unpack();
    static final Path SHADED = INSTALLATION.resolve("lib/shaded/tutti-shaded.jar");

    private static Path unpack() {
        try {
            Path target = Path.of("target").toAbsolutePath();
            String script = "rm -rf installation && mkdir installation"
                    + " && tar -xzf ../../target/tutti-*.tar.gz -C installation --strip-components 1";
            Process tar = new ProcessBuilder("sh", "-c", script)
                    .directory(target.toFile())
                    .redirectErrorStream(true)
                    .start();
            assertThat(linesOf(tar)).isEmpty();
            return target.resolve("installation");
        } catch (IOException e) {
            throw new IllegalStateException(e);
        }
    }

    /** The class path of the ordinary artifacts' jars whose names begin with a match of this expression. */
    static String ordinary(String names) throws IOException {
        try (Stream<Path> files = Files.list(INSTALLATION.resolve("lib"))) {
            return files.filter(file -> file.getFileName().toString().matches("(" + names + ").*\\.jar"))
                    .map(Path::toString)
                    .sorted()
                    .collect(Collectors.joining(":"));
        }
    }

    /** The class path of these jars, of other versions than Tutti's, which the build has fetched. */
    static String others(String names) {
        return Stream.of(names.split(" "))
                .map(name -> Path.of("target", "other-versions", name + ".jar").toAbsolutePath())
                .peek(jar -> assertThat(jar).exists())
                .map(Path::toString)
                .collect(Collectors.joining(":"));
    }

    Running.Result host(Class<?> main, String classPath, String... options) throws Exception {
        List<String> command = new ArrayList<>(List.of(JAVA, OPENS, "-Dsun.misc.unsafe.memory.access=allow"));
        command.addAll(List.of(options));
        command.addAll(List.of("-cp", classPath + ":" + TEST_CLASSES, main.getName()));
        return start(command).finish();
    }
}
