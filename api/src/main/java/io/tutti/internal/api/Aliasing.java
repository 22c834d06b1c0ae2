package io.tutti.internal.api;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.data.Region;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether buffers share memory. It never sees sharing that is not there. Of a buffer with gaps it looks at the
 * first byte only, since such buffers may rightly interleave.
 */
@SuppressWarnings("ReferenceEquality") // the very same array
final class Aliasing {
    private Aliasing() {}

    static boolean isSame(Region<?> one, Region<?> other) {
        return one == other || (one.bytes() == other.bytes() && startsAt(one, other, 0));
    }

    /** Whether {@code part} is laid out like {@code whole}, from that one's item {@code index} on. */
    static boolean startsAt(Region<?> part, Region<?> whole, long index) {
        return part.base() == whole.base()
                && part.address() == whole.address() + index * whole.datatype().extent()
                && knownBytes(part) > 0
                && knownBytes(whole) > 0
                && ((part.isContiguous() && whole.isContiguous())
                        || part.datatype().equals(whole.datatype()));
    }

    /** Whether two buffers whose place is not known, such as byte-swapped direct ones, could be the same. */
    static boolean mayBeSame(Region<?> one, Region<?> other) {
        return one.address() == other.address()
                && Math.min(one.bytes(), other.bytes()) > 0
                && knownBytes(one) + knownBytes(other) == 0;
    }

    static void checkApart(Region<?> read, Region<?> written) {
        if (overlap(read, written)) {
            throw new MpiException(
                    ErrorClass.BUFFER,
                    "the data to send (%s) overlaps the place to receive (%s)".formatted(read, written));
        }
    }

    static void checkApart(List<Region<?>> read, List<Region<?>> written) {
        IdentityHashMap<@Nullable Object, TreeMap<Long, Region<?>>> byArray = new IdentityHashMap<>();
        for (Region<?> block : written) {
            if (knownBytes(block) > 0) {
                TreeMap<Long, Region<?>> byAddress = byArray.computeIfAbsent(block.base(), array -> new TreeMap<>());
                if (overlap(block, lastBeforeEndOf(block, byAddress))) {
                    throw new MpiException(ErrorClass.BUFFER, "two blocks to receive overlap; one is " + block);
                }
                byAddress.put(block.address(), block);
            }
        }
        for (Region<?> block : read) {
            checkApart(block, lastBeforeEndOf(block, byArray.get(block.base())));
        }
    }

    private static Region<?> lastBeforeEndOf(Region<?> block, @Nullable NavigableMap<Long, Region<?>> byAddress) {
        Map.Entry<Long, Region<?>> last =
                byAddress == null ? null : byAddress.lowerEntry(block.address() + knownBytes(block));
        return last == null ? Region.EMPTY : last.getValue();
    }

    private static boolean overlap(Region<?> one, Region<?> other) {
        return one.base() == other.base()
                && Math.max(one.address(), other.address())
                        < Math.min(one.address() + knownBytes(one), other.address() + knownBytes(other));
    }

    /** How many bytes from its address on are certainly a region's own. */
    private static long knownBytes(Region<?> region) {
        if (region.isContiguous()) {
            return region.bytes();
        }
        return region.base() == null ? 0 : Math.min(1, region.bytes());
    }
}
