package io.tutti.internal.runtime.control;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tutti.internal.runtime.control.ControlMessage.Kind;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.channels.DatagramChannel;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.agrona.CloseHelper;

/**
 * What MPI calls a port: where the leader of one job waits for that of another. Its name is {@code
 * secret@address:port}.
 */
public final class Door implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private final String secret = UUID.randomUUID().toString();
    private final ServerSocket server;
    private final String name;

    public Door(Network network, InetAddress address) throws IOException {
        server = network.listen(address).socket();
        name = secret + "@" + address.getHostAddress() + ":" + server.getLocalPort();
    }

    public String name() {
        return name;
    }

    /** The address of this host from which the one behind a name is reached. Nothing is sent to find it. */
    public static InetAddress addressTowards(String name) throws IOException {
        InetSocketAddress endpoint = endpointOf(name);
        try (DatagramChannel probe = DatagramChannel.open()) {
            return probe.connect(Network.resolve(endpoint)).socket().getLocalAddress();
        }
    }

    /** Whether anything still listens behind a name. */
    public static boolean exists(String name) {
        try {
            dial(name).close();
            return true;
        } catch (IOException gone) {
            return false;
        }
    }

    private static Socket dial(String name) throws IOException {
        return Network.connect(endpointOf(name), PATIENCE);
    }

    private static InetSocketAddress endpointOf(String name) throws IOException {
        if (!name.contains("@")) {
            throw new IOException("'" + name + "' is not the name of a port");
        }
        return Network.parseEndpoint(name.substring(name.indexOf('@') + 1));
    }

    /** Waits until the job behind a name accepts, for at most the deadline. */
    public static Call call(String name, Duration deadline) throws IOException {
        ControlChannel channel = new ControlChannel(dial(name));
        try {
            channel.setTimeout(deadline);
            channel.send(new ControlMessage(Kind.HELLO, 0, name.substring(0, name.indexOf('@'))));
            channel.receive();
            channel.send(new ControlMessage(Kind.JOIN, 0));
            return new Call(channel);
        } catch (IOException e) {
            channel.close();
            String reason = e instanceof EOFException ? "it has closed, or its name is wrong" : e.getMessage();
            throw new IOException("the port has not accepted: " + reason, e);
        }
    }

    /**
     * Waits for a caller that knows the secret and has not given up, until the door is closed.
     *
     * @param onDropped runs for each caller that says something else
     */
    public Call accept(Duration deadline, Runnable onDropped) throws IOException {
        while (true) {
            ControlChannel channel = new ControlChannel(server.accept());
            try {
                channel.setTimeout(PATIENCE);
                if (MessageDigest.isEqual(channel.receive().text().getBytes(UTF_8), secret.getBytes(UTF_8))) {
                    channel.setTimeout(deadline);
                    channel.send(new ControlMessage(Kind.WELCOME, 0));
                    channel.receive();
                    return new Call(channel);
                }
                onDropped.run();
            } catch (ProtocolException malformed) {
                onDropped.run();
            } catch (IOException gone) {
                // The next one, then.
            }
            channel.close();
        }
    }

    @Override
    public void close() {
        CloseHelper.quietClose(server);
    }

    /** The line between two leaders. */
    public record Call(ControlChannel channel) implements AutoCloseable {

        /** Each side gives its cards, and gets the other's. They are short, so neither waits for the other to read. */
        public List<String> swap(List<String> cards) throws IOException {
            for (String card : cards) {
                channel.send(new ControlMessage(Kind.CARD, 0, card));
            }
            channel.send(new ControlMessage(Kind.JOIN, 0));
            List<String> theirs = new ArrayList<>();
            for (ControlMessage next = channel.receive(); next.kind() == Kind.CARD; next = channel.receive()) {
                theirs.add(next.text());
            }
            return theirs;
        }

        @Override
        public void close() {
            channel.close();
        }
    }
}
