package io.tutti.internal.control.net;

import io.tutti.internal.control.protocol.ControlMessage;
import java.io.IOException;
import java.net.StandardSocketOptions;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.Map;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;

/** A control connection that blocks, for a short conversation. An interrupt closes it. */
public final class ControlChannel implements AutoCloseable {
    private static final Duration LAUNCHER_PATIENCE = Duration.ofSeconds(60);

    final SocketChannel socket;
    final ControlSession session;
    private final FrameReader in;

    /** The listener's answer, if that has ended the handshake. */
    private @Nullable ControlMessage refusal;

    ControlChannel(SocketChannel socket, ControlSession session) throws IOException {
        this.session = session;
        this.socket = socket.setOption(StandardSocketOptions.TCP_NODELAY, true);
        // Only the socket's own stream knows of time-outs.
        in = new FrameReader(socket.socket().getInputStream());
    }

    /** Connects. The first message waits for the handshake. Connecting and each read give up after the time-out. */
    public static ControlChannel dial(ControlAddress address, int rank, Duration timeout) throws IOException {
        SocketChannel socket = SocketChannel.open();
        try {
            socket.socket().connect(Network.resolve(address.endpoint()), Network.millis(timeout));
            ControlChannel channel = new ControlChannel(socket, new ControlSession(address.secret(), rank));
            channel.setTimeout(timeout);
            channel.flush();
            return channel;
        } catch (IOException e) {
            socket.close();
            throw e;
        }
    }

    /** The same for the launcher that has started a process with this environment. */
    public static ControlChannel dial(Map<String, String> environment) throws IOException {
        int rank = Environment.number(environment, ControlAddress.RANK);
        return dial(ControlAddress.ofLauncher(environment), rank, LAUNCHER_PATIENCE);
    }

    public void setTimeout(Duration timeout) throws IOException {
        socket.socket().setSoTimeout(Network.millis(timeout));
    }

    /** Whether only the two ends can read it: it is encrypted, or does not leave this host. */
    public boolean isPrivate() {
        return session.isEncrypted() || socket.socket().getInetAddress().isLoopbackAddress();
    }

    /** Returns whether both ends have proved that they know the secret. */
    boolean shakeHands() throws IOException {
        while (!session.isOpen() && !session.isRefused()) {
            refusal = read();
        }
        return session.isOpen();
    }

    /** Does nothing if the listener has refused this caller, which {@link #receive} tells. */
    public void send(ControlMessage message) throws IOException {
        if (shakeHands()) {
            session.send(MessageCodec.encode(message));
            flush();
        }
    }

    /** Waits for the next message. See {@link FrameReader#read} for what it throws. */
    public ControlMessage receive() throws IOException {
        shakeHands();
        ControlMessage message = refusal;
        while (message == null) {
            message = read();
        }
        return message;
    }

    private @Nullable ControlMessage read() throws IOException {
        ControlMessage message = session.receive(in.read(session.maxFrameLength()));
        flush();
        return message;
    }

    private void flush() throws IOException {
        while (!session.output.isEmpty()) {
            socket.socket().getOutputStream().write(session.output.remove().array());
        }
    }

    @Override
    public void close() {
        CloseHelper.quietClose(socket);
    }
}
