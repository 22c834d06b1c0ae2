package io.tutti.internal.testkit;

import io.tutti.internal.control.process.ProcessGroup;
import io.tutti.internal.transport.Daemons;
import io.tutti.testkit.RankControl;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;

/** A rank in a process of its own, which runs {@link RankMain}. */
// Its lambdas go only to its own process, whose exit is noticed whether or not an answer is awaited.
@SuppressWarnings({"serial", "FutureReturnValueIgnored"})
final class ProcessRankHost implements RankHost {
    private static final long EXIT_MILLIS = 5_000;

    private final CompletableFuture<RpcChannel<ThreadRankHost>> rpc = new CompletableFuture<>();
    private final CompletableFuture<?> end = new CompletableFuture<>();
    private final String secret = UUID.randomUUID().toString();
    private final ServerSocket server = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
    private final ProcessGroup group = new ProcessGroup(null);
    private final int rank;
    private final String label;
    private final Process process;
    private volatile @Nullable Socket socket;
    private volatile CompletableFuture<?> latest = end;

    ProcessRankHost(int rank, String label, List<String> java, Map<String, String> environment, RankControl control)
            throws IOException {
        this.rank = rank;
        this.label = label;
        ProcessBuilder builder = new ProcessBuilder(new ArrayList<>(java)).redirectErrorStream(true);
        builder.command().addAll(List.of(String.valueOf(server.getLocalPort()), String.valueOf(rank), label));
        builder.environment().putAll(environment);
        builder.environment().put(RankMain.SECRET, secret);
        process = group.start(rank, builder);
        process.getOutputStream().close();
        Daemons.named("tutti-test-wire").newThread(() -> serve(control)).start();
        Daemons.named("tutti-test-output").newThread(this::relay).start();
    }

    private void serve(RankControl control) {
        byte[] expected = secret.getBytes(StandardCharsets.UTF_8);
        try (server) {
            while (!rpc.isDone()) {
                try (Socket caller = server.accept()) {
                    if (MessageDigest.isEqual(expected, caller.getInputStream().readNBytes(expected.length))) {
                        socket = caller;
                        rpc.complete(new RpcChannel<>(caller));
                        rpc.join().serve(control);
                    }
                }
            }
        } catch (IOException neverCalled) {
            // The process has ended.
        }
        onExit("");
    }

    /** Passes on what does not go through {@code System.out}: the JVM's own words, and those of its children. */
    private void relay() {
        StringBuilder lastWords = new StringBuilder();
        try (BufferedReader output = process.inputReader()) {
            for (String line = output.readLine(); line != null; line = output.readLine()) {
                System.err.println(TaggedOutput.tag(rank, line));
                lastWords.append(rpc.isDone() ? "" : "\n" + line);
            }
        } catch (IOException closed) {
            // As at the end of the stream.
        }
        if (!rpc.isDone()) {
            onExit(lastWords.toString());
            CloseHelper.quietClose(server);
        }
    }

    private void onExit(String lastWords) {
        int status = process.onExit().join().exitValue();
        AssertionError exit = new AssertionError(label + ": its process exited with status " + status + lastWords);
        end.completeExceptionally(exit);
        rpc.completeExceptionally(exit);
        latest.completeExceptionally(exit);
    }

    @Override
    public CompletableFuture<?> run(Worker.Order order) {
        CompletableFuture<?> outcome = new CompletableFuture<>();
        latest = outcome;
        rpc.whenComplete((connected, exit) -> {
            try {
                (end.isDone() ? end : connected.ask(rankHost -> rankHost.run(order))).whenComplete((none, failure) -> {
                    if (failure == null) {
                        outcome.complete(null);
                    } else {
                        outcome.completeExceptionally(failure);
                    }
                });
            } catch (RuntimeException unsendable) {
                outcome.completeExceptionally(unsendable);
            }
        });
        return outcome;
    }

    @Override
    public void interrupt() {
        rpc.thenAccept(connected -> connected.tell(ThreadRankHost::interrupt));
    }

    @Override
    public CompletableFuture<StackTraceElement[]> stack() {
        return rpc.thenCompose(connected -> connected.ask(ThreadRankHost::stack));
    }

    @Override
    public boolean isCaller() {
        return false;
    }

    @Override
    public boolean isAlive() {
        return process.isAlive();
    }

    /** Stops the process, and returns what lets it go on. */
    Runnable pause() {
        try {
            return group.pause(rank);
        } catch (IOException e) {
            throw new UncheckedIOException("cannot pause " + label, e);
        }
    }

    @Override
    public void kill() {
        group.kill(rank);
        process.onExit().join();
    }

    /** Lets the process exit by itself if it can, so that a coverage agent gets to write its data. */
    @Override
    public void close() {
        if (socket != null) {
            CloseHelper.quietClose(socket);
            group.awaitExits(EXIT_MILLIS);
        }
        group.stop();
    }
}
