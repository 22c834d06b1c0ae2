package io.tutti.internal.api;

import io.tutti.buffer.Buffer;
import io.tutti.buffer.Datatype;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.collectives.protocol.CollectiveCall;
import io.tutti.internal.collectives.schedule.Collective;
import io.tutti.internal.data.Elements;
import io.tutti.internal.data.Region;
import java.lang.reflect.Array;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The checks that the buffers of all collectives share. */
final class Operands {
    static final String INPUT = "data to send";
    static final String OUTPUT = "place to receive";

    private static final int MAX_ARRAY_LENGTH = Integer.MAX_VALUE - 8;
    private static final Map<Class<?>, Integer> ELEMENT_BYTES =
            Map.of(char.class, 2, short.class, 2, int.class, 4, float.class, 4, long.class, 8, double.class, 8);

    private Operands() {}

    static Region<?> region(@Nullable Buffer<?> buffer, String role) {
        return Region.of(Arguments.present(buffer, role, ErrorClass.BUFFER));
    }

    /** Returns the items in each of so many equal blocks. */
    static long itemsPerBlock(Region<?> all, int blocks) {
        if (blocks == 0) {
            return 0;
        }
        if (all.count() % blocks != 0) {
            throw new MpiException(ErrorClass.COUNT, all + " does not divide into " + blocks + " equal blocks");
        }
        return all.count() / blocks;
    }

    static long bytesPerBlock(Region<?> all, int blocks) {
        return itemsPerBlock(all, blocks) * all.datatype().size();
    }

    static DividedBuffer divided(@Nullable DividedBuffer given, int blocks, String role) {
        DividedBuffer division = Arguments.present(given, role, ErrorClass.BUFFER);
        if (division.blocks().size() != blocks) {
            throw new MpiException(
                    ErrorClass.COUNT,
                    "the %s has %d blocks instead of %d"
                            .formatted(role, division.blocks().size(), blocks));
        }
        return division;
    }

    /** Checks a block that a rank sends to itself. */
    static void checkFit(Region<?> from, long sentBytes, Region<?> to, long receivedBytes) {
        if (sentBytes > 0 && !Elements.compatible(from.elementCode(), to.elementCode())) {
            throw new MpiException(ErrorClass.TYPE, from + " cannot be received into " + to);
        }
        if (sentBytes != receivedBytes) {
            throw new MpiException(
                    ErrorClass.COUNT,
                    "a block of %d bytes from %s does not match one of %d bytes in %s"
                            .formatted(sentBytes, from, receivedBytes, to));
        }
    }

    static void checkFit(Region<?> from, Region<?> to) {
        checkFit(from, from.bytes(), to, to.bytes());
    }

    /** Begins the description of a call on two buffers, which must be apart. */
    static CollectiveCall describe(CollectiveCall call, Collective collective, Region<?> input, Region<?> output) {
        Aliasing.checkApart(input, output);
        return describe(call, collective, input, output, Aliasing.mayBeSame(input, output));
    }

    static CollectiveCall describe(
            CollectiveCall call, Collective collective, DividedBuffer input, DividedBuffer output) {
        Aliasing.checkApart(input.pieces(), output.pieces());
        return describe(call, collective, input.stream(), output.stream(), input.mayShareABlockWith(output))
                .sized(input.sizes(), output.sizes());
    }

    private static CollectiveCall describe(
            CollectiveCall call, Collective collective, Region<?> input, Region<?> output, boolean mayBeSame) {
        checkWritable(output);
        if (!mayBeSame) {
            return call.of(collective, input, output);
        }
        // Sending from a copy is right whether they are the same or not.
        Region<?> copy = Region.allocate(input.bytes());
        return call.of(collective, copy, output)
                .converting(() -> Region.copy(input, 0, copy, 0, copy.bytes()), () -> {});
    }

    static void checkWritable(Region<?> output) {
        if (!output.isWritable() && output.bytes() > 0) {
            throw new MpiException(ErrorClass.BUFFER, "cannot receive into " + output + ", which is read-only");
        }
    }

    /** Returns an array with room for so many items. */
    @SuppressWarnings("unchecked") // a datatype's array type is its A
    static <A> A newArray(Datatype<A> type, long count) {
        double bytes = (double) count * type.extent()
                + (count == 0 ? 0 : Math.max(0, type.trueLowerBound() + type.trueExtent() - type.extent()));
        double length = Math.ceil(Math.max(0, bytes) / elementBytes(type));
        if (length > MAX_ARRAY_LENGTH) {
            throw new MpiException(ErrorClass.COUNT, count + " x " + type + " do not fit an array");
        }
        try {
            return (A) Array.newInstance(type.arrayType().getComponentType(), (int) length);
        } catch (OutOfMemoryError e) {
            throw new MpiException(ErrorClass.NO_MEM, "the heap has no room for " + count + " x " + type, e);
        }
    }

    static int elementBytes(Datatype<?> type) {
        return ELEMENT_BYTES.getOrDefault(type.arrayType().getComponentType(), 1);
    }
}
