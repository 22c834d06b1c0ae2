package io.tutti.internal.runtime.messaging;

import io.tutti.internal.transport.Link;
import org.agrona.concurrent.UnsafeBuffer;

/** A rare frame with a short payload, which needs no credit and no receive. {@link Frame} explains the numbers. */
@SuppressWarnings("ArrayRecordComponent") // never changed or compared
record ControlFrame(byte kind, int tag, long context, long word, byte[] payload) {

    static ControlFrame read(long frame, int payloadLength) {
        byte[] payload = new byte[payloadLength];
        new UnsafeBuffer(Frame.payload(frame), payloadLength).getBytes(0, payload);
        return new ControlFrame(
                Frame.kind(frame), Frame.tag(frame), Frame.context(frame), Frame.fingerprint(frame), payload);
    }

    /** Returns false if the link is full. */
    boolean writeTo(Peer peer) {
        long frame = peer.claim(Frame.HEADER_LENGTH + payload.length);
        if (frame == Link.FULL) {
            return false;
        }
        Frame.putEnvelope(frame, kind, (byte) 0, tag, context, word);
        new UnsafeBuffer(Frame.payload(frame), payload.length).putBytes(0, payload);
        peer.commit(kind);
        return true;
    }
}
