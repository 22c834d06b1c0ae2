package mpi;

import io.tutti.Blocks;
import org.jspecify.annotations.Nullable;

/** The arguments that name the blocks of a v-collective. Displacements count extents, and may be negative. */
@SuppressWarnings("ArrayRecordComponent") // never compared
record Parts(@Nullable Object buf, int offset, int @Nullable [] counts, int @Nullable [] displs, Datatype type) {
    /** For a rank that is not the root. */
    static Parts none(Datatype type) {
        return new Parts(null, 0, null, null, type);
    }

    boolean areObjects() {
        return Datatype.isObject(type);
    }

    Blocks view(int blocks) {
        long[] sizes = Arguments.longs(blocks, counts, "counts");
        long[] places = Arguments.longs(blocks, displs, "displacements");
        long first = 0;
        long end = 0;
        for (int i = 0; i < blocks; i++) {
            if (sizes[i] > 0) {
                first = Math.min(first, places[i]);
                end = Math.max(end, places[i] + sizes[i]);
            }
        }
        for (int i = 0; i < blocks; i++) {
            // An empty block may claim to be anywhere.
            places[i] = sizes[i] == 0 ? 0 : places[i] - first;
        }
        return Blocks.of(
                new Items(buf, offset, 0, type).range(first, end - first).view(), sizes, places);
    }

    Items block(int index) {
        return new Items(buf, offset, 0, type)
                .range(
                        Arguments.first(index + 1, displs, "displacements")[index],
                        Arguments.first(index + 1, counts, "counts")[index]);
    }

    /** These blocks, in a copy of the array if it is also the one to receive into. */
    Parts apartFrom(@Nullable Object recvbuf) {
        return new Parts(Views.apart(buf, recvbuf), offset, counts, displs, type);
    }
}
