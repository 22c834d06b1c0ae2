package io.tutti.internal.transport;

import io.aeron.logbuffer.FrameDescriptor;
import org.jspecify.annotations.Nullable;

/** What a rank knows of the way to one UDP peer, and back. It outlasts the streams that take it. */
final class Route {
    private static final int PACKET_OVERHEAD = Datagrams.PIECE_HEADER_LENGTH + PacketCipher.TAG_LENGTH;

    final int peer;
    final UdpCard card;
    final PathMtu mtu;

    /** Both are null without encryption. */
    final @Nullable PacketCipher outgoing;

    final @Nullable PacketCipher incoming;
    final ReplayWindow replays = new ReplayWindow();

    /** The number of the last packet that was sent. */
    long packetNumber;

    /** The packet whose pieces are coming in. */
    @Nullable
    PartialPacket partial;

    /** Whether the kernel takes several datagrams at once for this peer. */
    boolean takesBatches;

    /** Why the kernel last refused a datagram. */
    String lastError = "";

    boolean hasAnswered;
    long retransmits;

    Route(int peer, UdpCard own, UdpCard card, boolean takesBatches) {
        this.peer = peer;
        this.card = card;
        this.takesBatches = takesBatches;
        mtu = new PathMtu(Math.min(own.maxDatagramLength(), card.maxDatagramLength()));
        outgoing = own.isEncrypted() ? new PacketCipher(own, card) : null;
        incoming = own.isEncrypted() ? new PacketCipher(card, own) : null;
    }

    /** How many bytes of frames fit one datagram. */
    int frameRoom() {
        return outgoing == null ? mtu.length() : (mtu.length() - PACKET_OVERHEAD) & -FrameDescriptor.FRAME_ALIGNMENT;
    }

    /** A window that is narrower would not let the longest frames through, one behind the other. */
    int minWindow() {
        return 2 * mtu.widest;
    }
}
