package io.tutti.internal.runtime.control;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tutti.internal.runtime.bootstrap.JobListener;
import io.tutti.internal.runtime.bootstrap.Placement;
import io.tutti.internal.runtime.control.ControlMessage.Kind;
import io.tutti.internal.runtime.diagnosis.Phrases;
import io.tutti.internal.transport.Daemons;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.agrona.CloseHelper;

/**
 * An idle TCP connection to every other rank, for jobs that no launcher of ours watches. The kernel closes those of a
 * rank that dies, so every survivor has first-hand evidence, and no rank is needed more than another.
 *
 * <pre>
 * | kind: 1 byte | number: 4 | text in UTF-8, padded with zeros to a fixed length |
 * </pre>
 */
final class Mesh implements AutoCloseable {
    private static final int MESSAGE_LENGTH = 512;
    private static final int STRANGER = -1;
    private static final Kind[] KINDS = Kind.values();
    private static final Set<Kind> NEWS = Set.of(Kind.LEFT, Kind.LOST, Kind.FAILED);

    private final Placement placement;
    private final JobListener news;
    private final ServerSocketChannel server;
    private final Selector selector;

    // Guarded by this.
    private final List<Line> lines = new ArrayList<>();
    private final BitSet gone = new BitSet();
    private long dropped;

    Mesh(Placement placement, Network network, JobListener news) throws IOException {
        this.placement = placement;
        this.news = news;
        server = network.listen(placement.address());
        selector = Selector.open();
        server.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
        Daemons.named("tutti-mesh").newThread(this::watch).start();
    }

    String card() {
        return placement.address().getHostAddress() + ":" + server.socket().getLocalPort();
    }

    /** How many messages were malformed, or came from strangers. */
    synchronized long dropped() {
        return dropped;
    }

    /** Calls the lower ranks, and waits for the higher ones to call. */
    void connect(List<String> cards, Duration deadline) throws IOException, InterruptedException {
        for (int rank = 0; rank < placement.rank(); rank++) {
            InetSocketAddress endpoint = Network.parseEndpoint(cards.get(rank));
            SocketChannel socket = SocketChannel.open();
            try {
                socket.socket().connect(Network.resolve(endpoint), Network.millis(deadline));
                add(new Line(socket, rank)).send(new ControlMessage(Kind.HELLO, placement.rank(), placement.secret()));
            } catch (IOException e) {
                socket.close();
                throw new IOException(
                        "cannot reach rank " + rank + " at " + cards.get(rank) + ": " + e.getMessage(), e);
            }
        }
        long endNs = System.nanoTime() + deadline.toNanos();
        synchronized (this) {
            for (List<Integer> absent = absent(); !absent.isEmpty(); absent = absent()) {
                if (endNs - System.nanoTime() <= 0) {
                    throw new IOException(Phrases.ranks(absent) + " never reached " + placement + " at " + card());
                }
                wait(1 + (endNs - System.nanoTime()) / 1_000_000);
            }
            server.close();
        }
    }

    /** The higher ranks that have not called. */
    private List<Integer> absent() {
        Set<Integer> present = lines.stream().map(line -> line.peer).collect(Collectors.toSet());
        return IntStream.range(placement.rank() + 1, placement.size())
                .filter(rank -> !present.contains(rank))
                .boxed()
                .toList();
    }

    /** Tells every rank, this one included. A rank that has been given up is not heard. */
    synchronized void announce(ControlMessage message) {
        if (!gone.get(placement.rank())) {
            lines.stream().filter(line -> line.peer != STRANGER).forEach(line -> line.send(message));
            handle(placement.rank(), message);
        }
    }

