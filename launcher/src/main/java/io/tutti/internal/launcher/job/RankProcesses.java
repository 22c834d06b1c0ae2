package io.tutti.internal.launcher.job;

import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.charset.Charset;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;

/** The processes of the ranks on this machine. */
final class RankProcesses {
    /** How long shutdown hooks may run once the job is over. */
    private static final long TERMINATION_MILLIS = 400;

    private static final long KILL_MILLIS = 5_000;

    private final OutputStream out = new FileOutputStream(FileDescriptor.out);
    private final OutputStream err = new FileOutputStream(FileDescriptor.err);
    private final Output output = new Output(Duration.ofSeconds(3));
    private final List<Process> processes = new CopyOnWriteArrayList<>();
    private final List<CompletableFuture<?>> exits = new ArrayList<>();
    private final Reaper reaper;

    RankProcesses(Reaper reaper) {
        this.reaper = reaper;
    }

    void start(int rank, List<String> command, Map<String, String> environment, IntConsumer onExit) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(reaper.watched(command))
                .redirectInput(rank == 0 ? Redirect.INHERIT : Redirect.from(new File("/dev/null")));
        builder.environment().putAll(environment);
        Process process = builder.start();
        processes.add(process);
        output.relay(rank, process.getInputStream(), out);
        output.relay(rank, process.getErrorStream(), err);
        exits.add(process.onExit().thenRun(() -> {
            reaper.release(process.pid());
            onExit.accept(process.exitValue());
        }));
    }

    /** Makes sure that a rank which the job has given up is dead. */
    void condemn(int rank) {
        Process process = processes.get(rank);
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.toHandle().destroyForcibly();
    }

    /** Asks the ranks that still run to end, and then kills them and their descendants. */
    void stop() {
        // Process.destroy would also close the pipes, with the last output in them.
        List<ProcessHandle> doomed = new ArrayList<>();
        for (Process process : processes) {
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

    /** Passes on the ranks' last output, so that the launcher's message, if any, comes after it. */
    void finishOutput(String message) throws IOException, InterruptedException {
        output.drain();
        if (!message.isEmpty()) {
            output.say(err, ("tutti: " + message + "\n").getBytes(Charset.defaultCharset()));
        }
    }

    private void awaitExits(long millis) {
        CompletableFuture.allOf(exits.toArray(CompletableFuture<?>[]::new))
                .completeOnTimeout(null, millis, TimeUnit.MILLISECONDS)
                .join();
    }
}
