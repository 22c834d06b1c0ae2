package io.tutti.internal.data;

import io.tutti.buffer.ObjectPolicy;
import io.tutti.buffer.ObjectType;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.data.object.Coder;
import java.lang.invoke.MethodType;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import org.jspecify.annotations.Nullable;

/**
 * Turns objects into bytes and back. It is thread-safe; keep one for as long as a rank runs. Kryo is not loaded before
 * the first object.
 */
public final class ObjectCodec {
    private static final int IDLE_CODERS = 16;
    private static final int LARGEST_ARRAY = Integer.MAX_VALUE - 8;

    /** A coder that has thrown is in no known state, and does not come back here. */
    private final Queue<Coder> idle = new ArrayBlockingQueue<>(IDLE_CODERS);

    /** Encodes with the policy's codecs whatever fits an array and the stack, and leaves the limits to the receiver. */
    public byte[] encode(@Nullable Object value, ObjectPolicy policy) {
        return encodeWithinLimits(value, policy.withMaxBytes(LARGEST_ARRAY).withMaxDepth(Integer.MAX_VALUE));
    }

    /** Encodes an object, and refuses one that is past the policy's limits. */
    public byte[] encodeWithinLimits(@Nullable Object value, ObjectPolicy policy) {
        Coder coder = takeCoder();
        byte[] bytes = coder.encode(value, policy);
        idle.offer(coder);
        return bytes;
    }

    public <T> @Nullable T decode(byte[] bytes, ObjectType<T> expected, ObjectPolicy policy) {
        return decode(bytes, 0, bytes.length, expected, policy);
    }

    /**
     * Decodes any bytes, or throws: {@code VALUE_TOO_LARGE} past a limit, {@code NO_MEM} if the heap is too small, and
     * {@code TYPE} for all else.
     */
    @SuppressWarnings("unchecked") // the coder has checked the type
    public <T> @Nullable T decode(byte[] bytes, int offset, int length, ObjectType<T> expected, ObjectPolicy policy) {
        Objects.checkFromIndexSize(offset, length, bytes.length);
        checkSize(length, policy);
        Coder coder = takeCoder();
        Object value = coder.decode(bytes, offset, length, expected, policy);
        idle.offer(coder);
        return (T) value;
    }

    private Coder takeCoder() {
        Coder coder = idle.poll();
        return coder != null ? coder : new Coder();
    }

    /** Refuses a message by its size, which a receiver can do before it allocates room for it. */
    public static void checkSize(long bytes, ObjectPolicy policy) {
        if (bytes > policy.maxBytes()) {
            throw new MpiException(
                    ErrorClass.VALUE_TOO_LARGE,
                    "an object of %d bytes is past the size limit of %d, which ObjectPolicy.withMaxBytes sets"
                            .formatted(bytes, policy.maxBytes()));
        }
    }

    /** Returns whether a program's codec may stand in for the built-in encoding of a type. */
    public static boolean takesCodec(Class<?> type) {
        return !type.isArray()
                && type != String.class
                && !Enum.class.isAssignableFrom(type)
                && !MethodType.methodType(type).unwrap().returnType().isPrimitive();
    }
}
