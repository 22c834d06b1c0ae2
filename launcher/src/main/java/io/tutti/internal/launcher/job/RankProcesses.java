package io.tutti.internal.launcher.job;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;

/** The processes of the ranks on this machine. */
final class RankProcesses {
    /** How long shutdown hooks may run once the job is over. */
    private static final long TERMINATION_MILLIS = 400;

    private static final long KILL_MILLIS = 5_000;

    private final Map<Integer, Process> processes = new ConcurrentHashMap<>();
    private final List<CompletableFuture<?>> exits = new CopyOnWriteArrayList<>();
    private final Reaper reaper;

    RankProcesses(Reaper reaper) {
        this.reaper = reaper;
    }

    void start(int rank, ProcessBuilder builder, Station.Listener listener) throws IOException {
        Process process = builder.command(reaper.watched(builder.command())).start();
        processes.put(rank, process);
        listener.onStart(rank, process.getInputStream(), process.getErrorStream());
        exits.add(process.onExit().thenRun(() -> {
            reaper.release(process.pid());
            listener.onExit(rank, process.exitValue());
        }));
    }

    OutputStream input(int rank) {
        return Objects.requireNonNull(processes.get(rank)).getOutputStream();
    }

    void kill(int rank) {
        Process process = processes.get(rank);
        if (process != null) {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.toHandle().destroyForcibly();
        }
    }

    /** Asks the ranks that still run to end, and then kills them and their descendants. */
    void stop() {
        // Process.destroy would also close the pipes, with the last output in them.
        List<ProcessHandle> doomed = new ArrayList<>();
        for (Process process : processes.values()) {
            if (process.isAlive()) {
                doomed.add(process.toHandle());
                process.descendants().forEach(doomed::add);
            }
        }
        doomed.forEach(ProcessHandle::destroy);
        awaitExits(TERMINATION_MILLIS);
        doomed.forEach(ProcessHandle::destroyForcibly);
        awaitExits(KILL_MILLIS);
    }

    private void awaitExits(long millis) {
        CompletableFuture.allOf(exits.toArray(CompletableFuture<?>[]::new))
                .completeOnTimeout(null, millis, TimeUnit.MILLISECONDS)
                .join();
    }
}
