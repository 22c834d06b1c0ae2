package io.tutti.internal.testkit;

import io.tutti.Mpi;
import io.tutti.testkit.RankControl;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** The main class of a rank's process. It lives as long as its connection to JUnit's JVM. */
final class RankMain implements RankControl {
    /** The environment variable with the secret that the process shows when it connects. */
    static final String SECRET = "TUTTI_TEST_SECRET";

    private final RpcChannel<RankControl> junit;

    private RankMain(RpcChannel<RankControl> junit) {
        this.junit = junit;
    }

    /** Takes the port to call, the rank, and the rank's label. */
    @SuppressWarnings("FutureReturnValueIgnored") // a line needs no receipt
    public static void main(String[] args) throws IOException {
        int rank = Integer.parseInt(args[1]);
        try (Socket socket = new Socket(Proxy.NO_PROXY)) {
            socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), Integer.parseInt(args[0])));
            socket.getOutputStream()
                    .write(Objects.requireNonNull(System.getenv(SECRET)).getBytes(StandardCharsets.UTF_8));
            RpcChannel<RankControl> junit = new RpcChannel<>(socket);
            // On the wire a line arrives before the end of its test, which a pipe would not ensure.
            OutputStream none = OutputStream.nullOutputStream();
            System.setOut(TaggedOutput.of(() -> rank, line -> junit.tell(host -> System.out.println(line)), none));
            System.setErr(TaggedOutput.of(() -> rank, line -> junit.tell(host -> System.err.println(line)), none));
            junit.serve(new ThreadRankHost(rank, args[2], Mpi::init, new RankMain(junit)));
        }
        ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
        System.exit(0);
    }

    /** Sets this process's properties, where {@code Mpi.init()} finds its settings. Null removes one. */
    static void change(Map<String, @Nullable String> properties) {
        properties.forEach((name, value) -> System.getProperties().compute(name, (key, old) -> value));
    }

    @Override
    public void kill(int rank) {
        await(control -> control.kill(rank));
    }

    @Override
    public void pause(int rank, Duration time) {
        await(control -> control.pause(rank, time));
    }

    @Override
    public void resume(int rank) {
        await(control -> control.resume(rank));
    }

    private void await(RpcChannel.Tell<RankControl> request) {
        try {
            junit.tell(request).join();
        } catch (CompletionException e) {
            throw Failures.rethrow(Objects.requireNonNull(e.getCause()).fillInStackTrace());
        }
    }
}
