package io.tutti.internal.launcher.program;

import java.io.File;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What a rank runs, in a form from which any host can make its own command line.
 *
 * @param classPath what is added to the class path that the words give
 */
public record Program(Kind kind, List<String> classPath, List<String> words) implements Serializable {
    public static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();

    private static final Set<String> PATH_OPTIONS = Set.of("-cp", "-classpath", "--class-path", "-jar");
    private static final String JOINED_CLASS_PATH = "--class-path=";
    private static final Set<String> OTHER_OPTIONS_WITH_VALUES =
            Set.of("-p", "--module-path", "--add-modules", "--add-opens", "--add-exports", "--add-reads");

    /** What the words are. */
    public enum Kind {
        /** Arguments for the JVM that runs Tutti on the rank's host. */
        OWN_JVM,
        /** A command line that starts with {@code java}, or with a command such as {@code taskset} that runs it. */
        GIVEN_JVM,
        /** Any other command line. */
        COMMAND
    }

    /** Where the entries of a class path are on another host. */
    public interface Relocation {
        List<String> of(List<String> entries) throws IOException;
    }

    /** The command line on this machine. A file that it needs goes into {@code scratch}. */
    public List<String> commandLine(Path scratch, List<String> jvmOptions) throws IOException {
        if (kind == Kind.COMMAND) {
            return words;
        }
        List<String> line = new ArrayList<>();
        if (kind == Kind.OWN_JVM) {
            line.add(JAVA);
            line.addAll(Installation.jvmFlags());
            line.addAll(JitOptions.write(scratch));
            line.addAll(words.get(0).equals("-cp") ? Installation.archiveFlags(classPath) : List.of());
        } else {
            line.addAll(words.subList(0, firstOption()));
            line.addAll(Installation.FLAGS_FOR_ANY_JVM);
        }
        String agentOption = GarbageCollector.mayHaveRegions(jvmOptions) ? "=" + RankAgent.REGIONS : "";
        // A killed JVM would leave its performance counters behind in the temporary directory.
        line.addAll(List.of("-XX:-UsePerfData", "-javaagent:" + AgentJar.write(scratch, classPath) + agentOption));
        line.addAll(jvmOptions);
        return join(line, words.subList(firstOption(), words.size()));
    }

    /** The same program, with the files of its class path in other places. */
    public Program relocated(Relocation relocation) throws IOException {
        if (kind == Kind.COMMAND) {
            return this;
        }
        List<String> moved = new ArrayList<>(words);
        List<String> added = new ArrayList<>(relocation.of(classPath));
        for (int i = firstOption(); i + 1 < words.size() && words.get(i).startsWith("-"); i++) {
            String option = words.get(i);
            if (PATH_OPTIONS.contains(option)) {
                List<String> entries =
                        relocation.of(ClassPath.parse(words.get(++i)).entries());
                if (option.equals("-jar")) {
                    // Its manifest's relative paths lead nowhere from the new place.
                    moved.set(i, entries.get(0));
                    added.addAll(entries);
                    break;
                }
                moved.set(i, String.join(File.pathSeparator, entries));
            } else if (option.startsWith(JOINED_CLASS_PATH)) {
                List<String> entries = ClassPath.parse(option.substring(JOINED_CLASS_PATH.length()))
                        .entries();
                moved.set(i, JOINED_CLASS_PATH + String.join(File.pathSeparator, relocation.of(entries)));
            } else if (OTHER_OPTIONS_WITH_VALUES.contains(option)) {
                i++;
            }
        }
        return new Program(kind, added, moved);
    }

    /** The entries that the words put on the class path. */
    List<String> classPathInWords() throws IOException {
        List<String> all = new ArrayList<>();
        new Program(kind, List.of(), words).relocated(entries -> {
            all.addAll(entries);
            return entries;
        });
        return all;
    }

    /** The same Java program, with more arguments before its own. */
    public Program withFirstArguments(List<String> arguments) {
        int main = firstOption();
        while (main < words.size() && words.get(main).startsWith("-")) {
            String option = words.get(main);
            boolean hasValue = PATH_OPTIONS.contains(option) || OTHER_OPTIONS_WITH_VALUES.contains(option);
            main += hasValue && !option.equals("-jar") ? 2 : 1;
        }
        List<String> longer = new ArrayList<>(words);
        longer.addAll(Math.min(main + 1, words.size()), arguments);
        return new Program(kind, classPath, longer);
    }

    private int firstOption() {
        return kind == Kind.GIVEN_JVM ? indexOfJava(words) + 1 : 0;
    }

    /** -1 if no word names it. */
    static int indexOfJava(List<String> words) {
        return IntStream.range(0, words.size())
                .filter(i -> words.get(i).matches(i == 0 ? "(.*/)?java" : "([^=]*/)?java"))
                .findFirst()
                .orElse(-1);
    }

    static List<String> join(List<String> first, List<String> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
