package io.tutti.internal.launcher.job;

import io.tutti.internal.runtime.control.ControlChannel;
import io.tutti.internal.runtime.control.ControlMessage;
import io.tutti.internal.runtime.control.ControlMessage.Kind;
import java.io.EOFException;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** How {@code tutti status} finds a running job: a file in the job's directory, which only its owner can enter. */
public final class StatusFile {
    private static final String NAME = "status.properties";
    private static final String PID = "pid";
    private static final long PATIENCE_SECONDS = 10;

    private final Map<String, String> entries;

    private StatusFile(Map<String, String> entries) {
        this.entries = entries;
    }

    /** {@code access} is what a process needs in its environment to reach the launcher. */
    static void write(Path jobDirectory, Map<String, String> access) throws IOException {
        Map<String, String> entries = new HashMap<>(access);
        entries.put(PID, String.valueOf(ProcessHandle.current().pid()));
        // Not Properties.store, whose date takes tens of milliseconds to format for the first time.
        Files.write(
                jobDirectory.resolve(NAME),
                entries.entrySet().stream().map(Object::toString).toList());
    }

    /** Those of this user's jobs that were launched on this machine. */
    public static List<StatusFile> findAll(Path root) throws IOException {
        List<StatusFile> found = new ArrayList<>();
        try (DirectoryStream<Path> jobs = Files.newDirectoryStream(root, "tutti-job-*")) {
            for (Path job : jobs) {
                try (Reader file = Files.newBufferedReader(job.resolve(NAME))) {
                    Properties entries = new Properties();
                    entries.load(file);
                    if (Files.getOwner(job).getName().equals(System.getProperty("user.name"))) {
                        found.add(new StatusFile(entries.stringPropertyNames().stream()
                                .collect(Collectors.toMap(name -> name, entries::getProperty))));
                    }
                } catch (FileSystemException notOurs) {
                    // Another user's job, one that is ending, or one with no launcher here.
                }
            }
        }
        found.removeIf(job -> ProcessHandle.of(job.pid()).isEmpty());
        found.sort(Comparator.comparingLong(StatusFile::pid));
        return found;
    }

    /** The launcher's process id. */
    public long pid() {
        return Long.parseLong(entries.getOrDefault(PID, "-1"));
    }

    /** Passes on what each rank is doing, in rank order. */
    public void ask(Consumer<String> listener) throws IOException {
        try (ControlChannel channel = ControlChannel.dial(entries)) {
            // A launcher that is stopped would never answer.
            CompletableFuture.delayedExecutor(PATIENCE_SECONDS, TimeUnit.SECONDS)
                    .execute(channel::close);
            channel.send(new ControlMessage(Kind.STATUS, 0));
            while (true) {
                listener.accept(channel.receive().text());
            }
        } catch (EOFException done) {
            // The launcher hangs up after the last rank.
        }
    }
}
