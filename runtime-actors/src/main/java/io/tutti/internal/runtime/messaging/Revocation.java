package io.tutti.internal.runtime.messaging;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.transport.Link;
import java.util.List;
import org.agrona.concurrent.UnsafeBuffer;

/** The news that nothing in a context can succeed any more, and why. */
record Revocation(long context, int culprit, ErrorClass errorClass, String reason) {
    /** The classes that travel; any other arrives as the first. */
    private static final List<ErrorClass> CLASSES =
            List.of(ErrorClass.REVOKED, ErrorClass.PROC_FAILED, ErrorClass.NOT_SAME);

    private static final int MAX_REASON_BYTES = 1024;

    static Revocation read(long frame, int payloadLength) {
        byte[] reason = new byte[payloadLength];
        new UnsafeBuffer(Frame.payload(frame), payloadLength).getBytes(0, reason);
        ErrorClass errorClass = CLASSES.get(Math.floorMod(Frame.fingerprint(frame), CLASSES.size()));
        return new Revocation(Frame.context(frame), Frame.tag(frame), errorClass, new String(reason, UTF_8));
    }

    /** Returns false if the link is full. */
    boolean writeTo(Link link) {
        byte[] text = reason.getBytes(UTF_8);
        int length = Math.min(text.length, MAX_REASON_BYTES);
        long frame = link.claim(Frame.HEADER_LENGTH + length);
        if (frame == Link.FULL) {
            return false;
        }
        Frame.putEnvelope(frame, Frame.REVOKE, (byte) 0, culprit, context, Math.max(0, CLASSES.indexOf(errorClass)));
        new UnsafeBuffer(Frame.payload(frame), length).putBytes(0, text, 0, length);
        link.commit();
        return true;
    }

    MpiException toFailure() {
        return new PeerFailure(errorClass, culprit, reason);
    }
}
