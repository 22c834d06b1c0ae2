package io.tutti.internal.rma;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.data.Element;
import io.tutti.internal.data.Region;
import io.tutti.internal.data.TypeMap;
import java.util.Arrays;
import java.util.List;

/** What an operation addresses at its target: {@code count} items, the first with its origin at a byte offset. */
record Extent(long offset, long count, TypeMap<?> type) {
    private static final List<TypeMap<?>> BASIC_TYPES =
            Arrays.stream(Element.values()).<TypeMap<?>>map(Extent::predefined).toList();

    /** Fields of several types have no basic type in common, so they are packed. */
    private static TypeMap<?> predefined(Element element) {
        return TypeMap.predefined(element == Element.MIXED ? Element.PACKED : element);
    }

    static TypeMap<?> basicType(byte code) {
        if (code < 0 || code >= BASIC_TYPES.size()) {
            throw new MpiException(ErrorClass.TYPE, "no element has the code " + code);
        }
        return BASIC_TYPES.get(code);
    }

    /** The elements of a buffer, one after another. */
    static Extent like(long offset, Region<?> data) {
        TypeMap<?> basic = basicType(TypeMap.of(data.datatype()).unit().code());
        return new Extent(offset, data.bytes() / basic.size(), basic);
    }

    /** The packed size. It cannot overflow once the extent is known to {@linkplain #checkWithin fit}. */
    long bytes() {
        return count * type.size();
    }

    /** Whether it is a single basic element that the processor can swap. */
    boolean isOneWord() {
        return count == 1 && type.isPredefined() && type.size() == type.unit().wordBytes();
    }

    void checkWithin(long capacity) {
        // Nothing is read through this view: making it is what checks the bounds.
        in(Region.ofMemory(null, 0, capacity, null), 0);
    }

    /** This extent in memory that starts at the offset {@code start}. */
    Region<?> in(Region<?> memory, long start) {
        if (count < 0) {
            throw new MpiException(ErrorClass.COUNT, "the target count is " + count);
        }
        try {
            return memory.view(offset - start, count, type);
        } catch (MpiException outside) {
            throw new MpiException(ErrorClass.RMA_RANGE, "outside the target's memory: " + outside.getMessage());
        }
    }
}
