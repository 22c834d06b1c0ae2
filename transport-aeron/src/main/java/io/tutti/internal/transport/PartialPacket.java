package io.tutti.internal.transport;

/** A packet whose pieces are coming in. They must come in order; if one is missing, the whole packet is lost. */
final class PartialPacket {
    final byte[] bytes = new byte[Datagrams.MAX_PACKET_LENGTH];
    long number;
    int length;
    int filled;
}
