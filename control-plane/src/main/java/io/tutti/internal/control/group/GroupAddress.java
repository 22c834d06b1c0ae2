package io.tutti.internal.control.group;

import io.tutti.internal.control.net.ControlAddress;
import io.tutti.internal.control.net.Network;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.nio.channels.ServerSocketChannel;
import java.util.Optional;

/**
 * A group's address, as looked up at one moment. A host that restarts may come back with another number.
 *
 * @param named as the user gave it
 */
public record GroupAddress(ControlAddress named, InetAddress host) {

    @SuppressWarnings("AddressSelection") // all members must make the same choice, and the first is the usual one
    public static GroupAddress lookUp(ControlAddress named) throws IOException {
        return new GroupAddress(named, InetAddress.getByName(named.endpoint().getHostString()));
    }

    ControlAddress inNumbers() {
        return new ControlAddress(host, port(), named.secret());
    }

    /** Listens at the address, if that is of this host. It throws if another process does so already. */
    Optional<ServerSocketChannel> listenIfOwn() throws IOException {
        if (!host.isLoopbackAddress() && NetworkInterface.getByInetAddress(host) == null) {
            return Optional.empty();
        }
        return Optional.of(
                new Network("", port(), port()).listen(Network.namesLoopback(named.endpoint()) ? host : null));
    }

    /** Where the other members reach this one. */
    public InetAddress ownAddress(Network network) throws IOException {
        if (Network.namesLoopback(named.endpoint())) {
            return host;
        }
        InetAddress facing = Network.addressTowards(new InetSocketAddress(host, port()));
        // Many hosts know their own name as a loopback address.
        return facing.isLoopbackAddress() || !network.addresses().contains(facing)
                ? network.addresses().get(0)
                : facing;
    }

    private int port() {
        return named.endpoint().getPort();
    }
}
