package mpi;

import io.tutti.buffer.Buffer;
import org.jspecify.annotations.Nullable;

/** The arguments that name one side of a collective: so many items, from an offset in base elements. */
record Items(@Nullable Object buf, long offset, long count, Datatype type) {
    Items(@Nullable Object buf, long count, Datatype type) {
        this(buf, 0, count, type);
    }

    /** The input of one of Open MPI's reductions, or null for a call in place. */
    static @Nullable Items input(@Nullable Object sendbuf, long count, Datatype type) {
        return sendbuf == null ? null : new Items(sendbuf, count, type);
    }

    boolean areObjects() {
        return Datatype.isObject(type);
    }

    Buffer<Object> view() {
        return Views.of(buf, offset, count, type);
    }

    /** So many blocks like this one, in a row. */
    Buffer<Object> view(int blocks) {
        return Views.of(buf, offset, blocks * count, type);
    }

    /** One block of such a row. */
    Items block(int index) {
        return range(index * count, count);
    }

    Items range(long firstItem, long items) {
        long skipped = (firstItem * Datatype.layoutOf(type).extent()) >> type.base.shift;
        return new Items(buf, offset + skipped, items, type);
    }

    /** These items, in a copy of the array if it is also the one to receive into. */
    Items apartFrom(@Nullable Object recvbuf) {
        return new Items(Views.apart(buf, recvbuf), offset, count, type);
    }

    @SuppressWarnings("ReferenceEquality") // the very same memory
    boolean areIn(@Nullable Object memory) {
        return buf == memory;
    }
}
