package io.tutti.internal.runtime.messaging;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The news that nothing in a context can succeed any more, and why. */
record Revocation(long context, int culprit, ErrorClass errorClass, String reason) {
    /** The classes that travel; any other arrives as the first. */
    private static final List<ErrorClass> CLASSES =
            List.of(ErrorClass.REVOKED, ErrorClass.PROC_FAILED, ErrorClass.NOT_SAME);

    private static final int MAX_REASON_BYTES = 1024;

    static Revocation of(ControlFrame notice) {
        ErrorClass errorClass = CLASSES.get(Math.floorMod(notice.word(), CLASSES.size()));
        return new Revocation(notice.context(), notice.tag(), errorClass, new String(notice.payload(), UTF_8));
    }

    ControlFrame toNotice() {
        byte[] text = reason.getBytes(UTF_8);
        return new ControlFrame(
                Frame.REVOKE,
                culprit,
                context,
                Math.max(0, CLASSES.indexOf(errorClass)),
                Arrays.copyOf(text, Math.min(text.length, MAX_REASON_BYTES)));
    }

    /** Asks a {@link RevocationRelay} to tell these peers. */
    ControlFrame toRequest(BitSet members) {
        ControlFrame notice = toNotice();
        byte[] bits = members.toByteArray();
        ByteBuffer payload = ByteBuffer.allocate(Character.BYTES + bits.length + notice.payload().length)
                .putChar((char) bits.length)
                .put(bits)
                .put(notice.payload());
        return new ControlFrame(Frame.RELAY, culprit, context, notice.word(), payload.array());
    }

    /** Reads a request, and adds its members to a set. Returns null if it is malformed. */
    static @Nullable Revocation ofRequest(ControlFrame request, BitSet members) {
        ByteBuffer payload = ByteBuffer.wrap(request.payload());
        if (payload.remaining() < Character.BYTES || payload.getChar() > payload.remaining()) {
            return null;
        }
        int end = Character.BYTES + payload.getChar(0);
        members.or(BitSet.valueOf(payload.limit(end)));
        byte[] reason = Arrays.copyOfRange(request.payload(), end, request.payload().length);
        return of(new ControlFrame(Frame.REVOKE, request.tag(), request.context(), request.word(), reason));
    }

    MpiException toFailure(int sender, int jobSize) {
        return PeerFailure.relayed(sender, jobSize, errorClass, culprit, reason);
    }
}
