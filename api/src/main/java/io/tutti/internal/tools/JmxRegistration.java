package io.tutti.internal.tools;

import io.tutti.internal.runtime.Rank;
import io.tutti.internal.runtime.settings.Settings;
import io.tutti.internal.transport.Daemons;
import org.jspecify.annotations.Nullable;

/**
 * Decides when a rank's MBeans are registered. The platform's MBean server takes longer to start than a rank does, so
 * by default a rank only looks now and then whether someone else has started it, as attaching a console does. This
 * class refers to nothing of JMX, so that none of it is loaded before.
 */
final class JmxRegistration implements AutoCloseable {
    private static final long LOOK_INTERVAL_MS = 1000;

    private final Rank rank;
    private final Monitor monitor;
    private @Nullable Beans beans;
    private boolean isClosed;

    JmxRegistration(Rank rank, Monitor monitor) {
        this.rank = rank;
        this.monitor = monitor;
    }

    synchronized void start() {
        Settings.Jmx mode = rank.settings().get(Settings.JMX);
        if (mode == Settings.Jmx.OFF
                || ModuleLayer.boot().findModule("java.management").isEmpty()) {
            return;
        }
        if (mode == Settings.Jmx.ON) {
            beans = new Beans(monitor);
        } else {
            Daemons.named("tutti-jmx-" + rank.number()).newThread(this::watch).start();
        }
    }

    private synchronized void watch() {
        try {
            while (!isClosed && beans == null) {
                wait(LOOK_INTERVAL_MS);
                if (!isClosed && hasServer()) {
                    beans = new Beans(monitor);
                }
            }
        } catch (InterruptedException e) {
            // A host that interrupts the threads of its application wants them to end.
        }
    }

    private static boolean hasServer() {
        try {
            return Beans.hasServer();
        } catch (OutOfMemoryError full) {
            // The program may yet free its heap.
            return false;
        }
    }

    @Override
    public synchronized void close() {
        isClosed = true;
        notifyAll();
        if (beans != null) {
            beans.close();
            beans = null;
        }
    }
}
