package io.tutti.internal.control.net;

import io.tutti.internal.control.protocol.ControlMessage;
import java.io.IOException;
import java.net.StandardSocketOptions;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.Map;
import org.agrona.CloseHelper;

/** A control connection that blocks, for a short conversation. An interrupt closes it. */
public final class ControlChannel implements AutoCloseable {
    private static final Duration LAUNCHER_PATIENCE = Duration.ofSeconds(60);

    final SocketChannel socket;
    private final FrameReader in;

    ControlChannel(SocketChannel socket) throws IOException {
        this.socket = socket.setOption(StandardSocketOptions.TCP_NODELAY, true);
        // Only the socket's own stream knows of time-outs.
        in = new FrameReader(socket.socket().getInputStream());
    }

    /** Connects, and shows the secret. Connecting and each {@link #receive} give up after the time-out. */
    public static ControlChannel dial(ControlAddress address, int rank, Duration timeout) throws IOException {
        SocketChannel socket = SocketChannel.open();
        try {
            socket.socket().connect(Network.resolve(address.endpoint()), Network.millis(timeout));
            ControlChannel channel = new ControlChannel(socket);
            channel.setTimeout(timeout);
            channel.send(address.hello(rank));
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

    public void send(ControlMessage message) throws IOException {
        socket.socket().getOutputStream().write(MessageCodec.encode(message));
    }

    /** Waits for the next message. See {@link FrameReader#read} for what it throws. */
    public ControlMessage receive() throws IOException {
        return receive(MessageCodec.MAX_LENGTH);
    }

    ControlMessage receive(int limit) throws IOException {
        return MessageCodec.decode(in.read(limit));
    }

    @Override
    public void close() {
        CloseHelper.quietClose(socket);
    }
}
