package io.tutti.internal.control.group;

import io.tutti.internal.control.net.Connection;
import io.tutti.internal.control.net.ControlServer;
import io.tutti.internal.control.protocol.ControlMessage;
import io.tutti.internal.control.protocol.ControlMessage.Kind;
import java.time.Duration;

/** Serves a {@link GroupDirectory} to the callers at a group's address, on the thread of a control server. */
final class DirectoryServer implements ControlServer.Acceptor {
    private final GroupDirectory<Connection> directory;

    DirectoryServer(Duration deadline) {
        directory = new GroupDirectory<>(deadline, System::nanoTime, Connection::send);
    }

    @Override
    public void onCall(Connection caller, int rank, ControlMessage request) {
        if (request.kind() == Kind.JOIN) {
            caller.send(ControlMessage.of(Kind.REFUSED, "an elastic group has the address, and not a job"));
            caller.close();
            return;
        }
        Connection.Receiver receiver = new Connection.Receiver() {
            @Override
            public void onMessage(ControlMessage message) {
                directory.onAnnouncement(caller, Announcement.decode(message));
            }

            @Override
            public void onHangUp() {
                directory.onGone(caller);
            }
        };
        caller.setReceiver(receiver);
        receiver.onMessage(request);
    }

    /** Call it now and then. */
    void dropSilent() {
        directory.dropSilent().forEach(Connection::close);
    }
}
