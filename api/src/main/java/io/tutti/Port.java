package io.tutti;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.api.CommunicatorState;
import io.tutti.internal.api.PortNames;
import io.tutti.internal.control.net.PortListener;
import io.tutti.internal.runtime.Rank;
import java.io.IOException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A place at which other jobs can {@linkplain Processes#connect connect} to this one. */
public final class Port implements AutoCloseable {
    final PortListener listener;

    private final CommunicatorState context;
    private final PortNames names;
    private final Set<Port> openPorts;
    private final Set<String> services = ConcurrentHashMap.newKeySet();

    Port(CommunicatorState context, Set<Port> openPorts) {
        this.context = context;
        this.openPorts = openPorts;
        Rank rank = context.instance().rank();
        names = new PortNames(rank.settings());
        try {
            listener =
                    new PortListener(rank.settings().network(), rank.peerTable().address());
        } catch (IOException e) {
            throw new MpiException(ErrorClass.PORT, "cannot open a port: " + e.getMessage(), e);
        }
        openPorts.add(this);
    }

    /** Returns what another job needs in order to connect. It contains a secret: whoever knows it may. */
    public String name() {
        return listener.name();
    }

    /** Lets this user's jobs {@linkplain Mpi#lookUp look up} the port under a name, until it is closed. */
    public void publish(String service) {
        context.call("publish", () -> {
            names.publish(service, name());
            return services.add(service);
        });
    }

    /** Withdraws a name of this port. */
    public void unpublish(String service) {
        if (!context.call("unpublish", () -> names.unpublish(service, name()))) {
            throw context.report(
                    "unpublish", new MpiException(ErrorClass.SERVICE, "'" + service + "' is no name of this port"));
        }
    }

    /** Withdraws its names and fails an accept that waits. Jobs that have connected stay so. */
    @Override
    public void close() {
        openPorts.remove(this);
        listener.close();
        services.forEach(service -> names.unpublish(service, name()));
    }
}
