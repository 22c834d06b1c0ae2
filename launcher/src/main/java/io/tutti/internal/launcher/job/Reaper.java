package io.tutti.internal.launcher.job;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A shell that outlives the launcher. When its input ends, which even {@code kill -9} of the launcher brings about, it
 * kills every rank with its descendants and removes the job's directory.
 */
final class Reaper implements AutoCloseable {
    /** Keeps the reaper alive when the launcher's whole process group is killed. Only Linux has it. */
    private static final List<String> NEW_SESSION = Stream.of("/usr/bin/setsid", "/bin/setsid")
            .filter(file -> Files.isExecutable(Path.of(file)))
            .limit(1)
            .toList();

    private final Path jobDirectory;
    private final Process shell;

    Reaper(Path jobDirectory) throws IOException {
        this.jobDirectory = jobDirectory;
        Files.createDirectory(jobDirectory.resolve("pids"));
        List<String> command = new ArrayList<>(NEW_SESSION);
        command.addAll(List.of("/bin/sh", "-c", Scripts.read("reaper.sh"), "tutti-reaper", jobDirectory.toString()));
        shell = new ProcessBuilder(command)
                .redirectOutput(Redirect.DISCARD)
                .redirectError(Redirect.DISCARD)
                .start();
    }

    /**
     * Wraps a command so that its process registers itself first: at no moment could it run unknown. It leaves Ctrl-C
     * to the launcher, and hands down a variable by which its orphans are found.
     *
     * <p>Ranks must stay in one session. Linux schedules each session as a group, and a rank that yields would never
     * give its core to a rank in another.
     */
    List<String> watched(List<String> command) {
        String script = "trap '' INT; export TUTTI_JOB=\"$0\"; : >\"$0/pids/$$\" && exec \"$@\"";
        return Stream.concat(Stream.of("/bin/sh", "-c", script, jobDirectory.toString()), command.stream())
                .toList();
    }

    /** Forgets the process id of a rank that has exited, which may now be reused. */
    void release(long pid) {
        try {
            shell.getOutputStream().write((pid + "\n").getBytes(StandardCharsets.US_ASCII));
            shell.getOutputStream().flush();
        } catch (IOException killed) {
            // The job can do without: the launcher ends the ranks and removes the directory as well.
        }
    }

    @Override
    public void close() {
        try {
            shell.getOutputStream().close();
        } catch (IOException killed) {
            // It has ended already.
        }
        shell.onExit().join();
    }
}
