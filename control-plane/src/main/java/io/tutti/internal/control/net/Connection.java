package io.tutti.internal.control.net;

import io.tutti.internal.control.protocol.ControlMessage;
import java.io.IOException;
import java.net.ProtocolException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.Deque;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;

/** A connection of a {@link ControlServer}, whose thread alone may use it. It never blocks. */
public final class Connection {
    /** Hears a connection. An unchecked exception says that a message is malformed, and ends the connection. */
    public interface Receiver {
        void onMessage(ControlMessage message);

        /** The connection has ended, and not by {@link Connection#close}. */
        default void onHangUp() {}
    }

    private final ControlServer server;
    private final SocketChannel socket;
    private final SelectionKey key;
    private final FrameReader in;
    private final ControlSession session;
    private final Deque<ByteBuffer> unsent;
    private @Nullable Receiver receiver;
    private boolean isClosing;

    Connection(ControlServer server, SocketChannel socket, Selector selector, ControlSession session)
            throws IOException {
        this.session = session;
        unsent = session.output;
        this.server = server;
        this.socket = socket.setOption(StandardSocketOptions.TCP_NODELAY, true);
        in = new FrameReader(socket);
        key = socket.configureBlocking(false).register(selector, 0, this);
    }

    public void setReceiver(Receiver next) {
        receiver = next;
        flush();
    }

    /** Whether neither side has ended it. */
    public boolean isOpen() {
        return socket.isOpen() && !isClosing;
    }

    /** Does nothing if the connection has ended, which the receiver hears of. */
    public void send(ControlMessage message) {
        if (isOpen()) {
            try {
                session.send(server.encode(message));
            } catch (IOException tlsHasFailed) {
                server.execute(this::abandon);
            }
            flush();
        }
    }

    /** Hangs up after what has been sent. It reads on to the other side's end, since a reset could discard that. */
    public void close() {
        if (isOpen()) {
            isClosing = true;
            receiver = null;
            flush();
            server.afterPatience(this::abandon);
        }
    }

    void flush() {
        try {
            while (socket.isConnected() && !unsent.isEmpty() && socket.write(unsent.peek()) > 0) {
                if (!unsent.element().hasRemaining()) {
                    unsent.remove();
                }
            }
            if (isClosing && unsent.isEmpty() && (session.isOpen() || session.isRefused())) {
                socket.shutdownOutput();
            }
        } catch (IOException hungUp) {
            // Reading finds that out too, after what the other side said last.
            unsent.clear();
        }
        if (key.isValid()) {
            int whenConnected = SelectionKey.OP_READ | (unsent.isEmpty() ? 0 : SelectionKey.OP_WRITE);
            key.interestOps(socket.isConnectionPending() ? SelectionKey.OP_CONNECT : whenConnected);
        }
    }

    void onReady() {
        try {
            if (socket.finishConnect()) {
                flush();
                for (byte[] frame; socket.isOpen() && (frame = in.poll(session.maxFrameLength())) != null; ) {
                    onFrame(frame);
                }
            }
        } catch (ProtocolException | IllegalArgumentException | IndexOutOfBoundsException malformed) {
            if (!isClosing) {
                server.countDropped();
            }
            abandon();
        } catch (IOException hungUp) {
            abandon();
        }
    }

    private void onFrame(byte[] frame) throws IOException {
        ControlMessage message = session.receive(frame);
        flush();
        if (message != null && receiver != null) {
            receiver.onMessage(message);
        } else if (message == null && session.isRefused() && !isClosing) {
            server.countDropped();
            close();
        }
    }

    void abandonUnlessConnected() {
        if (!socket.isConnected()) {
            abandon();
        }
    }

    /** Ends it at once, as if the other side had. */
    void abandon() {
        CloseHelper.quietClose(socket);
        unsent.clear();
        Receiver last = receiver;
        receiver = null;
        if (last != null) {
            last.onHangUp();
        }
    }
}
