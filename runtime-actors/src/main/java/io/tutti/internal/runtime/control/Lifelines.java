package io.tutti.internal.runtime.control;

import io.tutti.internal.runtime.bootstrap.JobListener;
import io.tutti.internal.transport.Daemons;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import org.agrona.CloseHelper;

/**
 * How ranks of different jobs learn of each other's end. Each connects to the other, which leaves the connection in
 * its backlog: the kernel resets it if the rank dies, and a rank that closes in good order first sends a byte.
 */
public final class Lifelines implements AutoCloseable {
    private static final int PATIENCE_MILLIS = 5000;

    private final ServerSocketChannel server;
    private final String card;
    private final JobListener listener;
    private final List<SocketChannel> lines = new ArrayList<>();

    public Lifelines(Network network, InetAddress address, JobListener listener) throws IOException {
        this.listener = listener;
        server = network.listen(address);
        server.configureBlocking(false);
        card = address.getHostAddress() + ":" + server.socket().getLocalPort();
    }

    public String card() {
        return card;
    }

    public void watch(int peer, String peersCard) throws IOException {
        InetSocketAddress endpoint = Network.parseEndpoint(peersCard);
        SocketChannel line = SocketChannel.open();
        lines.add(line);
        line.socket().connect(Network.resolve(endpoint), PATIENCE_MILLIS);
        Daemons.named("tutti-lifeline").newThread(() -> await(peer, line)).start();
    }

    private void await(int peer, SocketChannel line) {
        try {
            if (line.read(ByteBuffer.allocate(1)) > 0) {
                listener.onLeft(peer);
                return;
            }
        } catch (IOException reset) {
            // The same as an end without a word.
        }
        if (server.isOpen()) {
            listener.onFailed(peer, "its process, which is of another job, has ended");
        }
    }

    /** Tells all that watch this rank that it has closed. */
    public void leave() {
        while (server.isOpen()) {
            try (SocketChannel watcher = server.accept()) {
                if (watcher == null) {
                    return;
                }
                // A blocking channel would close unwritten if this thread has been interrupted.
                watcher.configureBlocking(false);
                watcher.write(ByteBuffer.allocate(1));
            } catch (IOException gone) {
                // That one has ended first.
            }
        }
    }

    @Override
    public void close() {
        CloseHelper.quietClose(server);
        CloseHelper.quietCloseAll(lines);
    }
}
