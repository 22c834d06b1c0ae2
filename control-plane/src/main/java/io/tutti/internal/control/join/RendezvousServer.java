package io.tutti.internal.control.join;

import io.tutti.internal.control.Hub;
import io.tutti.internal.control.JobListener;
import io.tutti.internal.control.net.Connection;
import io.tutti.internal.control.net.ControlAddress;
import io.tutti.internal.control.net.ControlServer;
import io.tutti.internal.control.net.Network;
import io.tutti.internal.control.protocol.Admission;
import io.tutti.internal.control.protocol.ControlMessage;
import io.tutti.internal.control.protocol.ControlMessage.Kind;
import io.tutti.internal.control.protocol.Departure;
import io.tutti.internal.control.protocol.JoinRequest;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.time.Duration;

/**
 * The hub at which the ranks of a {@link Rendezvous} exchange their first cards. Rank 0 holds it, or a spawned job's
 * parent.
 */
public final class RendezvousServer implements Hub.Owner, AutoCloseable {
    /** A rank that comes again may be heard before its hang-up is. */
    static final Duration GRACE = Duration.ofMillis(250);

    private final ControlServer server;
    private final Hub hub;
    private final Admission admission;
    private final ControlAddress address;
    private boolean hasBegun;

    /** Listens on loopback alone if the announced name is loopback's. */
    public RendezvousServer(InetSocketAddress announced, JoinRequest job, String secret, boolean isEncrypted)
            throws IOException {
        // Any other name may be one that only the others can resolve, or that of a service in front of us.
        boolean isLocal = Network.namesLoopback(announced);
        InetAddress own = isLocal ? Network.literal(announced.getHostString()) : InetAddress.getLoopbackAddress();
        ServerSocketChannel socket =
                new Network("", announced.getPort(), announced.getPort()).listen(isLocal ? own : null);
        address = new ControlAddress(own, socket.socket().getLocalPort(), secret);
        admission = new Admission(job);
        server = new ControlServer();
        hub = new Hub(server, job.size(), job.deadline(), this);
        server.listen(socket, secret, isEncrypted, this::onCall);
    }

    /** Where ranks on this host join. */
    public ControlAddress address() {
        return address;
    }

    long dropped() {
        return server.dropped();
    }

    private void onCall(Connection caller, int rank, ControlMessage join) {
        if (join.kind() != Kind.JOIN || rank >= JoinRequest.MAX_SIZE) {
            throw new IllegalArgumentException("rank " + rank + " has sent " + join.kind());
        }
        if (admission.isContested(rank, join)) {
            caller.setReceiver(early -> {});
            server.schedule(GRACE, () -> answer(caller, rank, join));
        } else {
            answer(caller, rank, join);
        }
    }

    private void answer(Connection caller, int rank, ControlMessage join) {
        if (caller.isOpen()) {
            ControlMessage answer = admission.answer(rank, join);
            if (answer.kind() == Kind.WELCOME) {
                hub.admit(caller, rank, null);
            } else {
                caller.send(answer);
                caller.close();
            }
        }
    }

    /** Until all have met, a rank that goes away may come again. */
    @Override
    public boolean excusesHangUp(int rank) {
        if (!hasBegun) {
            admission.onWithdrawn(rank);
        }
        return !hasBegun;
    }

    @Override
    public void onExchanged() {
        hasBegun = true;
    }

    /** Ranks hang up when they have what they came for. The hub fails an exchange that still needs one. */
    @Override
    public boolean onDeparture(Departure departure) {
        return false;
    }

    /** Hears of the job itself, once that runs on its own tree. */
    JobListener jobListener() {
        return new JobListener() {
            @Override
            public void onLeft(int rank) {
                server.execute(() -> admission.onDeparted(rank));
            }

            @Override
            public void onFailed(int rank, String cause) {
                onLeft(rank);
            }

            /** Gives the address up for the next attempt. */
            @Override
            public void onJobFailed(String cause) {
                close();
            }
        };
    }

    @Override
    public void close() {
        server.close();
    }
}
