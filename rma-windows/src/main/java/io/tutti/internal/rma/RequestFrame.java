package io.tutti.internal.rma;

import io.tutti.buffer.Buffer;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.data.LayoutCodec;
import io.tutti.internal.data.Reducer;
import io.tutti.internal.data.Region;
import io.tutti.internal.data.TypeMap;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;

/**
 * A request to a window's {@link WindowServer}, in native byte order. Readers check every field.
 *
 * <pre>
 * kind:1 detail:1 element:1 unused:1 layoutLength:4 offset:8 count:8 from:8 layout:layoutLength payload...
 * </pre>
 *
 * The detail is an operator, a lock mode or a notice. Without a layout, the target's type is the basic element.
 */
@SuppressWarnings("EnumOrdinal") // all ranks run the same version
final class RequestFrame {
    enum Kind {
        PUT,
        /** A put whose payload follows as a message of its own. */
        LONG_PUT,
        GET,
        ACCUMULATE,
        GET_ACCUMULATE,
        /** A get-accumulate that changes nothing. Its payload is the length to read. */
        ATOMIC_GET,
        /** Its payload is the expected bits and the new ones, 8 bytes each. */
        COMPARE_AND_SWAP,
        FLUSH,
        LOCK,
        TRY_LOCK,
        UNLOCK,
        /** Says that a rank that waits for the lock may have got it, or never will. */
        REVIEW_LOCK,
        /** Asks that a shared claim need not wait behind exclusive ones that are themselves waiting. */
        PROMOTE_LOCK,
        NOTICE
    }

    static final int REQUEST_TAG = 0;
    static final int PAYLOAD_TAG = 1;

    /** The server's replies, which come in the order of their requests. */
    static final int REPLY_TAG = 2;

    /** The answers to lock and unlock requests, which later replies may overtake. */
    static final int LOCK_TAG = 3;

    static final int HEADER_BYTES = 32;

    /** Frames up to this length are built and read in place. */
    static final int SHORT_BYTES = 8 * 1024;

    static final int MAX_OPERAND_BYTES = 256 * 1024;
    static final int MAX_LAYOUT_BYTES = 64 * 1024 * 1024;
    static final int MAX_BYTES = HEADER_BYTES + MAX_LAYOUT_BYTES + MAX_OPERAND_BYTES;

    private static final List<Kind> KINDS = List.of(Kind.values());
    private static final int KIND = 0;
    private static final int DETAIL = 1;
    private static final int ELEMENT = 2;
    private static final int LAYOUT_LENGTH = 4;
    private static final int OFFSET = 8;
    private static final int COUNT = 16;
    private static final int FROM = 24;

    final Region<?> region;

    private final ByteBuffer bytes;
    private int length;

    RequestFrame(int capacity) {
        bytes = ByteBuffer.allocate(capacity).order(ByteOrder.nativeOrder());
        region = Region.of(Buffer.of(bytes.array()));
    }

    int length() {
        return length;
    }

    RequestFrame begin(Kind kind, int detail) {
        bytes.put(KIND, (byte) kind.ordinal()).put(DETAIL, (byte) detail).putInt(LAYOUT_LENGTH, 0);
        length = HEADER_BYTES;
        return this;
    }

    RequestFrame address(Extent extent, byte[] layout, long from) {
        bytes.put(ELEMENT, extent.type().unit().code()).putInt(LAYOUT_LENGTH, layout.length);
        bytes.putLong(OFFSET, extent.offset()).putLong(COUNT, extent.count()).putLong(FROM, from);
        bytes.put(HEADER_BYTES, layout);
        length += layout.length;
        return this;
    }

    RequestFrame append(Region<?> data, long from, long count) {
        Region.copy(data, from, region, length, count);
        length += (int) count;
        return this;
    }

    RequestFrame append(long value) {
        bytes.putLong(length, value);
        length += Long.BYTES;
        return this;
    }

    /** Takes the first bytes as a request that has arrived. */
    void received(int count) {
        length = count;
        require(count >= HEADER_BYTES, "length", count);
        require(layoutLength() >= 0 && layoutLength() <= count - HEADER_BYTES, "layout length", layoutLength());
    }

    Kind kind() {
        return oneOf(KINDS, bytes.get(KIND));
    }

    <T> T detail(List<T> choices) {
        return oneOf(choices, bytes.get(DETAIL));
    }

    Reducer reducer(Extent extent) {
        return Reducer.ofCodes(bytes.get(DETAIL), extent.type().unit().code());
    }

    Extent extent() {
        TypeMap<?> type = layoutLength() == 0
                ? Extent.basicType(bytes.get(ELEMENT))
                : TypeMap.of(LayoutCodec.decode(bytes.array(), HEADER_BYTES, layoutLength()));
        return new Extent(bytes.getLong(OFFSET), bytes.getLong(COUNT), type);
    }

    long from() {
        return bytes.getLong(FROM);
    }

    Region<?> payload() {
        int start = HEADER_BYTES + layoutLength();
        return region.slice(start, (long) length - start);
    }

    long payloadLong(int index) {
        int at = HEADER_BYTES + layoutLength() + index * Long.BYTES;
        require(at + Long.BYTES <= length, "length", length);
        return bytes.getLong(at);
    }

    private int layoutLength() {
        return bytes.getInt(LAYOUT_LENGTH);
    }

    private static <T> T oneOf(List<T> choices, int code) {
        require(code >= 0 && code < choices.size(), "code", code);
        return choices.get(code);
    }

    static void require(boolean isValid, String field, long value) {
        if (!isValid) {
            throw new MpiException(ErrorClass.INTERN, "malformed one-sided request: its " + field + " is " + value);
        }
    }
}
