package io.tutti.internal.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.nio.ByteBuffer;

/** What one end of a {@link StreamChannel} tells the other. The kind travels as the message's tag. */
@SuppressWarnings("ArrayRecordComponent") // notes are never compared
record StreamSignal(Kind kind, byte[] payload) {
    static final StreamSignal END = new StreamSignal(Kind.END, new byte[0]);

    private static final int MAX_REASON_CHARS = 2_000;

    enum Kind {
        /** Elements, as {@link Batches} encodes them. */
        BATCH,
        /** Room for more batches: their number, and the size that none with several elements may pass. */
        CREDIT,
        /** From the sender: no element follows. From the receiver: all have been delivered. */
        END,
        /** The subscriber wants no more: an error class, and a reason in UTF-8. */
        CANCEL,
        /** Something went wrong, in the same layout. */
        FAILURE;

        boolean isLast() {
            return this != BATCH && this != CREDIT;
        }
    }

    static StreamSignal credit(int batches, int maxBytes) {
        return new StreamSignal(
                Kind.CREDIT,
                ByteBuffer.allocate(2 * Integer.BYTES)
                        .putInt(batches)
                        .putInt(maxBytes)
                        .array());
    }

    static StreamSignal stop(Kind kind, ErrorClass errorClass, String reason) {
        byte[] text =
                reason.substring(0, Math.min(reason.length(), MAX_REASON_CHARS)).getBytes(UTF_8);
        return new StreamSignal(
                kind,
                ByteBuffer.allocate(1 + text.length)
                        .put((byte) errorClass.code())
                        .put(text)
                        .array());
    }

    int batches() {
        return ByteBuffer.wrap(payload).getInt(0);
    }

    int maxBytes() {
        return ByteBuffer.wrap(payload).getInt(Integer.BYTES);
    }

    MpiException reason() {
        return new MpiException(ErrorClass.ofCode(payload[0]), new String(payload, 1, payload.length - 1, UTF_8));
    }
}
