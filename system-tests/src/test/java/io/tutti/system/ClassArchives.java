package io.tutti.system;

import io.tutti.internal.launcher.program.Installation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Class-data archives like those of {@code bin/tutti}, made once. They halve the time that these tests take. */
final class ClassArchives {
    private static final Path DIRECTORY = Path.of("target").toAbsolutePath();

    /** The launcher's flags that use them. Java ignores an archive that is missing or does not fit. */
    static final List<String> FLAGS = make();

    private ClassArchives() {}

    private static List<String> make() {
        try {
            String all = Jobs.launcherClassPath();
            Process library = Jobs.java("-cp", all, Jobs.MAIN, "classpath");
            // Both ranks of the job would write one list, so only the first does.
            String rank = "[ $TUTTI_RANK = 0 ] && list=-XX:DumpLoadedClassList=rank.classes; exec \"$0\" $list "
                    + String.join(" ", Installation.jvmFlags()) + " -cp \"$1\" io.tutti.samples.Pi";
            List<String> job =
                    new ArrayList<>(List.of("-XX:DumpLoadedClassList=launcher.classes", "-cp", all, Jobs.MAIN));
            job.addAll(List.of("run -n 2 --local-nodes 2 --timeout 90 sh -c".split(" ")));
            job.addAll(List.of(rank, Jobs.JAVA, all));
            Jobs.linesOf(Jobs.java(job.toArray(String[]::new)));
            List.of(dump("launcher", all), dump("rank", String.join("", Jobs.linesOf(library))))
                    .forEach(Jobs::linesOf);
            return List.of(
                    "-XX:SharedArchiveFile=" + DIRECTORY.resolve("launcher.jsa"),
                    "-Xlog:cds=off",
                    "-Dtutti.rankArchive=" + DIRECTORY.resolve("rank.jsa"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Process dump(String name, String classPath) throws IOException {
        return Jobs.java(
                "-Xshare:dump",
                "-XX:SharedClassListFile=" + name + ".classes",
                "-XX:SharedArchiveFile=" + name + ".jsa",
                "-cp",
                classPath);
    }
}
