package io.tutti;

import io.tutti.buffer.Datatype;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.api.Arguments;
import io.tutti.internal.data.TypeMap;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** How an operation ended: above all, what a receive got. Immutable. */
public final class Status {
    /** The status of an operation that received nothing: from {@code PROC_NULL}, with {@code ANY_TAG} and no bytes. */
    public static final Status EMPTY = of(PointToPoint.PROC_NULL, PointToPoint.ANY_TAG, 0);

    static final Status CANCELLED = new Status(PointToPoint.PROC_NULL, PointToPoint.ANY_TAG, 0, true);

    private final int source;
    private final int tag;
    private final long bytes;
    private final boolean isCancelled;

    Status(int source, int tag, long bytes) {
        this(source, tag, bytes, false);
    }

    private Status(int source, int tag, long bytes, boolean isCancelled) {
        this.source = source;
        this.tag = tag;
        this.bytes = bytes;
        this.isCancelled = isCancelled;
    }

    /** Returns a status, as for a generalized request. */
    public static Status of(int source, int tag, long bytes) {
        if (bytes < 0) {
            throw new MpiException(ErrorClass.COUNT, "a status cannot have " + bytes + " bytes");
        }
        return new Status(source, tag, bytes);
    }

    /** Returns the sender's rank. */
    public int source() {
        return source;
    }

    /** Returns the message's tag. */
    public int tag() {
        return tag;
    }

    /** Returns the message's packed length. */
    public long bytes() {
        return bytes;
    }

    /** Returns the number of items of a type in the message, and throws if it ends within one. */
    public long count(Datatype<?> type) {
        long size = Arguments.present(type, "datatype", ErrorClass.TYPE).size();
        if (size == 0 ? bytes != 0 : bytes % size != 0) {
            throw new MpiException(ErrorClass.TYPE, "%d bytes are no whole number of %s".formatted(bytes, type));
        }
        return size == 0 ? 0 : bytes / size;
    }

    /** Returns the number of basic elements in the message, which may end within an item of the type. */
    public long elements(Datatype<?> type) {
        long elements = TypeMap.of(type).elementsIn(bytes);
        if (elements < 0) {
            throw new MpiException(ErrorClass.TYPE, "%d bytes end within an element of %s".formatted(bytes, type));
        }
        return elements;
    }

    /** Returns whether the operation was cancelled, and so had no effect. */
    public boolean isCancelled() {
        return isCancelled;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Status status
                && source == status.source
                && tag == status.tag
                && bytes == status.bytes
                && isCancelled() == status.isCancelled();
    }

    @Override
    public int hashCode() {
        return Objects.hash(source, tag, bytes);
    }

    @Override
    public String toString() {
        return isCancelled() ? "cancelled" : "%d bytes from rank %d with tag %d".formatted(bytes, source, tag);
    }
}
