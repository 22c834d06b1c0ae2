package io.tutti.internal.launcher.job;

import java.io.IOException;
import java.io.InputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * A shell that outlives the launcher. When its input ends, which even {@code kill -9} of the launcher brings about, it
 * kills every rank with its descendants and removes the job's directory.
 */
final class Reaper implements AutoCloseable {
    /** A process group for each rank holds its orphans too, and keeps Ctrl-C for the launcher. Only Linux has it. */
    private static final List<String> NEW_SESSION = Stream.of("/usr/bin/setsid", "/bin/setsid")
            .filter(file -> Files.isExecutable(Path.of(file)))
            .limit(1)
            .toList();

    private final Path pids;
    private final Process shell;

    Reaper(Path jobDirectory) throws IOException {
        pids = Files.createDirectory(jobDirectory.resolve("pids"));
        try (InputStream file = Objects.requireNonNull(Reaper.class.getResourceAsStream("reaper.sh"))) {
            String script = new String(file.readAllBytes(), StandardCharsets.UTF_8);
            shell = new ProcessBuilder(detached(script, "tutti-reaper", List.of(jobDirectory.toString())))
                    .redirectOutput(Redirect.DISCARD)
                    .redirectError(Redirect.DISCARD)
                    .start();
        }
    }

    /** Wraps a command so that its process registers itself first: at no moment could it run unknown. */
    List<String> watched(List<String> command) {
        return detached(": >\"$0/$$\" && exec \"$@\"", pids.toString(), command);
    }

    /** Ends what an exited rank left running, and forgets its process id, which may now be reused. */
    void release(long pid) {
        try {
            shell.getOutputStream().write((pid + "\n").getBytes(StandardCharsets.US_ASCII));
            shell.getOutputStream().flush();
        } catch (IOException killed) {
            // The job can do without: the launcher ends the ranks and removes the directory as well.
        }
    }

    private static List<String> detached(String script, String name, List<String> arguments) {
        List<String> command = new ArrayList<>(NEW_SESSION);
        command.addAll(List.of("/bin/sh", "-c", script, name));
        command.addAll(arguments);
        return command;
    }

    @Override
    public void close() {
        try {
            shell.getOutputStream().close();
        } catch (IOException killed) {
            // As in release.
        }
        shell.onExit().join();
    }
}
