package io.tutti.internal.transport;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;

/**
 * What a rank tells its UDP peers.
 *
 * @param key what every frame to this rank must carry: see {@link Datagrams}
 * @param keyMaterial this rank's part of the {@link PacketCipher}'s keys, in hex; empty without encryption
 */
record UdpCard(long key, String keyMaterial, int maxDatagramLength, int maxTermLength, InetSocketAddress address) {
    @SuppressWarnings("AddressSelection") // a literal has one address
    static UdpCard parse(String word) {
        String[] fields = word.split("/", -1);
        try {
            return new UdpCard(
                    Long.parseLong(fields[0]),
                    fields[1],
                    Integer.parseInt(fields[2]),
                    Integer.parseInt(fields[3]),
                    new InetSocketAddress(InetAddress.getByName(fields[4]), Integer.parseInt(fields[5])));
        } catch (UnknownHostException e) {
            throw new LinkException("a peer's card has no address", e);
        }
    }

    String word() {
        return String.join(
                "/",
                Long.toString(key),
                keyMaterial,
                Integer.toString(maxDatagramLength),
                Integer.toString(maxTermLength),
                address.getAddress().getHostAddress(),
                Integer.toString(address.getPort()));
    }

    /** Quicker than parsing all of it. */
    static boolean isEncrypted(String word) {
        return !word.contains("//");
    }

    boolean isEncrypted() {
        return !keyMaterial.isEmpty();
    }

    /** Leaves out the keys. */
    @Override
    public String toString() {
        return address.getAddress().getHostAddress() + " port " + address.getPort();
    }
}
