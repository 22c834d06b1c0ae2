package io.tutti.internal.tools;

import io.tutti.internal.runtime.Rank;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import javax.management.InstanceAlreadyExistsException;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.MBeanServerFactory;
import javax.management.ObjectName;

/** One rank's MBeans, registered with the platform's server until they are closed. */
final class Beans implements AutoCloseable {
    private final MBeanServer server = ManagementFactory.getPlatformMBeanServer();
    private final List<ObjectName> names = new ArrayList<>();

    Beans(Monitor monitor) {
        register(monitor.rank(), "Performance", new PerformanceBean(monitor));
        register(monitor.rank(), "Settings", new SettingsBean(monitor.rank().settings()));
    }

    /** Whether this JVM has an MBean server. Asking starts none. */
    static boolean hasServer() {
        return !MBeanServerFactory.findMBeanServer(null).isEmpty();
    }

    /** Two jobs may happen to share an id, and their ranks may meet in one JVM. */
    private void register(Rank rank, String type, Bean bean) {
        String name = "io.tutti:job=%08x,rank=%d,type=%s"
                .formatted(rank.peerTable().identityOf(0) >>> Integer.SIZE, rank.number(), type);
        for (int copy = 1; ; copy++) {
            try {
                ObjectName candidate = new ObjectName(copy == 1 ? name : name + ",copy=" + copy);
                names.add(server.registerMBean(bean, candidate).getObjectName());
                return;
            } catch (InstanceAlreadyExistsException taken) {
                // The next name, then.
            } catch (JMException e) {
                throw new IllegalStateException("cannot register " + name, e);
            }
        }
    }

    @Override
    public void close() {
        for (ObjectName name : names) {
            try {
                server.unregisterMBean(name);
            } catch (JMException gone) {
                // Any client may unregister it.
            }
        }
    }
}
