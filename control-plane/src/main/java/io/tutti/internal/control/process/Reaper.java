package io.tutti.internal.control.process;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A shell that outlives the launcher. When its input ends, which even {@code kill -9} of the launcher brings about, it
 * kills every rank with its descendants and removes the job's directory.
 */
public final class Reaper implements AutoCloseable {
    /** Keeps the reaper alive when the launcher's whole process group is killed. Only Linux has it. */
    private static final List<String> NEW_SESSION = Stream.of("/usr/bin/setsid", "/bin/setsid")
            .filter(file -> Files.isExecutable(Path.of(file)))
            .limit(1)
            .toList();

    private final Path jobDirectory;
    private final Process shell;

    public Reaper(Path jobDirectory) throws IOException {
        this.jobDirectory = jobDirectory;
        Files.createDirectory(jobDirectory.resolve("pids"));
        List<String> command = new ArrayList<>(NEW_SESSION);
        String script = Shells.script(Reaper.class, "reaper.sh");
        command.addAll(List.of("/bin/sh", "-c", script, "tutti-reaper", jobDirectory.toString()));
        shell = new ProcessBuilder(command)
                .redirectOutput(Redirect.DISCARD)
                .redirectError(Redirect.DISCARD)
                .start();
    }

    /**
     * Starts a process that registers itself first: at no moment could it run unknown. It leaves Ctrl-C to the
     * launcher, and hands down a variable by which its orphans are found.
     *
     * <p>Ranks must stay in one session. Linux schedules each session as a group, and a rank that yields would never
     * give its core to a rank in another.
     */
    Process start(ProcessBuilder builder) throws IOException {
        String script = "trap '' INT; export TUTTI_JOB=\"$0\"; : >\"$0/pids/$$\" && exec \"$@\"";
        Stream<String> wrapper = Stream.of("/bin/sh", "-c", script, jobDirectory.toString());
        return builder.command(
                        Stream.concat(wrapper, builder.command().stream()).toList())
                .start();
    }

    /** Forgets the process id of a rank that has exited, which may now be reused. */
    void release(Process ended) {
        Shells.tell(shell, ended.pid() + "\n");
    }

    @Override
    public void close() {
        Shells.hangUp(shell).join();
    }
}
