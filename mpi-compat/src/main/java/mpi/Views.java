package mpi;

import io.tutti.Blocks;
import io.tutti.buffer.Buffer;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.lang.reflect.Array;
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
        return Buffer.untyped(memory, byteOffset, count, layout);
    }

    /** An array must be of the base type, unless it or the type is made of bytes, which stand for any memory. */
    private static boolean suits(Class<?> arrayType, Datatype type) {
        return arrayType == type.base.arrayType
                || arrayType == byte[].class
                || type.openMpiBase.arrayType == byte[].class;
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
