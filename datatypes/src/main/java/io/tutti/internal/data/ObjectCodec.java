package io.tutti.internal.data;

import com.esotericsoftware.kryo.kryo5.util.Pool;
import io.tutti.buffer.ObjectPolicy;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.data.object.Coder;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Turns objects into bytes and back. It is thread-safe; keep one for as long as a rank runs. */
public final class ObjectCodec {
    private static final int IDLE_CODERS = 16;
    private static final ObjectPolicy UNLIMITED =
            ObjectPolicy.DEFAULT.withMaxBytes(Integer.MAX_VALUE - 8).withMaxDepth(Integer.MAX_VALUE);

    private final Pool<Coder> coders = new Pool<>(true, false, IDLE_CODERS) {
        @Override
        protected Coder create() {
            return new Coder();
        }
    };

    /** Encodes whatever fits an array and the stack, and leaves the limits to the receiver. */
    public byte[] encode(@Nullable Object value) {
        return encode(value, UNLIMITED);
    }

    /** Encodes an object, and refuses one that is past the policy's limits. */
    public byte[] encode(@Nullable Object value, ObjectPolicy policy) {
        // A coder that has thrown is in no known state, and is not returned to the pool.
        Coder coder = coders.obtain();
        byte[] bytes = coder.encode(value, policy);
        coders.free(coder);
        return bytes;
    }

    public <T> @Nullable T decode(byte[] bytes, Class<T> expected, ObjectPolicy policy) {
        return decode(bytes, 0, bytes.length, expected, policy);
    }

    /** Decodes any bytes, or throws: {@code VALUE_TOO_LARGE} past a limit, and {@code TYPE} for all else. */
    public <T> @Nullable T decode(byte[] bytes, int offset, int length, Class<T> expected, ObjectPolicy policy) {
        Objects.checkFromIndexSize(offset, length, bytes.length);
        checkSize(length, policy);
        Coder coder = coders.obtain();
        T value = coder.decode(bytes, offset, length, expected, policy);
        coders.free(coder);
        return value;
    }

    /** Refuses a message by its size, which a receiver can do before it allocates room for it. */
    public static void checkSize(long bytes, ObjectPolicy policy) {
        if (bytes > policy.maxBytes()) {
            throw new MpiException(
                    ErrorClass.VALUE_TOO_LARGE,
                    "an object of %d bytes is past the size limit of %d".formatted(bytes, policy.maxBytes()));
        }
    }
}
