package io.tutti.internal.control;

import io.tutti.internal.control.net.Connection;
import io.tutti.internal.control.net.ControlAddress;
import io.tutti.internal.control.net.ControlServer;
import io.tutti.internal.control.net.Network;
import io.tutti.internal.control.protocol.ControlMessage;
import io.tutti.internal.control.protocol.JoinRequest;
import java.io.IOException;
import java.net.InetAddress;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.agrona.CloseHelper;

/**
 * How ranks of different jobs learn of each other's end. The ranks of both sides of a spawn, or of an accept and its
 * connect, form a tree of their own. One server hosts all such trees of a rank.
 */
public final class GuestMonitor implements AutoCloseable {
    private final ControlServer server = new ControlServer();
    private final Map<String, ControlMember> trees = new ConcurrentHashMap<>();
    private final ControlAddress address;
    private final Duration deadline;

    public GuestMonitor(Network network, InetAddress host, Duration deadline) throws IOException {
        this.deadline = deadline;
        try {
            address = server.listen(network, host, this::onCall);
        } catch (IOException e) {
            server.close();
            throw e;
        }
    }

    /** Where the others reach this rank. */
    public String card() {
        return address.withSecret();
    }

    /** Takes calls for a new tree. It must be started only when all its ranks have come this far. */
    public ControlMember add(String name, int ownIndex, int size) {
        ControlMember member =
                ControlMember.ofTree(server, name, new JoinRequest(ownIndex, size, 0, deadline), deadline);
        trees.put(name, member);
        return member;
    }

    /** Hangs up on the ranks of a tree. */
    public void remove(String name) {
        CloseHelper.close(trees.remove(name));
    }

    public long droppedMessages() {
        return server.dropped();
    }

    private void onCall(Connection caller, int index, ControlMessage request) {
        ControlMember member = trees.get(request.text());
        if (member == null) {
            caller.close();
        } else {
            member.attach(caller, index);
        }
    }

    @Override
    public void close() {
        trees.keySet().forEach(this::remove);
        server.close();
    }
}
