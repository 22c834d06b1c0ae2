package io.tutti.internal.control.net;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.control.protocol.ControlMessage;
import io.tutti.internal.transport.Daemons;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;

/**
 * One thread that serves control connections and timers, and never blocks for a peer. What it hosts runs on that
 * thread alone, and so needs no lock: other threads hand their work to {@link #execute}.
 */
public final class ControlServer implements Executor, AutoCloseable {
    /** How long a caller may take to prove that it knows the secret, and a peer to answer a hang-up. */
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private static final Duration ACCEPT_PAUSE = Duration.ofMillis(100);

    /** Takes the callers that know the secret. */
    public interface Acceptor {
        /** Gets the first message after that. It must give the connection a receiver, or close it. */
        void onCall(Connection caller, int rank, ControlMessage request);
    }

    private record Listener(ServerSocketChannel socket, Credentials credentials, Acceptor acceptor) {}

    private record Timer(long dueNs, Runnable task) implements Comparable<Timer> {
        @Override
        public int compareTo(Timer other) {
            return Long.signum(dueNs - other.dueNs);
        }
    }

    private final Selector selector;
    private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
    private final Queue<Timer> timers = new PriorityQueue<>();
    private final AtomicLong dropped = new AtomicLong();
    private final CompletableFuture<String> end = new CompletableFuture<>();
    private final Set<Consumer<String>> endListeners = ConcurrentHashMap.newKeySet();
    private final Thread thread = Daemons.named("tutti-control").newThread(this::serve);
    private boolean isClosed;

    // A hub sends each piece of news to all its ranks.
    private @Nullable ControlMessage lastMessage;
    private byte[] lastFrame = {};

    public ControlServer() {
        try {
            selector = Selector.open();
        } catch (IOException e) {
            throw new MpiException(ErrorClass.OTHER, "cannot open a selector: " + e.getMessage(), e);
        }
        thread.start();
    }

    /** Any thread may call it. A task that comes after the end is dropped. */
    @Override
    public void execute(Runnable task) {
        if (!end.isDone()) {
            tasks.add(task);
            selector.wakeup();
        }
    }

    /** Serves a socket until this server closes, and drops the callers that lack the secret. Any thread may call it. */
    public void listen(ServerSocketChannel socket, String secret, boolean isEncrypted, Acceptor acceptor)
            throws IOException {
        socket.configureBlocking(false)
                .register(
                        selector,
                        SelectionKey.OP_ACCEPT,
                        new Listener(socket, Credentials.of(secret, isEncrypted), acceptor));
        selector.wakeup();
    }

    /** The same with a new secret, on a port of the network at one of this host's addresses. */
    public ControlAddress listen(Network network, InetAddress host, Acceptor acceptor) throws IOException {
        ServerSocketChannel socket = network.listen(host);
        ControlAddress address = new ControlAddress(
                host, socket.socket().getLocalPort(), UUID.randomUUID().toString());
        listen(socket, address.secret(), network.isEncrypted(), acceptor);
        return address;
    }

    /** The same for a job that stays on this machine. */
    public ControlAddress listenOnLoopback(Acceptor acceptor) {
        try {
            return listen(Network.ANY, InetAddress.getLoopbackAddress(), acceptor);
        } catch (IOException e) {
            close();
            throw new UncheckedIOException(e);
        }
    }

    /** Has the listener told the cause once the thread has ended. Returns what takes the listener back. */
    public Runnable onEnd(Consumer<String> listener) {
        endListeners.add(listener);
        if (end.isDone() && endListeners.remove(listener)) {
            listener.accept(end.join());
        }
        return () -> endListeners.remove(listener);
    }

    /** How many connections it has dropped, for a malformed message or for lack of the secret. */
    public long dropped() {
        return dropped.get();
    }

    public void schedule(Duration delay, Runnable task) {
        timers.add(
                new Timer(System.nanoTime() + Math.min(TimeUnit.NANOSECONDS.convert(delay), Long.MAX_VALUE / 4), task));
    }

