package io.tutti.system;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Class-data archives like those of {@code bin/tutti}, made once. They halve the time that these tests take. */
final class ClassArchives {
    private static final Path DIRECTORY = Path.of("target").toAbsolutePath();
    private static final String MAIN = "io.tutti.internal.launcher.Tutti";

    /** The launcher's flags that use them. Java ignores an archive that is missing or does not fit. */
    static final List<String> FLAGS = make();

    private ClassArchives() {}

    private static List<String> make() {
        try {
            String all = Jobs.launcherClassPath();
            String library = java("-cp", all, MAIN, "classpath").strip();
            String flags = java("-cp", all, MAIN, "jvm-flags").strip();
            // Both ranks of the job would write one list, so only the first does.
            String rank = "[ $TUTTI_RANK = 0 ] && list=-XX:DumpLoadedClassList=rank.classes; exec \"$0\" $list " + flags
                    + " -cp \"$1\" io.tutti.samples.Pi";
            java(
                    "-XX:DumpLoadedClassList=launcher.classes",
                    "-cp",
                    all,
                    MAIN,
                    "run",
                    "-n",
                    "2",
                    "--local-nodes",
                    "2",
                    "--timeout",
                    "90",
                    "sh",
                    "-c",
                    rank,
                    Jobs.JAVA,
                    all);
            return List.of(
                    "-XX:SharedArchiveFile=" + dump("launcher", all),
                    "-Xlog:cds=off",
                    "-Dtutti.rankArchive=" + dump("rank", library));
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    private static Path dump(String name, String classPath) throws IOException, InterruptedException {
        java(
                "-Xshare:dump",
                "-XX:SharedClassListFile=" + name + ".classes",
                "-XX:SharedArchiveFile=" + name + ".jsa",
                "-cp",
                classPath);
        return DIRECTORY.resolve(name + ".jsa");
    }

    private static String java(String... arguments) throws IOException, InterruptedException {
        Process java = new ProcessBuilder(Stream.concat(Stream.of(Jobs.JAVA), Stream.of(arguments))
                        .toList())
                .directory(DIRECTORY.toFile())
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        String output = new String(java.getInputStream().readAllBytes(), Charset.defaultCharset());
        java.waitFor();
        return output;
    }
}
