package io.tutti.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.Mpi;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The ways to name a program, and the mistakes that users make there. */
class CommandLineTest extends Jobs {
    private static final String[] AWKWARD = {"-n", "@words", "", "a  b", "--", "--help", "$HOME", "'\"\\", "*"};

    public static final class Echo {
        public static void main(String[] args) {
            try (Mpi mpi = Mpi.init()) {
                System.out.println(mpi.world().rank() + "/" + mpi.world().size() + Arrays.toString(args));
            }
        }
    }

    @Test
    void runsAMainClass() throws Exception {
        assertEchoes("-cp", TEST_CLASSES, Echo.class.getName());
    }

    @Test
    void runsAJavaCommandLine() throws Exception {
        assertEchoes(JAVA, "-Xmx64m", "-cp", TEST_CLASSES, Echo.class.getName());
    }

    @Test
    void runsAJarWithTheClassPathOfItsManifest() throws Exception {
        writeJar("my app.jar", Echo.class.getName(), TEST_CLASSES);
        assertEchoes("-jar", "my app.jar");
    }

    @Test
    void runsASourceFileAsAWindowsEditorSavesIt() throws Exception {
        String source = """
                \uFEFFpackage demo;
                public class Echo {
                    public static void main(String[] args) {
                        try (var mpi = io.tutti.Mpi.init()) {
                            System.out.println(mpi.world().rank() + "/2" + java.util.Arrays.toString(args));
                        }
                    }
                }
                """;
        Files.writeString(directory.resolve("my echo.java"), source.replace("\n", "\r\n"));
        assertEchoes("my echo.java");
    }

    @Test
    void aSourceFileFindsTheSourcesBesideItAndInItsTree() throws Exception {
        Path own = Files.createDirectories(directory.resolve("src/a/b"));
        Files.writeString(own.resolve("Helper.java"), "\uFEFFpackage a.b; class Helper extends a.Base {}");
        Files.writeString(own.resolve("../Base.java"), "package a; public class Base { public static int n = 7; }");
        Files.writeString(
                own.resolve("Main.java"),
                "package a.b; class Main { public static void main(String[] a) { System.out.println(Helper.n); } }");
        assertThat(tutti("run -n 1 src/a/b/Main.java").finish().cleanOutput()).containsExactly("7");
    }

    @Test
    void printsItsVersion() throws Exception {
        assertThat(tutti("--version").finish().cleanOutput())
                .singleElement()
                .asString()
                .startsWith("Tutti ");
    }

    @Test
    void printsWhatAPlainJavaCommandNeeds() throws Exception {
        String classPath = tutti("classpath").finish().cleanOutput().get(0);
        assertThat(classPath)
                .contains("aeron-client", "/tracing/target")
                .doesNotContain("picocli", "/samples/target", "/launcher/target", "/testkit/target", "/junit-")
                .doesNotContain("/trace-report/target");

        List<String> java = new ArrayList<>(List.of(JAVA, "-cp", classPath + ":" + TEST_CLASSES));
        java.addAll(List.of(tutti("jvm-flags").finish().cleanOutput().get(0).split(" ")));
        java.add(Echo.class.getName());
        assertThat(start(java).finish().cleanOutput()).containsExactly("0/1[]");
    }

    @Test
    void helpShowsOptionsAndSamples() throws Exception {
        assertThat(String.join("\n", tutti("run --help").finish().cleanOutput()))
                .contains("--local-nodes", "--transport", "--timeout", "heat");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "run -n 3 com.example.Missing        | cannot find 'com.example.Missing'",
                "run -n 3 java.lang.String           | java.lang.String has no main method",
                "run -n 3 -jar lost.jar              | cannot find class Lost",
                "run -n 3 Broken.java                | Broken.java:1: error",
                "run -n 3 JAVA -Xnonsense Main       | -Xnonsense",
                "run -n 3 JAVA Missing               | Could not find or load main class Missing",
                "run --nonsense heat                 | --nonsense",
                "run -n 0 heat                       | -n must be from 1 to 4096, not 0",
                "run -n 2 --local-nodes 3 heat       | --local-nodes must be from 1 to the 2 ranks, not 3",
                "run --transport pigeon heat         | pigeon",
                "run -n 4096 --transport ipc nothing | too little shared memory",
                "bench --sizes 8,huge                | 'huge' is not a size",
                "bench --cases latency:2GiB          | '2GiB' is not a size from 0 to 1024M",
            })
    void aMistakeGetsOneMessage(String line, String message) throws Exception {
        writeJar("lost.jar", "Lost", TEST_CLASSES);
        Files.writeString(directory.resolve("Broken.java"), "class Broken { int x = true; }");
        String[] words = Arrays.stream(line.split(" "))
                .map(word -> word.equals("JAVA") ? JAVA : word)
                .toArray(String[]::new);

        Running.Result result =
                tutti(words[0], Arrays.copyOfRange(words, 1, words.length)).finish();

        assertThat(result.failure(2))
                .startsWith("tutti: ")
                .containsOnlyOnce(message)
                .doesNotContain("\tat ");
        assertThat(result.out()).isEmpty();
    }

    private void assertEchoes(String... program) throws Exception {
        Files.writeString(directory.resolve("words"), "must not be read");
        List<String> words = new ArrayList<>(List.of(program));
        words.addAll(List.of(AWKWARD));
        assertThat(tutti("run -n 2", words.toArray(String[]::new)).finish().cleanOutput())
                .containsExactlyInAnyOrder("0/2" + Arrays.toString(AWKWARD), "1/2" + Arrays.toString(AWKWARD));
    }
}
