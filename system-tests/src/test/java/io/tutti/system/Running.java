package io.tutti.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;

/** A process that a test has started, with its output in files. */
final class Running {
    private static final Duration DEADLINE = Duration.ofSeconds(90);

    /** What each JVM says of the options that {@link Jobs} gives it. */
    private static final Pattern ANNOUNCEMENT = Pattern.compile("(\\[\\d+] )?Picked up JAVA_TOOL_OPTIONS: .*\n");

    private final Process process;
    private final Path out;
    private final Path err;

    record Result(int status, String out, String err) {
        /** The lines of standard output, of a run that succeeded and had no complaint. */
        List<String> cleanOutput() {
            assertThat(err).as("standard error").isEmpty();
            assertThat(status).isZero();
            return out.lines().toList();
        }

        /** Standard error, of a run that ended with the given status. */
        String failure(int expectedStatus) {
            assertThat(status).as("the status of %s", this).isEqualTo(expectedStatus);
            return err;
        }
    }

    Running(ProcessBuilder builder, Path directory) throws IOException {
        out = directory.resolve("out");
        err = directory.resolve("err");
        process =
                builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
    }

    Process process() {
        return process;
    }

    /** Gives the process all of its standard input. */
    Running type(String input) throws IOException {
        try (OutputStream in = process.getOutputStream()) {
            in.write(input.getBytes(StandardCharsets.UTF_8));
        }
        return this;
    }

    /** Waits until standard output has {@code count} lines, of which the last may be unfinished. */
    List<String> awaitLines(int count) throws Exception {
        await(count + " lines", () -> !process.isAlive() || read(out).lines().count() >= count);
        assertThat(read(out).lines()).as(read(err)).hasSizeGreaterThanOrEqualTo(count);
        return read(out).lines().toList();
    }

    String errors() throws IOException {
        return read(err);
    }

    Result finish() throws Exception {
        await("the end of the process", () -> !process.isAlive());
        return new Result(process.exitValue(), read(out), read(err));
    }

    void await(String what, Callable<Boolean> condition) throws Exception {
        Instant deadline = Instant.now().plus(DEADLINE);
        while (!condition.call()) {
            if (Instant.now().isAfter(deadline)) {
                throw new AssertionError(
                        "still waiting for " + what + ", after this output:\n" + read(out) + read(err));
            }
            Thread.sleep(20);
        }
    }

    private static String read(Path file) throws IOException {
        return ANNOUNCEMENT
                .matcher(new String(Files.readAllBytes(file), StandardCharsets.UTF_8))
                .replaceAll("");
    }
}
