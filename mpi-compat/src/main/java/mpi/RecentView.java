package mpi;

import io.tutti.buffer.Buffer;
import java.lang.reflect.Array;
import org.jspecify.annotations.Nullable;

/** The view that a call last made, since loops repeat their arguments and making one costs a tenth of a message. */
final class RecentView {
    /** A larger array is not kept alive, and its messages take far longer than a view. */
    private static final int MAX_LENGTH = 16 * 1024;

    private record Entry(Object buf, long offset, long count, Datatype type, Buffer<Object> view) {}

    /** Threads may race for it: an entry is immutable, and is checked before use. */
    private @Nullable Entry recent;

    Buffer<Object> of(Items items) {
        return of(items.buf(), items.offset(), items.count(), items.type());
    }

    @SuppressWarnings("ReferenceEquality") // the very same memory
    Buffer<Object> of(@Nullable Object buf, long offset, long count, Datatype type) {
        Entry entry = recent;
        if (entry != null
                && entry.buf == buf
                && entry.offset == offset
                && entry.count == count
                && entry.type == type
                && !type.isNull()) {
            return entry.view;
        }
        Buffer<Object> view = Views.of(buf, offset, count, type);
        if (buf != null && count > 0 && lengthOf(buf) <= MAX_LENGTH) {
            recent = new Entry(buf, offset, count, type, view);
        }
        return view;
    }

    private static int lengthOf(Object buf) {
        return buf instanceof java.nio.Buffer nio ? nio.capacity() : Array.getLength(buf);
    }
}
