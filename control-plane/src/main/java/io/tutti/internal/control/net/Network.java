package io.tutti.internal.control.net;

import java.io.IOException;
import java.math.BigInteger;
import java.net.BindException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.Proxy;
import java.net.Socket;
import java.nio.channels.DatagramChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The part of a machine's network that a job may use.
 *
 * @param interfaces names, addresses or subnets of interfaces, separated by commas; empty for any
 * @param firstPort 0 to let the system choose
 * @param isEncrypted whether the job's listeners have their callers use TLS
 */
public record Network(String interfaces, int firstPort, int lastPort, boolean isEncrypted) {
    /** Any interface, and ports that the system chooses. */
    public static final Network ANY = new Network("", 0, 0);

    private static final int BACKLOG = 4096;
    private static final Pattern NOT_IPV6 =
            Pattern.compile("localhost|(25[0-5]|(2[0-4]|1\\d|[1-9]?)\\d)(\\.(25[0-5]|(2[0-4]|1\\d|[1-9]?)\\d)){1,3}");
    private static final Pattern ENDPOINT = Pattern.compile("\\[?(.+?)]?:(\\d{1,5})");

    public Network(String interfaces, int firstPort, int lastPort) {
        this(interfaces, firstPort, lastPort, false);
    }

    /** Empty if the system chooses. */
    public List<Integer> ports() {
        return IntStream.rangeClosed(Math.max(1, firstPort), lastPort).boxed().toList();
    }

    /** The addresses that peers might reach, the likeliest first. */
    public List<InetAddress> addresses() throws IOException {
        List<NetworkInterface> all = Collections.list(NetworkInterface.getNetworkInterfaces());
        all.sort(Comparator.comparingInt(NetworkInterface::getIndex));
        List<String> wanted = List.of(interfaces.split("\\s*,\\s*", -1));
        List<InetAddress> addresses = new ArrayList<>();
        for (NetworkInterface each : all) {
            boolean isNamed = interfaces.isEmpty() || wanted.contains(each.getName());
            for (InetAddress address : Collections.list(each.getInetAddresses())) {
                if (each.isUp()
                        && (isNamed || wanted.stream().anyMatch(subnet -> contains(subnet, address)))
                        && !(address instanceof Inet6Address && address.isLinkLocalAddress())) {
                    addresses.add(InetAddress.getByAddress(address.getAddress())); // without its scope
                }
            }
        }
        if (addresses.isEmpty()) {
            throw new IOException("%s has no working interface '%s'; it has %s"
                    .formatted(
                            hostName(),
                            interfaces,
                            all.stream().map(NetworkInterface::getName).toList()));
        }
        addresses.sort(
                Comparator.comparing(InetAddress::isLoopbackAddress).thenComparing(Inet6Address.class::isInstance));
        return addresses;
    }

    /** A bare address is a subnet of one. Any other text, such as the name of an interface, contains nothing. */
    private static boolean contains(String subnet, InetAddress address) {
        String[] parts = subnet.split("/", 2);
        try {
            byte[] base = literal(parts[0]).getAddress();
            int hostBits = parts.length == 1 ? 0 : base.length * Byte.SIZE - Integer.parseUnsignedInt(parts[1]);
            BigInteger difference = new BigInteger(1, base).xor(new BigInteger(1, address.getAddress()));
            return base.length == address.getAddress().length && difference.bitLength() <= hostBits;
        } catch (IOException | NumberFormatException noSubnet) {
            return false;
        }
    }

    /** Listens on the first free port, at one address or, given null, at all. */
    public ServerSocketChannel listen(@Nullable InetAddress address) throws IOException {
        String reason = "";
        for (int port = firstPort; port <= lastPort; port++) {
            ServerSocketChannel server = ServerSocketChannel.open();
            try {
                return server.bind(new InetSocketAddress(address, port), BACKLOG);
            } catch (IOException refused) {
                server.close();
                reason = String.valueOf(refused.getMessage());
            }
        }
        String ports = firstPort == lastPort ? "port " + firstPort : "any port from " + firstPort + " to " + lastPort;
        throw new BindException(hostName() + " cannot listen on TCP at " + ports + ": " + reason);
    }

    /** Reads {@code host:port}, and leaves the name to be looked up when it is needed. */
    public static InetSocketAddress parseEndpoint(String text) throws IOException {
        Matcher parts = ENDPOINT.matcher(text);
        int port = parts.matches() ? Integer.parseInt(parts.group(2)) : 0;
        if (port < 1 || port > 0xFFFF) {
            throw new IOException("'" + text + "' is not of the form host:port");
        }
        return InetSocketAddress.createUnresolved(parts.group(1), port);
    }

    /** Whether the very name is loopback's. Any other may be one that other hosts resolve differently. */
    public static boolean namesLoopback(InetSocketAddress endpoint) {
        return endpoint.getHostString().matches("localhost|127\\.[\\d.]+|::1");
    }

    /** Looks the name up anew, since a host that is starting may get its address late. */
    static InetSocketAddress resolve(InetSocketAddress endpoint) {
        return new InetSocketAddress(endpoint.getHostString(), endpoint.getPort());
    }

    /** The address of this host from which an endpoint is reached. Nothing is sent to find it. */
    public static InetAddress addressTowards(InetSocketAddress endpoint) throws IOException {
        try (DatagramChannel probe = DatagramChannel.open()) {
            return probe.connect(resolve(endpoint)).socket().getLocalAddress();
        }
    }

    public static Socket connect(InetSocketAddress endpoint, Duration timeout) throws IOException {
        Socket socket = new Socket(Proxy.NO_PROXY);
        try {
            socket.connect(resolve(endpoint), millis(timeout));
            return socket;
        } catch (IOException e) {
            socket.close();
            throw e;
        }
    }

    static int millis(Duration timeout) {
        return (int) Math.max(1, Math.min(timeout.toMillis(), Integer.MAX_VALUE));
    }

    /** Reads an address in numbers, or {@code localhost}. No name server is asked, whatever the text. */
    @SuppressWarnings("AddressSelection") // a literal has one address
    public static InetAddress literal(String address) throws IOException {
        // Within brackets, Java takes only IPv6.
        return InetAddress.getByName(NOT_IPV6.matcher(address).matches() ? address : "[" + address + "]");
    }

    /** Whether a name or an address is this machine's. No name server is asked. */
    public static boolean isThisHost(String name) throws IOException {
        String own = hostName();
        return Stream.of(own, own.replaceFirst("\\..*", ""), "localhost", "::1").anyMatch(name::equalsIgnoreCase)
                || NetworkInterface.networkInterfaces()
                        .flatMap(NetworkInterface::inetAddresses)
                        .anyMatch(address -> address.getHostAddress().equals(name));
    }

    /** Asks Linux first, because Java's own answer needs a name server, which may be slow or not know the name. */
    public static String hostName() throws IOException {
        Path file = Path.of("/proc/sys/kernel/hostname");
        return Files.exists(file)
                ? Files.readAllLines(file).get(0)
                : InetAddress.getLocalHost().getHostName();
    }
}