    /** Begins to connect to an address in numbers. A refusal or the time-out is a hang-up. */
    public Connection dial(ControlAddress address, int rank, Duration timeout) {
        try {
            SocketChannel socket = SocketChannel.open();
            Connection connection = new Connection(this, socket, selector, new ControlSession(address.secret(), rank));
            try {
                socket.connect(Network.resolve(address.endpoint()));
                schedule(timeout, connection::abandonUnlessConnected);
            } catch (IOException refused) {
                execute(connection::abandon);
            }
            connection.flush();
            return connection;
        } catch (IOException e) {
            // That is no evidence against the peer, so it ends this server instead.
            throw new UncheckedIOException(e);
        }
    }

    /** Takes over a connection that has blocked so far. */
    public Connection adopt(ControlChannel channel) {
        try {
            return new Connection(this, channel.socket, selector, channel.session);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Counts a caller that has the secret, but says nothing that makes sense here. */
    public void countDropped() {
        dropped.incrementAndGet();
    }

    @SuppressWarnings("ReferenceEquality") // the very same message
    byte[] encode(ControlMessage message) {
        if (message != lastMessage) {
            lastFrame = MessageCodec.encode(message);
            lastMessage = message;
        }
        return lastFrame;
    }

    void afterPatience(Runnable task) {
        schedule(PATIENCE, task);
    }

    private void serve() {
        String cause = "this rank is closed";
        try {
            while (!isClosed) {
                Timer next = timers.peek();
                long millis = next == null
                        ? 0
                        : Math.max(1, TimeUnit.NANOSECONDS.toMillis(next.dueNs - System.nanoTime()) + 1);
                selector.select(millis);
                // Before the timers, which after a pause of this process would otherwise find peers silent.
                for (SelectionKey key : selector.selectedKeys()) {
                    onReady(key);
                }
                selector.selectedKeys().clear();
                for (Runnable task; !isClosed && (task = tasks.poll()) != null; ) {
                    task.run();
                }
                while (!isClosed && !timers.isEmpty() && timers.element().dueNs - System.nanoTime() <= 0) {
                    timers.remove().task.run();
                }
            }
        } catch (IOException | RuntimeException | Error e) {
            cause = "the control thread has died of " + e;
        } finally {
            selector.keys().forEach(key -> CloseHelper.quietClose(key.channel()));
            CloseHelper.quietClose(selector);
            end.complete(cause);
            for (Consumer<String> listener : List.copyOf(endListeners)) {
                if (endListeners.remove(listener)) {
                    listener.accept(cause);
                }
            }
        }
    }

    private void onReady(SelectionKey key) {
        if (key.attachment() instanceof Listener listener) {
            accept(key, listener);
        } else if (key.isValid()) {
            ((Connection) key.attachment()).onReady();
        }
    }

    private void accept(SelectionKey key, Listener listener) {
        SocketChannel caller = null;
        try {
            while ((caller = listener.socket.accept()) != null) {
                greet(caller, listener);
                caller = null;
            }
        } catch (IOException outOfDescriptors) {
            // Strangers must not end the job. Callers wait in the backlog meanwhile.
            CloseHelper.quietClose(caller);
            key.interestOps(0);
            schedule(ACCEPT_PAUSE, () -> key.interestOps(SelectionKey.OP_ACCEPT));
        }
    }

    private void greet(SocketChannel socket, Listener listener) throws IOException {
        ControlSession session = new ControlSession(listener.credentials);
        Connection caller = new Connection(this, socket, selector, session);
        afterPatience(() -> {
            if (!session.isOpen()) {
                caller.abandon();
            }
        });
        caller.setReceiver(request -> listener.acceptor.onCall(caller, session.rank(), request));
    }

    /** Runs the tasks that came before, and then closes every socket. Other threads wait for that. */
    @Override
    public void close() {
        execute(() -> isClosed = true);
        if (!Thread.currentThread().equals(thread)) {
            end.join();
        }
    }
}
