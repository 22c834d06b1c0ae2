package io.tutti.internal.launcher.hosts;

import io.tutti.internal.control.net.Network;
import java.io.IOException;
import java.util.Map;

/**
 * A machine that can take ranks.
 *
 * @param user who logs in there; empty for the remote shell's default
 * @param slots how many ranks it gets before the next host gets any
 * @param maxSlots the most ranks that it may get
 * @param interfaceName the host name or address of the interface that its ranks use; empty for the job's choice
 */
public record Host(String name, String user, int slots, int maxSlots, String interfaceName) {
    public static final int UNLIMITED = Integer.MAX_VALUE;
    public static final String LOCAL = "localhost";

    public Host(String name, int slots) {
        this(name, "", slots, UNLIMITED, "");
    }

    public Host withSlots(int count) {
        return new Host(name, user, count, maxSlots, interfaceName);
    }

    /** As ssh takes it. */
    public String destination() {
        return user.isEmpty() ? name : user + "@" + name;
    }

    public boolean isLocal() {
        return destination().equals(LOCAL);
    }

    /** Itself, called {@link #LOCAL} if it is this machine. No name server is asked. */
    public Host recognized(Map<String, String> environment) throws IOException {
        boolean isHere = Network.isThisHost(name) || name.equalsIgnoreCase(environment.get("SLURMD_NODENAME"));
        boolean isSameUser = user.isEmpty() || user.equals(System.getProperty("user.name"));
        return isHere && isSameUser ? new Host(LOCAL, "", slots, maxSlots, interfaceName) : this;
    }

    Host plus(Host same) {
        String chosen = interfaceName.isEmpty() ? same.interfaceName : interfaceName;
        return new Host(name, user, sum(slots, same.slots), sum(maxSlots, same.maxSlots), chosen);
    }

    private static int sum(int one, int other) {
        return (int) Math.min(UNLIMITED, (long) one + other);
    }
}
