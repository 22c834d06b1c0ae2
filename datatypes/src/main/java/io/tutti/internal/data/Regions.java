package io.tutti.internal.data;

import io.tutti.buffer.Datatype;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.lang.reflect.Array;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Wraps the program's memory in regions. Every bound is checked here, because nothing checks it afterwards. */
public final class Regions {
    /** A plain type for each {@link Primitive}. Like bytes, scratch space matches any type in a message. */
    static final List<TypeMap<?>> SCRATCH_TYPES = Arrays.stream(Primitive.values())
            .<TypeMap<?>>map(primitive ->
                    TypeMap.named(TypeGeometry.of(Element.PACKED).contiguous(primitive.width), primitive, "scratch"))
            .toList();

    private static final long LARGEST_ARRAY_BYTES = 1 << 30;

    private Regions() {}

    public static <T> T present(@Nullable T memory) {
        if (memory == null) {
            throw new MpiException(ErrorClass.BUFFER, "cannot wrap null in a buffer");
        }
        return memory;
    }

    /** The short path for a basic type, whose array the compiler has checked. */
    public static <A> Region<A> ofElements(A array, int length, long offset, long count, Datatype<A> basic) {
        if ((offset | count) < 0 || count > length - offset) {
            throw outsideArray(length, offset, count);
        }
        TypeMap<A> type = (TypeMap<A>) basic;
        return new Region<>(type, count, array, type.primitive.base + offset * type.extent, null, false, true);
    }

    private static MpiException outsideArray(int length, long offset, long count) {
        return new MpiException(
                count < 0 ? ErrorClass.COUNT : ErrorClass.BUFFER,
                "%d items from index %d do not fit an array of length %d".formatted(count, offset, length));
    }

    public static <A> Region<A> ofArray(A array, long offset, long count, Datatype<A> datatype) {
        TypeMap<A> type = TypeMap.of(datatype);
        int length = lengthOf(array, type);
        if (offset < 0 || offset > length) {
            throw outsideArray(length, offset, count);
        }
        long byteOffset = offset << type.primitive.shift;
        checkFit((long) length << type.primitive.shift, byteOffset, count, type);
        return new Region<>(type, count, array, type.primitive.base + byteOffset, null, false, true);
    }

    public static <A> Region<A> ofWholeArray(A array, Datatype<A> datatype) {
        TypeMap<A> type = TypeMap.of(datatype);
        long bytes = (long) lengthOf(array, type) << type.primitive.shift;
        if (type.extent <= 0 || bytes % type.extent != 0) {
            throw new MpiException(
                    ErrorClass.COUNT,
                    "an array of %d bytes is not a whole number of %s, whose extent is %d: give a count"
                            .formatted(bytes, type, type.extent));
        }
        return ofArray(array, 0, bytes / type.extent, type);
    }

    private static int lengthOf(Object array, TypeMap<?> type) {
        if (present(array).getClass() != type.primitive.arrayType) {
            throw new MpiException(
                    ErrorClass.TYPE,
                    "%s needs %s, not %s"
                            .formatted(
                                    type,
                                    type.arrayType().getSimpleName(),
                                    array.getClass().getSimpleName()));
        }
        return Array.getLength(array);
    }

    public static <A> Region<A> ofRows(A[] rows, Datatype<A> type) {
        return RegionChain.join(
                Arrays.stream(present(rows)).map(row -> ofWholeArray(row, type)).toList(), TypeMap.of(type));
    }

    public static <A> Region<A> ofNio(java.nio.Buffer nio, ByteOrder order, long count, Datatype<A> datatype) {
        TypeMap<A> type = TypeMap.of(datatype);
        java.nio.Buffer buffer = NioMemory.addressable(nio);
        long width = NioMemory.width(buffer);
        int position = buffer.position();
        checkFit((buffer.limit() - position) * width, 0, count, type);
        Element element = type.layout.element;
        boolean swapped =
                !order.equals(ByteOrder.nativeOrder()) && (element.wordBytes() > 1 || element == Element.MIXED);
        return new Region<>(
                type,
                count,
                NioMemory.base(buffer),
                NioMemory.address(buffer) + position * width,
                buffer,
                swapped,
                !buffer.isReadOnly());
    }

