package io.tutti.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.internal.launcher.program.Program;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/**
 * The base of tests of the command line; programs alone are tested with {@link io.tutti.testkit.MpiTest}. Each test has
 * its own working directory and shared memory, and fails if a job leaves a file in the latter.
 */
@Execution(ExecutionMode.CONCURRENT)
abstract class Jobs {
    static final String JAVA = Program.JAVA;
    static final String MAIN = "io.tutti.internal.launcher.Tutti";
    static final String TEST_CLASSES =
            Path.of("target", "test-classes").toAbsolutePath().toString();

    /** These jobs are over before the optimizing compiler has paid for itself. */
    static final String QUICK_START = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";

    @TempDir
    Path directory;

    @TempDir
    Path sharedMemory;

    /** Added to the environment of what starts from now on. */
    final Map<String, String> environment = new HashMap<>();

    /** The words before the command line of a launcher. */
    List<String> launcherPrefix = List.of();

    private final List<Running> started = new ArrayList<>();

    /** Starts {@code tutti}, with the words of {@code line} and then {@code arguments} as they are. */
    Running tutti(String line, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(launcherPrefix);
        command.addAll(List.of(JAVA, "-XX:-UsePerfData", "--add-opens=java.base/jdk.internal.misc=ALL-UNNAMED"));
        command.add("-Dsun.misc.unsafe.memory.access=allow");
        command.addAll(ClassArchives.FLAGS);
        command.addAll(List.of("-cp", launcherClassPath(), MAIN));
        command.addAll(List.of(line.split(" ")));
        command.addAll(List.of(arguments));
        return start(command);
    }

    /** Starts {@code tutti run} on a main class of these tests. */
    Running run(String options, Class<?> program, String... arguments) throws IOException {
        Stream<String> words = Stream.concat(Stream.of("-cp", TEST_CLASSES, program.getName()), Stream.of(arguments));
        return tutti("run " + options, words.toArray(String[]::new));
    }

    Running start(List<String> command) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(command).directory(directory.toFile());
        // Java announces these on standard error.
        builder.environment().keySet().removeAll(List.of("JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
        builder.environment().put("JAVA_TOOL_OPTIONS", QUICK_START);
        builder.environment().put("TUTTI_SHARED_MEMORY_DIRECTORY", sharedMemory.toString());
        builder.environment().putAll(environment);
        Running running = new Running(builder, Files.createTempDirectory(directory, "output"));
        started.add(running);
        return running;
    }

    /** Starts {@code java} in the build's directory, outside any test. */
    static Process java(String... arguments) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(
                        Stream.concat(Stream.of(JAVA), Stream.of(arguments)).toList())
                .directory(new File("target"))
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        builder.environment().put("JAVA_TOOL_OPTIONS", QUICK_START);
        return builder.start();
    }

    /** All of its standard output, and so only once it has ended. */
    static List<String> linesOf(Process process) {
        return process.inputReader().lines().toList();
    }

    static String launcherClassPath() throws IOException {
        return Files.readString(Path.of("target", "tutti.classpath"));
    }

    /** Writes a jar that has only a manifest. */
    void writeJar(String name, String mainClass, String classPath) throws IOException {
        Manifest manifest = new Manifest();
        Attributes attributes = manifest.getMainAttributes();
        attributes.put(Attributes.Name.MANIFEST_VERSION, "1.0");
        attributes.put(Attributes.Name.MAIN_CLASS, mainClass);
        Stream<String> urls = Stream.of(classPath.split(":"))
                .map(entry -> Path.of(entry).toUri().toString());
        attributes.put(Attributes.Name.CLASS_PATH, String.join(" ", urls.toList()));
        new JarOutputStream(Files.newOutputStream(directory.resolve(name)), manifest).close();
    }

    List<Path> jobDirectories() throws IOException {
        try (Stream<Path> files = Files.list(sharedMemory)) {
            return files.toList();
        }
    }

    @AfterEach
    void leavesNothingBehind() throws IOException {
        started.forEach(running -> running.process().destroyForcibly());
        assertThat(jobDirectories()).isEmpty();
    }
}
