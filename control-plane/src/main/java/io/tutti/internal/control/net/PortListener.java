package io.tutti.internal.control.net;

import io.tutti.internal.control.protocol.ControlMessage;
import io.tutti.internal.control.protocol.ControlMessage.Kind;
import java.io.EOFException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.InetAddress;
import java.net.ProtocolException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.agrona.CloseHelper;

/**
 * What MPI calls a port: where the leader of one job waits for that of another. Its name is a {@link ControlAddress}.
 */
public final class PortListener implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private final ServerSocketChannel server;
    private final ControlAddress address;
    private final Credentials credentials;

    /** One for each thread that waits for a caller, since each has its own reason to give up. */
    private final Set<Selector> waiters = ConcurrentHashMap.newKeySet();

    public PortListener(Network network, InetAddress host) throws IOException {
        this(network, host, UUID.randomUUID().toString());
    }

    public PortListener(Network network, InetAddress host, String secret) throws IOException {
        server = network.listen(host);
        server.configureBlocking(false);
        address = new ControlAddress(host, server.socket().getLocalPort(), secret);
        credentials = Credentials.of(address.secret(), network.isEncrypted());
    }

    public String name() {
        return address.withSecret();
    }

    /** The name without its secret: {@code host:port}. */
    public String endpoint() {
        return address.toString();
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
        return accept(deadline, onDropped, new CompletableFuture<>()).orElseThrow();
    }

    /** The same, but returns nothing once {@code end} is done. It looks for a caller at least once. */
    @SuppressWarnings("FutureReturnValueIgnored") // a callback that cannot fail
    public Optional<LeaderChannel> accept(Duration deadline, Runnable onDropped, CompletableFuture<?> end)
            throws IOException {
        Selector selector = Selector.open();
        waiters.add(selector);
        try (selector) {
            server.register(selector, SelectionKey.OP_ACCEPT);
            end.thenRun(selector::wakeup);
            Optional<LeaderChannel> call = Optional.empty();
            do {
                if (Thread.currentThread().isInterrupted()) {
                    throw new InterruptedIOException("the thread was interrupted");
                }
                SocketChannel caller = server.accept();
                if (caller != null) {
                    call = greet(new ControlChannel(caller, new ControlSession(credentials)), deadline, onDropped);
                } else if (!end.isDone()) {
                    selector.select(ready -> {});
                }
            } while (call.isEmpty() && !end.isDone());
            return call;
        } catch (ClosedChannelException e) {
            throw new IOException("the port is closed", e);
        } finally {
            waiters.remove(selector);
        }
    }

    private Optional<LeaderChannel> greet(ControlChannel channel, Duration deadline, Runnable onDropped) {
        try {
            channel.setTimeout(PATIENCE);
            if (channel.shakeHands()) {
                channel.setTimeout(deadline);
                channel.send(ControlMessage.of(Kind.WELCOME));
                channel.receive();
                return Optional.of(new LeaderChannel(channel, false));
            }
            onDropped.run();
        } catch (ProtocolException malformed) {
            onDropped.run();
        } catch (IOException gone) {
            // The next one, then.
        }
        channel.close();
        return Optional.empty();
    }

    @Override
    public void close() {
        CloseHelper.quietClose(server);
        waiters.forEach(Selector::wakeup);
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
