package io.tutti.internal.runtime.control;

import io.tutti.internal.runtime.control.ControlMessage.Kind;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.UTFDataFormatException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.Proxy;
import java.net.Socket;
import java.time.Duration;
import java.util.Map;

/**
 * A TCP connection that carries control messages. Any thread may send; one receives.
 *
 * <pre>
 * | version: 1 byte | kind: 1 | number: 4 | text length: 2 | text, in modified UTF-8 |
 * </pre>
 */
public final class ControlChannel implements AutoCloseable {
    /** The environment variable with the launcher's {@code address:port}. */
    public static final String LAUNCHER = "TUTTI_LAUNCHER";
    /** The environment variable with the job's secret. */
    public static final String SECRET = "TUTTI_SECRET";
    /** The environment variable with the process's rank. */
    public static final String RANK = "TUTTI_RANK";

    private static final int VERSION = 1;
    private static final Kind[] KINDS = Kind.values();

    private final Socket socket;
    private final DataInputStream in;
    private final DataOutputStream out;

    public ControlChannel(Socket socket) throws IOException {
        this.socket = socket;
        socket.setTcpNoDelay(true);
        in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
        out = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream()));
    }

    /** Connects to the launcher that the environment names, and shows it the secret. */
    @SuppressWarnings("AddressSelection") // the address is a literal
    public static ControlChannel dial(Map<String, String> environment) throws IOException {
        String launcher = environment.getOrDefault(LAUNCHER, "");
        int colon = launcher.lastIndexOf(':');
        Socket socket = new Socket(Proxy.NO_PROXY);
        try {
            InetAddress address = InetAddress.getByName(launcher.substring(0, Math.max(colon, 0)));
            socket.connect(new InetSocketAddress(address, Integer.parseInt(launcher.substring(colon + 1))));
            ControlChannel channel = new ControlChannel(socket);
            int rank = Integer.parseInt(environment.getOrDefault(RANK, ""));
            channel.send(new ControlMessage(Kind.HELLO, rank, environment.getOrDefault(SECRET, "")));
            return channel;
        } catch (IOException | IllegalArgumentException e) {
            socket.close();
            throw new IOException(e.getMessage(), e);
        }
    }

    /** Shortens free text, such as a stack trace, so that it fits a message even at three bytes a character. */
    public static String clip(String text) {
        int limit = 0xFFFF / 3 - 4;
        return text.length() <= limit ? text : text.substring(0, limit) + " ...";
    }

    @SuppressWarnings("EnumOrdinal") // both ends have the same version
    public synchronized void send(ControlMessage message) throws IOException {
        out.writeByte(VERSION);
        out.writeByte(message.kind().ordinal());
        out.writeInt(message.number());
        out.writeUTF(message.text());
        out.flush();
    }

    /** Sends unless the other side is gone, which the receiving thread finds out and deals with. */
    public void sendIfOpen(ControlMessage message) {
        try {
            send(message);
        } catch (IOException gone) {
            // Closing here would discard what the other side said last.
        }
    }

    /** Makes {@link #receive} give up after this long. */
    void setTimeout(Duration timeout) throws IOException {
        socket.setSoTimeout(Network.millis(timeout));
    }

    /**
     * Waits for the next message, and throws once the other side has hung up.
     *
     * @throws ProtocolException if the message is malformed. Where the next begins is then unknown.
     */
    public ControlMessage receive() throws IOException {
        int version = in.readUnsignedByte();
        if (version != VERSION) {
            throw new ProtocolException("control protocol version " + version + " is not " + VERSION);
        }
        try {
            int kind = in.readUnsignedByte();
            if (kind >= KINDS.length) {
                throw new ProtocolException("unknown control message " + kind);
            }
            return new ControlMessage(KINDS[kind], in.readInt(), in.readUTF());
        } catch (EOFException | UTFDataFormatException e) {
            throw new ProtocolException("a control message is cut short or damaged: " + e);
        }
    }

    @Override
    public void close() {
        try {
            socket.close();
        } catch (IOException alreadyBroken) {
            // Closed either way.
        }
    }
}
