package io.tutti.internal.data;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.Arrays;
import java.util.Set;
import org.agrona.UnsafeApi;
import org.jspecify.annotations.Nullable;

/** Finds the memory behind any NIO buffer. The public API hides it for read-only buffers and for views. */
final class NioMemory {
    private static final long ADDRESS = UnsafeApi.objectFieldOffset(java.nio.Buffer.class, "address");

    /** A heap buffer's array, the bytes beneath a view, and what a direct buffer was cut from. */
    private static final Set<String> STORAGE_FIELDS = Set.of("hb", "bb", "att");

    /** The one of those fields that leads to the memory of each class of buffer. */
    private static final ClassValue<Long> STORAGE = new ClassValue<>() {
        @Override
        protected Long computeValue(Class<?> type) {
            return Arrays.stream(type.getDeclaredFields())
                    .filter(field -> STORAGE_FIELDS.contains(field.getName()))
                    .map(UnsafeApi::objectFieldOffset)
                    .findFirst()
                    .orElseGet(() -> get(type.getSuperclass()));
        }
    };

    private NioMemory() {}

    /** Returns the array of a heap buffer, or null for a direct one or a wrapped string. */
    static @Nullable Object base(java.nio.Buffer buffer) {
        if (buffer.isDirect()) {
            return null;
        }
        Object storage = UnsafeApi.getReference(buffer, STORAGE.get(buffer.getClass()));
        return storage instanceof ByteBuffer viewed ? base(viewed) : storage;
    }

    /** Returns the direct buffer that this one is a slice or view of, or else this one. */
    static java.nio.Buffer uncut(java.nio.Buffer direct) {
        Object storage = UnsafeApi.getReference(direct, STORAGE.get(direct.getClass()));
        return storage instanceof java.nio.Buffer whole ? uncut(whole) : direct;
    }

    /** Returns the address of index 0, relative to {@link #base}. */
    static long address(java.nio.Buffer buffer) {
        return UnsafeApi.getLong(buffer, ADDRESS);
    }

    static long width(java.nio.Buffer buffer) {
        if (buffer instanceof DoubleBuffer || buffer instanceof LongBuffer) {
            return Long.BYTES;
        }
        if (buffer instanceof FloatBuffer || buffer instanceof IntBuffer) {
            return Integer.BYTES;
        }
        return buffer instanceof ShortBuffer || buffer instanceof CharBuffer ? Short.BYTES : Byte.BYTES;
    }

    /** Returns the buffer, or a read-only copy if it wraps a string and so has no memory of its own. */
    static java.nio.Buffer addressable(java.nio.Buffer buffer) {
        if (buffer instanceof CharBuffer text && !text.isDirect() && base(text) == null) {
            CharBuffer copy =
                    CharBuffer.allocate(text.capacity()).put(text.duplicate().clear());
            return copy.limit(text.limit()).position(text.position()).asReadOnlyBuffer();
        }
        return buffer;
    }
}
