package io.tutti.internal.control.net;

import io.tutti.internal.control.protocol.ControlMessage;
import io.tutti.internal.control.protocol.ControlMessage.Kind;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ProtocolException;
import java.nio.channels.ServerSocketChannel;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.agrona.CloseHelper;

/**
 * What MPI calls a port: where the leader of one job waits for that of another. Its name is a {@link ControlAddress}.
 */
public final class PortListener implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private final ServerSocketChannel server;
    private final ControlAddress address;
    private final Credentials credentials;

    public PortListener(Network network, InetAddress host) throws IOException {
        server = network.listen(host);
        address = new ControlAddress(
                host, server.socket().getLocalPort(), UUID.randomUUID().toString());
        credentials = Credentials.of(address.secret(), network.isEncrypted());
    }

    public String name() {
        return address.withSecret();
    }

    /** Whether anything still listens behind a name. */
    public static boolean exists(String name) {
        try {
            Network.connect(ControlAddress.parse(name).endpoint(), PATIENCE).close();
            return true;
        } catch (IOException gone) {
            return false;
        }
    }

    /** Waits until the job behind a name accepts, for at most the deadline. */
    public static LeaderChannel connect(String name, Duration deadline) throws IOException {
        ControlChannel channel = ControlChannel.dial(ControlAddress.parse(name), 0, PATIENCE);
        try {
            channel.setTimeout(deadline);
            if (channel.receive().kind() == Kind.REFUSED) {
                throw new EOFException();
            }
            channel.send(ControlMessage.of(Kind.JOIN));
            return new LeaderChannel(channel, true);
        } catch (IOException e) {
            channel.close();
            String reason = e instanceof EOFException ? "it has closed, or its name is wrong" : e.getMessage();
            throw new IOException("the port has not accepted: " + reason, e);
        }
    }

    /**
     * Waits for a caller that knows the secret and has not given up, until the port is closed.
     *
     * @param onDropped runs for each caller that says something else
     */
    public LeaderChannel accept(Duration deadline, Runnable onDropped) throws IOException {
        while (true) {
            ControlChannel channel = new ControlChannel(server.accept(), new ControlSession(credentials));
            try {
                channel.setTimeout(PATIENCE);
                if (channel.shakeHands()) {
                    channel.setTimeout(deadline);
                    channel.send(ControlMessage.of(Kind.WELCOME));
                    channel.receive();
                    return new LeaderChannel(channel, false);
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

    /** The connection between two leaders. */
    public static final class LeaderChannel implements AutoCloseable {
        private final ControlChannel channel;
        private final boolean speaksFirst;

        private LeaderChannel(ControlChannel channel, boolean speaksFirst) {
            this.channel = channel;
            this.speaksFirst = speaksFirst;
        }

        /** Each side gives its cards, and gets the other's. They take turns, since a write may wait for its reader. */
        public List<String> swap(List<String> cards) throws IOException {
            ControlMessage ours = ControlMessage.of(Kind.CARDS, 0, cards);
            if (speaksFirst) {
                channel.send(ours);
                return channel.receive().texts();
            }
            List<String> theirs = channel.receive().texts();
            channel.send(ours);
            return theirs;
        }

        @Override
        public void close() {
            channel.close();
        }
    }
}
