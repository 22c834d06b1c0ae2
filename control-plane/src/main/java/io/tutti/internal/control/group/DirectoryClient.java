package io.tutti.internal.control.group;

import io.tutti.internal.control.net.Connection;
import io.tutti.internal.control.net.ControlAddress;
import io.tutti.internal.control.net.ControlServer;
import io.tutti.internal.control.protocol.ControlMessage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.ServerSocketChannel;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A member's or newcomer's connection to the {@link GroupDirectory}. It connects anew whenever the holder of the
 * address goes, and first tries to become the holder itself. Any thread may call it.
 */
public final class DirectoryClient implements AutoCloseable {
    private static final Duration MIN_PAUSE = Duration.ofMillis(5);
    private static final Duration MAX_PAUSE = Duration.ofMillis(250);
    private static final Duration MAX_HEARTBEAT_INTERVAL = Duration.ofSeconds(1);
    private static final int HEARTBEATS_PER_DEADLINE = 4;

    /** A host that is down may not refuse, and its successor should not have to wait for a whole deadline. */
    private static final Duration DIAL_TIMEOUT = Duration.ofSeconds(2);

    private final ControlServer server = new ControlServer();
    private final ControlAddress address;
    private final boolean isEncrypted;
    private final Duration deadline;
    private final CompletableFuture<Optional<String>> answer = new CompletableFuture<>();
    private volatile Announcement announcement;
    private volatile List<String> newcomerPorts = List.of();
    private volatile String obstacle = "nothing answers there";
    private volatile @Nullable String eviction;

    // On the server's thread.
    private @Nullable DirectoryServer hosted;
    private @Nullable Connection connection;
    private long lastHeardNs;
    private Duration pause = MIN_PAUSE;

    /** @param deadline how long the directory and its callers may be silent */
    public DirectoryClient(
            ControlAddress address, boolean isEncrypted, Duration deadline, Announcement.Newcomer newcomer) {
        this.address = address;
        this.isEncrypted = isEncrypted;
        this.deadline = deadline;
        announcement = newcomer;
        server.execute(this::connect);
        server.execute(this::onHeartbeat);
    }

    /** Completes with why the newcomer is refused, or with nothing if it is to found the group. */
    public CompletableFuture<Optional<String>> answer() {
        return answer;
    }

    /** What the newcomer is waiting for. */
    public String obstacle() {
        return obstacle;
    }

    /** The names of the ports at which newcomers wait, as last heard. */
    public List<String> newcomerPorts() {
        return newcomerPorts;
    }

    /** Why this member's group must end, if it must. */
    public Optional<String> eviction() {
        return Optional.ofNullable(eviction);
    }

    /** New members are announced at once, and a mere count of updates with the next heartbeat. */
    public void announce(Announcement.Member view) {
        boolean isNews = !(announcement instanceof Announcement.Member last
                && last.members().equals(view.members()));
        announcement = view;
        if (isNews) {
            server.execute(this::send);
        }
    }

    private void connect() {
        try {
            GroupAddress found = GroupAddress.lookUp(address);
            if (hosted == null) {
                tryToHost(found);
            }
            Connection dialed = server.dial(found.inNumbers(), 0, DIAL_TIMEOUT);
            connection = dialed;
            lastHeardNs = System.nanoTime();
            dialed.setReceiver(new Connection.Receiver() {
                @Override
                public void onMessage(ControlMessage message) {
                    onAnswer(message);
                }

                @Override
                public void onHangUp() {
                    reconnect();
                }
            });
            send();
        } catch (IOException | UncheckedIOException e) {
            obstacle = String.valueOf(e.getMessage());
            reconnect();
        }
    }

    private void tryToHost(GroupAddress found) {
        try {
            Optional<ServerSocketChannel> socket = found.listenIfOwn();
            if (socket.isPresent()) {
                hosted = new DirectoryServer(deadline);
                server.listen(socket.get(), address.secret(), isEncrypted, hosted);
            }
        } catch (IOException e) {
            // Most often another member has the address, and its answer will replace this.
            obstacle = "no group answers there, and " + e.getMessage();
        }
    }

    private void reconnect() {
        connection = null;
        newcomerPorts = List.of();
        server.schedule(pause, this::connect);
        pause = Collections.min(List.of(MAX_PAUSE, pause.multipliedBy(2)));
    }

    private void send() {
        if (connection != null) {
            connection.send(announcement.encode());
        }
    }

    private void onAnswer(ControlMessage message) {
        lastHeardNs = System.nanoTime();
        switch (message.kind()) {
            case ALL_CARDS -> {
                newcomerPorts = message.texts().stream()
                        .map(listing -> Announcement.Newcomer.portNameOf(listing, address.secret()))
                        .toList();
                pause = MIN_PAUSE;
            }
            case JOB_FAILED -> eviction = message.text();
            case RETRY -> obstacle = message.text();
            case WELCOME -> answer.complete(Optional.empty());
            // A member keeps calling, since the stranger at the address may go.
            case REFUSED -> answer.complete(Optional.of(message.text()));
            default -> throw new IllegalArgumentException(message.kind() + " is no answer of a directory");
        }
    }

    private void onHeartbeat() {
        if (hosted != null) {
            hosted.dropSilent();
        }
        if (connection != null && System.nanoTime() - lastHeardNs > deadline.toNanos()) {
            connection.close();
            reconnect();
        }
        send();
        // A newcomer asks more often, since only an answer tells it that a group has come or its patience is over.
        Duration longest = announcement instanceof Announcement.Member ? MAX_HEARTBEAT_INTERVAL : MAX_PAUSE;
        server.schedule(
                Collections.min(List.of(longest, deadline.dividedBy(HEARTBEATS_PER_DEADLINE))), this::onHeartbeat);
    }

    /** Gives the address up, if this process holds it. */
    @Override
    public void close() {
        server.close();
    }
}