    public static <A> Region<A> untyped(Object memory, long byteOffset, long count, Datatype<A> datatype) {
        TypeMap<A> type = TypeMap.of(datatype);
        if (memory instanceof java.nio.Buffer nio) {
            return untypedNio(NioMemory.addressable(nio), 0, byteOffset, count, type);
        }
        Primitive primitive = primitiveOf(present(memory));
        checkFit((long) Array.getLength(memory) << primitive.shift, byteOffset, count, type);
        return new Region<>(type, count, memory, primitive.base + byteOffset, null, false, true);
    }

    public static <A> Region<A> untypedAround(java.nio.Buffer slice, long byteOffset, long count, Datatype<A> type) {
        java.nio.Buffer buffer = NioMemory.addressable(present(slice));
        Object array = NioMemory.base(buffer);
        long first = array == null ? NioMemory.address(NioMemory.uncut(buffer)) : primitiveOf(array).base;
        return untypedNio(buffer, NioMemory.address(buffer) - first, byteOffset, count, TypeMap.of(type));
    }

    /** The items may reach {@code bytesBefore} back from index 0. */
    private static <A> Region<A> untypedNio(
            java.nio.Buffer buffer, long bytesBefore, long byteOffset, long count, TypeMap<A> type) {
        checkFit(bytesBefore + buffer.capacity() * NioMemory.width(buffer), bytesBefore + byteOffset, count, type);
        return new Region<>(
                type,
                count,
                NioMemory.base(buffer),
                NioMemory.address(buffer) + byteOffset,
                buffer,
                false,
                !buffer.isReadOnly());
    }

    private static Primitive primitiveOf(Object array) {
        for (int i = 0; i < SCRATCH_TYPES.size(); i++) {
            if (SCRATCH_TYPES.get(i).primitive.arrayType == array.getClass()) {
                return SCRATCH_TYPES.get(i).primitive;
            }
        }
        throw new MpiException(
                ErrorClass.BUFFER, array.getClass().getTypeName() + " is neither a primitive array nor an NIO buffer");
    }

    /**
     * Checks that {@code count} items, the first with its origin at {@code offset}, lie within {@code capacity} bytes.
     */
    static void checkFit(long capacity, long offset, long count, TypeMap<?> type) {
        if (count < 0) {
            throw new MpiException(ErrorClass.COUNT, "a buffer cannot have a count of " + count);
        }
        long low = offset;
        long high = offset;
        try {
            if (Math.multiplyExact(count, type.layout.size) > 0) {
                long last = Math.multiplyExact(count - 1, type.extent);
                low = Math.addExact(offset, Math.addExact(type.layout.low, Math.min(0, last)));
                high = Math.addExact(offset, Math.addExact(type.layout.high, Math.max(0, last)));
            }
        } catch (ArithmeticException overflow) {
            throw new MpiException(
                    ErrorClass.COUNT,
                    "the span of %d x %s at byte %d does not fit a long".formatted(count, type, offset),
                    overflow);
        }
        if (low < 0 || high > capacity) {
            throw new MpiException(
                    ErrorClass.BUFFER,
                    "%d x %s would span bytes %d to %d of only %d".formatted(count, type, low, high, capacity));
        }
    }

    static <A> Region<A> allocate(TypeMap<A> type, long bytes) {
        if (bytes < 0) {
            throw new MpiException(ErrorClass.COUNT, "cannot allocate " + bytes + " bytes");
        }
        if (bytes <= LARGEST_ARRAY_BYTES) {
            return new Region<>(
                    type, bytes / type.extent, newArray(type.primitive, bytes), type.primitive.base, null, false, true);
        }
        if (bytes > Runtime.getRuntime().maxMemory()) {
            throw noMemory(bytes, null);
        }
        List<Region<A>> pieces = new ArrayList<>();
        for (long left = bytes; left > 0; left -= LARGEST_ARRAY_BYTES) {
            pieces.add(allocate(type, Math.min(left, LARGEST_ARRAY_BYTES)));
        }
        return RegionChain.join(pieces, type);
    }

    static Object newArray(Primitive primitive, long bytes) {
        try {
            return primitive.newArray(Math.toIntExact((bytes + primitive.width - 1) >> primitive.shift));
        } catch (OutOfMemoryError | ArithmeticException failure) {
            throw noMemory(bytes, failure);
        }
    }

    private static MpiException noMemory(long bytes, @Nullable Throwable cause) {
        return new MpiException(
                ErrorClass.NO_MEM,
                "no room for %d bytes of scratch space in a heap of %d"
                        .formatted(bytes, Runtime.getRuntime().maxMemory()),
                cause);
    }
}
