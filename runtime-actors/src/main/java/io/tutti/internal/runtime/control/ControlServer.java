package io.tutti.internal.runtime.control;

import io.tutti.internal.runtime.control.ControlMessage.Kind;
import io.tutti.internal.transport.Daemons;
import java.io.IOException;
import java.net.ProtocolException;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.agrona.CloseHelper;

/** Takes the ranks' control connections and drops any that lacks the job's secret. */
public final class ControlServer implements AutoCloseable {
    private static final int HELLO_TIMEOUT_MILLIS = 60_000;

    /** Hears each connection on a thread of its own. */
    public interface Listener {
        void onMessage(int rank, ControlChannel channel, ControlMessage message);

        void onHangUp(int rank, ControlChannel channel);
    }

    private final AtomicLong dropped = new AtomicLong();
    private final String secret;
    private final int ranks;
    private final Listener listener;
    private final ServerSocket server;

    public ControlServer(ServerSocket server, int ranks, String secret, Listener listener) {
        this.secret = secret;
        this.ranks = ranks;
        this.listener = listener;
        this.server = server;
        inBackground(this::accept);
    }

    /** What a rank must find in its environment to get in, given the address at which it reaches this machine. */
    public Map<String, String> environment(int rank, String address) {
        return Map.of(
                ControlChannel.LAUNCHER,
                address + ":" + server.getLocalPort(),
                ControlChannel.SECRET,
                secret,
                ControlChannel.RANK,
                String.valueOf(rank),
                Bootstraps.SIZE,
                String.valueOf(ranks));
    }

    /** How many connections it has dropped, for a malformed message or for lack of the secret. */
    public long dropped() {
        return dropped.get();
    }

    private void accept() {
        try (server) {
            while (true) {
                Socket socket = server.accept();
                inBackground(() -> serve(socket));
            }
        } catch (IOException closed) {
            // The job is over. If it is not, ranks that come later are refused and say so.
        }
    }

    private void serve(Socket socket) {
        try (socket) {
            ControlChannel channel = new ControlChannel(socket);
            socket.setSoTimeout(HELLO_TIMEOUT_MILLIS);
            ControlMessage hello = receive(channel);
            int rank = hello.number();
            if (hello.kind() != Kind.HELLO || !isSecret(hello.text()) || rank < 0 || rank >= ranks) {
                dropped.incrementAndGet();
                channel.send(new ControlMessage(Kind.FAILED, 0, "the secret or the rank is not of this job"));
                channel.receive(); // closing with input unread could discard the answer
                return;
            }
            socket.setSoTimeout(0);
            try {
                while (true) {
                    listener.onMessage(rank, channel, receive(channel));
                }
            } finally {
                listener.onHangUp(rank, channel);
            }
        } catch (IOException ended) {
            // Every connection ends this way.
        }
    }

    private ControlMessage receive(ControlChannel channel) throws IOException {
        try {
            return channel.receive();
        } catch (ProtocolException malformed) {
            dropped.incrementAndGet();
            throw malformed;
        }
    }

    private boolean isSecret(String text) {
        return MessageDigest.isEqual(secret.getBytes(StandardCharsets.UTF_8), text.getBytes(StandardCharsets.UTF_8));
    }

    private static void inBackground(Runnable task) {
        Daemons.named("tutti-control").newThread(task).start();
    }

    @Override
    public void close() {
        CloseHelper.quietClose(server);
    }
}
