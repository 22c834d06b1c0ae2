package mpi;

import io.tutti.Blocks;
import io.tutti.buffer.Buffer;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.lang.reflect.Array;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns the dialects' buffer arguments into Tutti's views, without a copy. Offsets count base elements. */
final class Views {
    private static final byte[] NOTHING = {};

    /** A longer copy takes several arrays. */
    private static final long ROW_BYTES = 1 << 30;

    private Views() {}

    static Buffer<Object> of(@Nullable Object buf, long count, Datatype type) {
        return of(buf, 0, count, type);
    }

    static Buffer<Object> of(@Nullable Object buf, long offset, long count, Datatype type) {
        io.tutti.buffer.Datatype<Object> layout = Datatype.layoutOf(type);
        if (buf != null && buf.getClass() == type.plainArray && count != 0) {
            return Buffer.of(buf, offset, count, layout);
        }
        return atByte(buf, offset << type.base.shift, count, type);
    }

    private static Buffer<Object> atByte(@Nullable Object buf, long byteOffset, long count, Datatype type) {
        io.tutti.buffer.Datatype<Object> layout = Datatype.primitiveLayoutOf(type);
        if (count == 0) {
            return Buffer.untyped(NOTHING, 0, 0, layout);
        }
        Object memory = Arguments.present(buf, ErrorClass.BUFFER, "buffer");
        if (!(memory instanceof java.nio.Buffer) && !suits(memory.getClass(), type)) {
            throw new MpiException(
                    ErrorClass.TYPE,
                    "a datatype of %s does not suit a %s"
                            .formatted(type.base, memory.getClass().getTypeName()));
        }
        boolean mayReachBack = byteOffset < 0 || layout.trueLowerBound() < 0 || layout.extent() < 0;
        // A slice is how Open MPI's programs point into the middle of a buffer.
        return mayReachBack && memory instanceof java.nio.Buffer slice
                ? Buffer.untypedAround(slice, byteOffset, count, layout)
                : Buffer.untyped(memory, byteOffset, count, layout);
    }

    /** Any primitive array is plain memory, except that the bytes of a wider number would not be valid booleans. */
    private static boolean suits(Class<?> arrayType, Datatype type) {
        return arrayType.isArray()
                && arrayType.getComponentType().isPrimitive()
                && (arrayType != boolean[].class || type.openMpiBase.bytes == 1);
    }

    /** For a receive, whose count is only a limit: a message that would pass the buffer's end is then too long. */
    static Buffer<Object> ofAtMost(@Nullable Object buf, long offset, long count, Datatype type) {
        io.tutti.buffer.Datatype<Object> layout = Datatype.layoutOf(type);
        long afterFirst = bytesIn(buf) - (offset << type.base.shift) - layout.trueLowerBound() - layout.trueExtent();
        boolean isTooShort = afterFirst >= 0 && layout.extent() > 0 && afterFirst / layout.extent() < count - 1;
        return of(buf, offset, isTooShort ? afterFirst / layout.extent() + 1 : count, type);
    }

    /** The capacity of an array or NIO buffer, and 0 for anything else. */
    static int lengthOf(@Nullable Object buf) {
        if (buf instanceof java.nio.Buffer nio) {
            return nio.capacity();
        }
        return buf != null && buf.getClass().isArray() ? Array.getLength(buf) : 0;
    }

    static long bytesIn(@Nullable Object buf) {
        return lengthOf(buf) * widthOf(buf);
    }

    /** The bytes of one element of an array or NIO buffer. */
    static long widthOf(@Nullable Object buf) {
        if (buf instanceof double[]
                || buf instanceof long[]
                || buf instanceof DoubleBuffer
                || buf instanceof LongBuffer) {
            return Long.BYTES;
        }
        if (buf instanceof int[] || buf instanceof float[] || buf instanceof IntBuffer || buf instanceof FloatBuffer) {
            return Integer.BYTES;
        }
        return buf instanceof short[]
                        || buf instanceof char[]
                        || buf instanceof ShortBuffer
                        || buf instanceof CharBuffer
                ? Short.BYTES
                : Byte.BYTES;
    }

    /** Blocks of their own types, at displacements that count bytes. */
    static Blocks mixedBlocks(@Nullable Object buf, int blocks, int[] counts, int[] displs, Datatype[] types) {
        int[] sizes = Arguments.first(blocks, counts, "counts");
        int[] places = Arguments.first(blocks, displs, "displacements");
        Datatype[] kinds = Arrays.copyOf(Arguments.present(types, ErrorClass.TYPE, "array of types"), blocks);
        return Blocks.of(IntStream.range(0, blocks)
                .mapToObj(i -> sizes[i] == 0 ? Buffer.empty() : atByte(buf, places[i], sizes[i], kinds[i]))
                .toList());
    }

    static Buffer<byte[]> packed(byte @Nullable [] bytes) {
        return Buffer.of(
                Arguments.present(bytes, ErrorClass.BUFFER, "array of packed bytes"), io.tutti.buffer.Datatype.PACKED);
    }

    /** A copy of the data, for the calls after which MPJ Express lets a program overwrite it. */
    static Buffer<?> snapshot(Buffer<?> data) {
        Buffer<byte[]> copy = room(data.bytes());
        data.packInto(copy, 0);
        return copy;
    }

    private static Buffer<byte[]> room(long bytes) {
        if (bytes <= ROW_BYTES) {
            return packed(new byte[(int) bytes]);
        }
        byte[][] rows = new byte[(int) ((bytes - 1) / ROW_BYTES) + 1][];
        Arrays.setAll(rows, row -> new byte[(int) Math.min(ROW_BYTES, bytes - row * ROW_BYTES)]);
        return Buffer.ofRows(rows, io.tutti.buffer.Datatype.PACKED);
    }

    /** The array to send from: a copy if it is also the one to receive into, as MPJ Express allows. */
    @SuppressWarnings("ReferenceEquality") // the very same array
    static @Nullable Object apart(@Nullable Object sendbuf, @Nullable Object recvbuf) {
        if (sendbuf == null || sendbuf != recvbuf || !sendbuf.getClass().isArray()) {
            return sendbuf;
        }
        int length = Array.getLength(sendbuf);
        Object copy = Array.newInstance(sendbuf.getClass().getComponentType(), length);
        System.arraycopy(sendbuf, 0, copy, 0, length);
        return copy;
    }

    /** Copies the first bytes of any array or NIO buffer to another, and returns that. */
    static <M> M copy(Object from, M to, int bytes) {
        bytes(from, bytes).packInto(bytes(to, bytes), 0);
        return to;
    }

    static Buffer<byte[]> bytes(@Nullable Object memory, long count) {
        return Buffer.untyped(
                count == 0 ? NOTHING : Arguments.present(memory, ErrorClass.BUFFER, "buffer"),
                0,
                count,
                io.tutti.buffer.Datatype.BYTE);
    }
}
