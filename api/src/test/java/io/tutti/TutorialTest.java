package io.tutti;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compiles the tutorial's snippets, runs them, and compares what they print with the block that follows each. */
public class TutorialTest {
    private static final List<String> PRINTED = new CopyOnWriteArrayList<>();

    /** Stands in for {@code System.out.println} in the snippets. */
    public static void println(Object line) {
        PRINTED.add(String.valueOf(line));
    }

    @Test
    void everySnippetPrintsWhatThePageSays(@TempDir Path directory) throws Exception {
        String page = Files.readString(Path.of("../docs/tutorial.md"));
        List<String> snippets = blocks(page, "java");
        List<String> outputs = blocks(page, "text");
        assertThat(snippets).hasSizeGreaterThan(1).hasSameSizeAs(outputs);
        compile(snippets, directory);

        try (URLClassLoader loader = new URLClassLoader(
                        new URL[] {directory.toUri().toURL()}, getClass().getClassLoader());
                Ranks ranks = Ranks.over("ring", 4)) {
            Class<?> first = loader.loadClass("First");
            first.getMethod("main", String[].class).invoke(null, (Object) new String[0]);
            assertPrinted(outputs.get(0));
            for (int i = 1; i < snippets.size(); i++) {
                String name = "snippet" + i;
                ranks.run(mpi -> first.getMethod(name, Communicator.class).invoke(null, mpi.world()));
                assertPrinted(outputs.get(i));
            }
        }
    }

    private static List<String> blocks(String page, String language) {
        return Pattern.compile("```" + language + "\\R(.*?)```", Pattern.DOTALL)
                .matcher(page)
                .results()
                .map(block -> block.group(1))
                .toList();
    }

    /** The first snippet is a class, and the others become its methods. */
    private static void compile(List<String> snippets, Path directory) throws Exception {
        StringBuilder source = new StringBuilder(snippets.get(0));
        for (int i = 1; i < snippets.size(); i++) {
            source.insert(
                    source.lastIndexOf("}"),
                    "public static void snippet%d(Communicator world) {%n%s}%n".formatted(i, snippets.get(i)));
        }
        Path file = Files.writeString(
                directory.resolve("First.java"), source.toString().replace("System.out", TutorialTest.class.getName()));
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, "-proc:none", file.toString()))
                .isZero();
    }

    private static void assertPrinted(String expected) {
        assertThat(PRINTED).containsExactlyInAnyOrderElementsOf(expected.lines().toList());
        PRINTED.clear();
    }
}
