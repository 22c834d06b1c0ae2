package io.tutti.internal.launcher.job;

import io.tutti.internal.control.net.ControlAddress;
import io.tutti.internal.control.net.ControlChannel;
import io.tutti.internal.control.protocol.ControlMessage;
import io.tutti.internal.control.protocol.ControlMessage.Kind;
import io.tutti.internal.runtime.bootstrap.JobDirectory;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;

/** How {@code tutti status} finds a running job: a file in the job's directory, which only its owner can enter. */
public final class StatusFile {
    private static final String NAME = "status.properties";
    private static final String PID = "pid";
    private static final Duration PATIENCE = Duration.ofSeconds(10);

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
        if (!Files.isDirectory(root) || !Files.isWritable(root)) {
            return List.of();
        }
        UserPrincipal user = ownerOfNewFiles(root);
        List<StatusFile> found = new ArrayList<>();
        try (DirectoryStream<Path> jobs = Files.newDirectoryStream(root, "tutti-job-*")) {
            for (Path job : jobs) {
                try {
                    if (Files.getOwner(job).equals(user) && JobDirectory.isInUse(job)) {
                        found.add(read(job.resolve(NAME)));
                    }
                } catch (FileSystemException noLauncher) {
                    // A job that is starting or ending, or that has no launcher here.
                }
            }
        }
        found.removeIf(job -> !job.entries.containsKey(PID));
        found.sort(Comparator.comparingLong(StatusFile::pid));
        return found;
    }

    /** Not by name: in a container, the user may have none. */
    private static UserPrincipal ownerOfNewFiles(Path directory) throws IOException {
        Path probe = Files.createTempFile(directory, "tutti-status-", "");
        try {
            return Files.getOwner(probe);
        } finally {
            Files.delete(probe);
        }
    }

    private static StatusFile read(Path path) throws IOException {
        Properties entries = new Properties();
        try (Reader file = Files.newBufferedReader(path)) {
            entries.load(file);
        }
        return new StatusFile(
                entries.stringPropertyNames().stream().collect(Collectors.toMap(name -> name, entries::getProperty)));
    }

    /** The launcher's process id. */
    public long pid() {
        return Long.parseLong(entries.getOrDefault(PID, "-1"));
    }

    /** What each rank is doing, in rank order. */
    public String ask() throws IOException {
        try (ControlChannel channel = ControlChannel.dial(ControlAddress.ofLauncher(entries), 0, PATIENCE)) {
            channel.send(ControlMessage.of(Kind.STATUS));
            return channel.receive().text();
        }
    }
}
