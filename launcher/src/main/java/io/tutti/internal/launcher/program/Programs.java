package io.tutti.internal.launcher.program;

import io.tutti.internal.launcher.LaunchException;
import io.tutti.internal.launcher.program.Installation.Sample;
import java.io.File;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the program that a user has named. What would fail alike on every rank fails here instead, once. */
public final class Programs {
    /** Commands that run the command among their arguments. */
    private static final Pattern WRAPPER = Pattern.compile("(.*/)?(taskset|numactl|env|nice|ionice|chrt|time)");

    private final Installation installation;
    private final String userClassPath;
    private final ClassPath own;
    private final Path scratch;

    /** Files that the ranks need go into {@code scratch}, which must last as long as the job. */
    public Programs(Installation installation, String userClassPath, Path scratch) throws IOException {
        this.installation = installation;
        this.userClassPath = userClassPath;
        this.scratch = scratch;
        own = ClassPath.parse(userClassPath);
    }

    /** A sample, a source file, a class or a command, followed by its arguments. */
    public Program named(List<String> words) throws IOException, InterruptedException {
        String name = words.get(0);
        List<String> arguments = words.subList(1, words.size());
        for (Sample sample : installation.samples()) {
            if (sample.name().equals(name)) {
                return bundled(sample.mainClass(), arguments);
            }
        }
        if (name.endsWith(".java")) {
            return source(existing(name), arguments);
        }
        ClassPath classPath = withTutti(List.of());
        if (classPath.hasMainClass(name)) {
            return mainClass(classPath, name, arguments);
        }
        if (isCommand(name)) {
            return runsJava(words) ? javaCommand(words) : new Program(Program.Kind.COMMAND, List.of(), words);
        }
        if (name.endsWith(".jar")) {
            return jar(words);
        }
        List<String> samples = installation.samples().stream().map(Sample::name).toList();
        throw new LaunchException("cannot find '%s' as a sample (%s), a class on the class path (%s) or a command"
                .formatted(name, String.join(", ", samples), userClassPath));
    }

    /** A main class from the samples. */
    public Program bundled(String name, List<String> arguments) {
        return mainClass(new ClassPath(installation.library()).plus(installation.tools()), name, arguments);
    }

    /** A jar, followed by its arguments. */
    public Program jar(List<String> words) throws IOException {
        String jar = existing(words.get(0)).toString();
        String main;
        try (JarFile file = new JarFile(jar)) {
            Manifest manifest = file.getManifest();
            main = manifest == null ? null : manifest.getMainAttributes().getValue(Attributes.Name.MAIN_CLASS);
        } catch (IOException e) {
            throw new LaunchException("cannot read " + jar + " as a jar: " + e.getMessage());
        }
        if (main == null) {
            throw new LaunchException(jar + " has no Main-Class in its manifest; use -cp " + jar + " MainClass");
        }
        ClassPath classPath = withTutti(List.of(Path.of(jar).toAbsolutePath().toString()));
        if (!classPath.hasMainClass(main.strip().replace('/', '.'))) {
            throw new LaunchException("cannot find class " + main + ", the Main-Class of " + jar);
        }
        return new Program(
                Program.Kind.OWN_JVM,
                classPath.entries(),
                Program.join(
                        List.of("-jar", Path.of(jar).toAbsolutePath().toString()), words.subList(1, words.size())));
    }

    private Program source(Path file, List<String> arguments) throws IOException {
        if (ModuleLayer.boot().findModule("jdk.compiler").isEmpty()) {
            throw new LaunchException("running " + file + " takes a JDK, and " + Program.JAVA + " has no compiler");
        }
        Path classes = Files.createTempDirectory(scratch, "classes");
        String name = new SourceFile(file).compile(withTutti(List.of()).toString(), classes);
        // Fresh classes come before any of the same name that an earlier javac left on the user's class path.
        ClassPath compiled = withTutti(List.of(classes.toString()));
        if (!compiled.hasMainClass(name)) {
            throw new LaunchException("compiling " + file + " gave no class " + name);
        }
        return mainClass(compiled, name, arguments);
    }

    /** The whole class path of a program that has these entries before those of the user's class path. */
    private ClassPath withTutti(List<String> first) throws IOException {
        return RankClassPath.of(installation, new ClassPath(first).plus(own.entries()));
    }

    private static Program mainClass(ClassPath path, String name, List<String> arguments) {
        return new Program(
                Program.Kind.OWN_JVM, path.entries(), Program.join(List.of("-cp", path.toString(), name), arguments));
    }

    private static boolean runsJava(List<String> words) {
        int java = Program.indexOfJava(words);
        return java >= 0
                && words.subList(0, java).stream()
                        .allMatch(word -> WRAPPER.matcher(word).matches() || !isCommand(word));
    }

    private Program javaCommand(List<String> words) throws IOException, InterruptedException {
        List<String> given = new Program(Program.Kind.GIVEN_JVM, List.of(), words).classPathInWords();
        Program program = new Program(Program.Kind.GIVEN_JVM, withTutti(given).entries(), words);
        // A debugger or a profiler would attach to the rehearsal, and a wrapper may suit only the ranks' hosts.
        if (Program.indexOfJava(words) == 0
                && words.stream().noneMatch(word -> word.matches("-(agentlib|agentpath|javaagent|Xrun).*"))) {
            rehearse(program.commandLine(scratch, List.of("--dry-run")));
        }
        return program;
    }

    /** Lets {@code java} check its options and load the main class, without running it. */
    private static void rehearse(List<String> dryRun) throws IOException, InterruptedException {
        Process java = new ProcessBuilder(dryRun).redirectErrorStream(true).start();
        java.getOutputStream().close();
        String complaint = new String(java.getInputStream().readAllBytes(), Charset.defaultCharset());
        if (java.waitFor() != 0) {
            throw new LaunchException(dryRun.get(0) + " cannot start the program:\n" + complaint.strip());
        }
    }

    private static Path existing(String file) {
        if (!Files.isRegularFile(Path.of(file))) {
            throw new LaunchException("cannot find the file " + file);
        }
        return Path.of(file);
    }

    /** Whether a shell would find it. */
    public static boolean isCommand(String name) {
        String directories = name.contains("/") ? "" : System.getenv().getOrDefault("PATH", "");
        return Stream.of(directories.split(File.pathSeparator, -1))
                .map(directory -> Path.of(directory).resolve(name))
                .anyMatch(file -> Files.isRegularFile(file) && Files.isExecutable(file));
    }
}
