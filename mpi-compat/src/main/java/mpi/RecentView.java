package mpi;

import io.tutti.buffer.Buffer;
import org.jspecify.annotations.Nullable;

/** Keeps a view that a call made, since loops repeat their arguments and making one costs a tenth of a message. */
final class RecentView {
    /** A larger array is not kept alive, and its messages take far longer than a view. */
    private static final int MAX_LENGTH = 16 * 1024;

    /** Keeping a view costs as much as making one, so a loop whose arguments never repeat does it only this seldom. */
    private static final int MISSES_PER_ENTRY = 16;

    private record Entry(Object buf, long offset, long count, Datatype type, Buffer<Object> view) {}

    // Threads may race for these: an entry is immutable and checked before use, and a lost miss does no harm.
    private @Nullable Entry recent;
    private int misses;

    private final Maker maker;

    interface Maker {
        Buffer<Object> of(@Nullable Object buf, long offset, long count, Datatype type);
    }

    RecentView() {
        this(Views::of);
    }

    RecentView(Maker maker) {
        this.maker = maker;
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
        Buffer<Object> view = maker.of(buf, offset, count, type);
        if (misses++ % MISSES_PER_ENTRY == 0 && buf != null && count > 0 && Views.lengthOf(buf) <= MAX_LENGTH) {
            recent = new Entry(buf, offset, count, type, view);
        }
        return view;
    }
}
