package io.tutti.internal.control.process;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The processes that this JVM runs for a job, by rank. Whatever ends one also ends its descendants. */
public final class ProcessGroup {
    /** How long shutdown hooks may run once the job is over. */
    private static final long TERMINATION_MILLIS = 400;

    private static final long KILL_MILLIS = 5_000;

    /** The shell lets the process go on when its input ends, which even the death of this JVM brings about. */
    private static final String PAUSE = "trap '' INT TERM HUP; kill -s STOP $0; echo; read line; kill -s CONT $0";

    private final Map<Integer, Process> processes = new ConcurrentHashMap<>();
    private final List<CompletableFuture<?>> exits = new CopyOnWriteArrayList<>();
    private final @Nullable Reaper reaper;

    /** Without a reaper, the processes can outlive this JVM. */
    public ProcessGroup(@Nullable Reaper reaper) {
        this.reaper = reaper;
    }

    public Process start(int rank, ProcessBuilder builder) throws IOException {
        Process process = reaper == null ? builder.start() : reaper.start(builder);
        processes.put(rank, process);
        exits.add(reaper == null ? process.onExit() : process.onExit().thenAccept(reaper::release));
        return process;
    }

    public Process get(int rank) {
        return Objects.requireNonNull(processes.get(rank));
    }

    /** Gives the listener a rank's exit status, on any thread. {@link #awaitExits} waits for that too. */
    public void onExit(int rank, IntConsumer listener) {
        exits.add(get(rank).onExit().thenAccept(ended -> listener.accept(ended.exitValue())));
    }

    /** Stops a rank as SIGSTOP does, and returns what lets it go on. */
    public Runnable pause(int rank) throws IOException {
        Process shell = new ProcessBuilder(
                        "/bin/sh", "-c", PAUSE, String.valueOf(get(rank).pid()))
                .start();
        shell.getInputStream().read();
        return () -> Shells.hangUp(shell).join();
    }

    /** Kills a rank if it runs, and does not wait. */
    public void kill(int rank) {
        withDescendants(Stream.ofNullable(processes.get(rank))).forEach(ProcessHandle::destroyForcibly);
    }

    /** Asks the ranks that still run to end, then kills them, and waits for that. */
    public void stop() {
        List<ProcessHandle> doomed = withDescendants(processes.values().stream());
        doomed.forEach(ProcessHandle::destroy);
        awaitExits(TERMINATION_MILLIS);
        doomed.forEach(ProcessHandle::destroyForcibly);
        awaitExits(KILL_MILLIS);
    }

    /** As handles, since {@link Process#destroy} would also close the pipes, with the last output in them. */
    private static List<ProcessHandle> withDescendants(Stream<Process> roots) {
        return roots.filter(Process::isAlive)
                .flatMap(root -> Stream.concat(Stream.of(root.toHandle()), root.descendants()))
                .toList();
    }

    /** Returns whether all have exited in time. An interrupt does not end the wait. */
    public boolean awaitExits(long millis) {
        return CompletableFuture.allOf(exits.toArray(CompletableFuture<?>[]::new))
                .thenApply(all -> true)
                .completeOnTimeout(false, millis, TimeUnit.MILLISECONDS)
                .join();
    }
}
