package io.tutti.internal.transport;

import java.io.IOException;
import java.net.BindException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.DatagramChannel;
import java.util.List;
import java.util.Objects;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;

/** The one socket through which a rank talks to all its UDP peers. It is not connected, so ICMP errors pass it by. */
final class UdpSocket implements AutoCloseable {
    /** Room for any read, joined datagrams included. */
    static final int MAX_READ_LENGTH = 64 * 1024;

    static final int MAX_WRITE_LENGTH = 65_507;

    private static final int BUFFER_LENGTH = 4 * 1024 * 1024;
    private static final int UDP_HEADER_LENGTH = 8;

    final InetSocketAddress address;

    /** How many bytes may wait to be read. The kernel caps it at {@code net.core.rmem_max}. */
    final int receiveBufferLength;

    /** The longest datagram that the network interface takes. */
    final int maxDatagramLength;

    private final DatagramChannel channel;
    private final @Nullable UdpOffload offload;

    /** At which the kernel cuts writes, or 0. */
    private int cutLength;

    UdpSocket(LinkPlan plan, LinkSelector selector) throws IOException {
        InetAddress host = plan.address();
        NetworkInterface network = NetworkInterface.getByInetAddress(host);
        if (network == null) {
            throw new LinkException("no network interface has the address " + host.getHostAddress());
        }
        boolean isIpv6 = host instanceof Inet6Address;
        maxDatagramLength = network.getMTU() - (isIpv6 ? 40 : 20) - UDP_HEADER_LENGTH;
        channel = DatagramChannel.open(isIpv6 ? StandardProtocolFamily.INET6 : StandardProtocolFamily.INET);
        try {
            channel.setOption(StandardSocketOptions.SO_RCVBUF, BUFFER_LENGTH)
                    .setOption(StandardSocketOptions.SO_SNDBUF, BUFFER_LENGTH)
                    .configureBlocking(false);
            bind(plan);
            address = (InetSocketAddress) channel.getLocalAddress();
            receiveBufferLength = channel.getOption(StandardSocketOptions.SO_RCVBUF);
            offload = offloadOf(channel);
            selector.register(channel, () -> {});
        } catch (IOException | RuntimeException e) {
            channel.close();
            throw e;
        }
    }

    private static @Nullable UdpOffload offloadOf(DatagramChannel channel) {
        try {
            return new UdpOffload(channel);
        } catch (IOException unavailable) {
            // Slower, and still right. `tutti info` shows why.
            return null;
        }
    }

    private void bind(LinkPlan plan) throws IOException {
        List<Integer> ports = plan.ports().isEmpty() ? List.of(0) : plan.ports();
        for (int i = 0; i < ports.size(); i++) {
            try {
                channel.bind(new InetSocketAddress(plan.address(), ports.get((plan.rank() + i) % ports.size())));
                return;
            } catch (BindException taken) {
                // The next one, then.
            }
        }
        throw new LinkException("no UDP port from " + ports.get(0) + " to " + ports.get(ports.size() - 1) + " is free");
    }

    /** Whether {@link #send} takes several datagrams at once. */
    boolean takesBatches() {
        return offload != null;
    }

    /** Sends the remaining bytes, cut into datagrams of a length. Returns false if the socket's buffer is full. */
    boolean send(ByteBuffer bytes, int datagramLength, InetSocketAddress to) throws IOException {
        int length = bytes.remaining();
        if (length > datagramLength) {
            cutAt(datagramLength);
        } else if (length > cutLength) {
            cutAt(0);
        }
        try {
            return channel.send(bytes, to) > 0;
        } catch (IOException e) {
            if (cutLength == 0 || length > datagramLength) {
                throw e;
            }
            // Some kernels refuse even a short write while the length to cut at does not suit the route.
            cutAt(0);
            return channel.send(bytes, to) > 0;
        }
    }

    private void cutAt(int length) throws IOException {
        if (length != cutLength) {
            Objects.requireNonNull(offload).setDatagramLength(length);
            cutLength = length;
        }
    }

    /** Reads a datagram, or several of one sender joined. Returns false if none is waiting. */
    boolean receive(ByteBuffer into) {
        try {
            return channel.receive(into) != null;
        } catch (ClosedChannelException e) {
            throw new LinkException("the UDP socket is closed", e);
        } catch (IOException reportedByIcmp) {
            return false;
        }
    }

    @Override
    public void close() {
        CloseHelper.quietClose(channel);
    }
}