    private void handle(int sender, ControlMessage message) {
        int subject = message.number();
        if (gone.get(sender) || gone.get(subject)) {
            return;
        }
        if (message.kind() == Kind.FAILED) {
            news.onJobFailed(message.text());
        } else if (message.kind() == Kind.LEFT) {
            gone.set(sender);
            news.onLeft(sender);
        } else if (message.kind() == Kind.LOST) {
            gone.set(subject);
            if (subject == placement.rank()) {
                news.onJobFailed("rank " + sender + " has given this rank up: " + message.text());
            } else {
                // Two ranks that accuse each other do not hear each other. The loser learns it from the rest.
                lines.stream()
                        .filter(line -> line.peer == subject && sender != placement.rank())
                        .forEach(line -> line.send(message));
                news.onFailed(subject, message.text());
            }
        }
    }

    private synchronized Line add(Line line) throws IOException {
        line.socket.setOption(StandardSocketOptions.TCP_NODELAY, true);
        line.socket.configureBlocking(false).register(selector, SelectionKey.OP_READ, line);
        lines.add(line);
        selector.wakeup();
        return line;
    }

    private void watch() {
        try {
            while (true) {
                selector.select(this::onReady);
            }
        } catch (IOException | IllegalStateException closed) {
            // The rank has left.
        }
    }

    private synchronized void onReady(SelectionKey key) {
        try {
            if (key.attachment() instanceof Line line) {
                line.read();
            } else {
                SocketChannel caller = server.accept();
                if (caller != null) {
                    add(new Line(caller, STRANGER));
                }
            }
        } catch (IOException e) {
            if (key.attachment() instanceof Line line && line.socket.isOpen()) {
                CloseHelper.quietClose(line.socket);
                if (line.peer == STRANGER) {
                    lines.remove(line);
                } else {
                    handle(placement.rank(), new ControlMessage(Kind.LOST, line.peer, "its process has ended"));
                }
            }
        }
    }

    @Override
    public void close() {
        synchronized (this) {
            CloseHelper.quietClose(server);
            lines.forEach(line -> CloseHelper.quietClose(line.socket));
        }
        CloseHelper.quietClose(selector);
    }

    private final class Line {
        final SocketChannel socket;
        final ByteBuffer unread = ByteBuffer.allocate(MESSAGE_LENGTH);
        int peer;

        Line(SocketChannel socket, int peer) {
            this.socket = socket;
            this.peer = peer;
        }

        @SuppressWarnings("EnumOrdinal") // both ends have the same version
        void send(ControlMessage message) {
            ByteBuffer bytes = ByteBuffer.allocate(MESSAGE_LENGTH)
                    .put((byte) message.kind().ordinal())
                    .putInt(message.number());
            bytes.put(Arrays.copyOf(message.text().getBytes(UTF_8), bytes.remaining()));
            try {
                // A job has about one message for each rank that fails, which the kernel's buffers hold.
                socket.write(bytes.flip());
            } catch (IOException hungUp) {
                // The reading thread finds out too.
            }
        }

        void read() throws IOException {
            if (socket.read(unread) < 0) {
                dropped += unread.position() > 0 ? 1 : 0;
                throw new IOException("hung up");
            }
            if (unread.hasRemaining()) {
                return;
            }
            int kind = Byte.toUnsignedInt(unread.flip().get());
            int number = unread.getInt();
            String text = UTF_8.decode(unread).toString().replace("\0", "");
            unread.clear();
            boolean isWellFormed = kind < KINDS.length && number >= 0 && number < placement.size();
            if (isWellFormed && peer != STRANGER && NEWS.contains(KINDS[kind])) {
                handle(peer, new ControlMessage(KINDS[kind], number, text));
            } else if (isWellFormed && peer == STRANGER && KINDS[kind] == Kind.HELLO && isExpected(number, text)) {
                peer = number;
                Mesh.this.notifyAll();
            } else {
                dropped++;
                if (peer == STRANGER) {
                    throw new IOException("not of this job");
                }
            }
        }

        private boolean isExpected(int caller, String secret) {
            return MessageDigest.isEqual(
                            secret.getBytes(UTF_8), placement.secret().getBytes(UTF_8))
                    && caller > placement.rank()
                    && lines.stream().noneMatch(line -> line.peer == caller);
        }
    }
}
