package io.tutti.buffer;

import io.tutti.attribute.Attributes;
import io.tutti.internal.data.Element;
import io.tutti.internal.data.TypeMap;
import java.util.List;

/**
 * Describes one item of a {@link Buffer}: which elements it has and where they lie. The layout is immutable and needs
 * neither commit nor free. Sizes, extents and bounds are in bytes. Types nest at most {@value #MAX_NESTING} deep.
 * Programs do not implement this interface.
 *
 * @param <A> the type of array that holds its elements, such as {@code double[]}
 */
public interface Datatype<A> {
    /** The deepest nesting of derived types. Each dimension of a subarray or darray is one level. */
    int MAX_NESTING = 64;

    /** Bytes, which match any type in a message and are signed numbers in a reduction. */
    Datatype<byte[]> BYTE = TypeMap.predefined(Element.BYTE);
    /** What {@link Buffer#packInto} wrote. It matches any type in a message. */
    Datatype<byte[]> PACKED = TypeMap.predefined(Element.PACKED);
    /** The bytes of encoded objects. In a message they match only other bytes, so no receive takes them for numbers. */
    Datatype<byte[]> OBJECT_BYTES = TypeMap.predefined(Element.OBJECT_BYTES);

    /** Java's {@code boolean}. */
    Datatype<boolean[]> BOOLEAN = TypeMap.predefined(Element.BOOLEAN);

    /** Java's {@code char}. */
    Datatype<char[]> CHAR = TypeMap.predefined(Element.CHAR);

    /** Java's {@code short}. */
    Datatype<short[]> SHORT = TypeMap.predefined(Element.SHORT);

    /** Java's {@code int}. */
    Datatype<int[]> INT = TypeMap.predefined(Element.INT);

    /** Java's {@code long}. */
    Datatype<long[]> LONG = TypeMap.predefined(Element.LONG);

    /** Java's {@code float}. */
    Datatype<float[]> FLOAT = TypeMap.predefined(Element.FLOAT);

    /** Java's {@code double}. */
    Datatype<double[]> DOUBLE = TypeMap.predefined(Element.DOUBLE);

    /** The bits of a {@code byte}, as an unsigned number. */
    Datatype<byte[]> UINT8 = TypeMap.predefined(Element.UINT8);

    /** The bits of a {@code short}, as an unsigned number. */
    Datatype<short[]> UINT16 = TypeMap.predefined(Element.UINT16);

    /** The bits of an {@code int}, as an unsigned number. */
    Datatype<int[]> UINT32 = TypeMap.predefined(Element.UINT32);

    /** The bits of a {@code long}, as an unsigned number. */
    Datatype<long[]> UINT64 = TypeMap.predefined(Element.UINT64);

    /** The bits of IEEE 754 binary16 numbers. */
    Datatype<short[]> FLOAT16 = TypeMap.predefined(Element.FLOAT16);
    /** The upper 16 bits of floats. */
    Datatype<short[]> BFLOAT16 = TypeMap.predefined(Element.BFLOAT16);
    /** A real part, then an imaginary one. */
    Datatype<float[]> FLOAT_COMPLEX = TypeMap.predefined(Element.FLOAT_COMPLEX);
    /** A real part, then an imaginary one. */
    Datatype<double[]> DOUBLE_COMPLEX = TypeMap.predefined(Element.DOUBLE_COMPLEX);
    /** An address in a dynamic window. */
    Datatype<long[]> ADDRESS = TypeMap.predefined(Element.ADDRESS);

    /** A value and its index, as two neighbors in a {@code short[]}. */
    Datatype<short[]> SHORT2 = TypeMap.predefined(Element.SHORT2);

    /** A value and its index, as two neighbors in an {@code int[]}. */
    Datatype<int[]> INT2 = TypeMap.predefined(Element.INT2);

    /** A value and its index, as two neighbors in a {@code long[]}. */
    Datatype<long[]> LONG2 = TypeMap.predefined(Element.LONG2);

    /** A value and its index, as two neighbors in a {@code float[]}. */
    Datatype<float[]> FLOAT2 = TypeMap.predefined(Element.FLOAT2);

    /** A value and its index, as two neighbors in a {@code double[]}. */
    Datatype<double[]> DOUBLE2 = TypeMap.predefined(Element.DOUBLE2);

    /** A {@code short} value and an {@code int} index, laid out like a C struct. */
    Datatype<byte[]> SHORT_INT = TypeMap.predefined(Element.SHORT_INT);

    /** An {@code int} value and an {@code int} index, laid out like a C struct. */
    Datatype<byte[]> INT_INT = TypeMap.predefined(Element.INT_INT);

    /** A {@code long} value and an {@code int} index, laid out like a C struct. */
    Datatype<byte[]> LONG_INT = TypeMap.predefined(Element.LONG_INT);

    /** A {@code float} value and an {@code int} index, laid out like a C struct. */
    Datatype<byte[]> FLOAT_INT = TypeMap.predefined(Element.FLOAT_INT);

    /** A {@code double} value and an {@code int} index, laid out like a C struct. */
    Datatype<byte[]> DOUBLE_INT = TypeMap.predefined(Element.DOUBLE_INT);

    /** An empty field that fixes the lower bound of a struct. */
    Datatype<byte[]> LOWER_BOUND = TypeMap.marker(true);
    /** An empty field that fixes the upper bound of a struct. */
    Datatype<byte[]> UPPER_BOUND = TypeMap.marker(false);

    /** How a multidimensional array is stored. */
    enum Order {
        /** The last index varies fastest, as in C. */
        ROW_MAJOR,
        /** The first index varies fastest, as in Fortran. */
        COLUMN_MAJOR
    }

    /** The constructor that made a type. */
    enum Combiner {
        /** None: it is predefined. */
        NAMED,
        /** {@link Datatype#duplicate}. */
        DUP,
        /** {@link Datatype#contiguous}. */
        CONTIGUOUS,
        /** {@link Datatype#vector}. */
        VECTOR,
        /** {@link Datatype#hvector}. */
        HVECTOR,
        /** {@link Datatype#indexed}. */
        INDEXED,
        /** {@link Datatype#hindexed}. */
        HINDEXED,
        /** {@link Datatype#indexedBlock}. */
        INDEXED_BLOCK,
        /** {@link Datatype#hindexedBlock}. */
        HINDEXED_BLOCK,
        /** {@link Datatype#struct}. */
        STRUCT,
        /** {@link Datatype#subarray}. */
        SUBARRAY,
        /** {@link Datatype#darray}. */
        DARRAY,
        /** {@link Datatype#resized}. */
        RESIZED
    }

    /**
     * The arguments that made a type, in the order of {@code MPI_Type_get_contents}; an enum stands as its ordinal. The
     * combiner and the lengths of the lists are the type's envelope.
     *
     * @param combiner the constructor
     * @param integers its counts, and its displacements that count extents
     * @param addresses its arguments that count bytes
     * @param types the types that it built on
     */
    record Contents(Combiner combiner, List<Long> integers, List<Long> addresses, List<Datatype<?>> types) {}

    /**
     * A member of a struct.
     *
     * @param byteOffset where its first item starts
     * @param count the number of items
     * @param type their type
     */
    record Field(long byteOffset, long count, Datatype<?> type) {}

    /** Returns a record of fields. Unless a field fixes the upper bound, the extent is padded as C would pad it. */
    static Datatype<byte[]> struct(Field... fields) {
        return TypeMap.struct(List.of(fields));
    }

    /** Returns {@code count} items in a row. */
    Datatype<A> contiguous(long count);

    /** Returns {@code count} blocks of {@code blockLength} items, whose starts are {@code stride} extents apart. */
    Datatype<A> vector(long count, long blockLength, long stride);

    /** Returns a {@link #vector} whose stride is in bytes. */
    Datatype<A> hvector(long count, long blockLength, long byteStride);

    /** Returns blocks of the given lengths, at displacements that count extents. */
    Datatype<A> indexed(long[] blockLengths, long[] displacements);

    /** Returns blocks of the given lengths, at displacements that count bytes. */
    Datatype<A> hindexed(long[] blockLengths, long[] byteDisplacements);

    /** Returns blocks of one length, at displacements that count extents. */
    Datatype<A> indexedBlock(long blockLength, long... displacements);

    /** Returns blocks of one length, at displacements that count bytes. */
    Datatype<A> hindexedBlock(long blockLength, long... byteDisplacements);

    /**
     * Returns a box within an array of {@code sizes}. Its extent is that of the whole array. Sizes may be 0, and where
     * a subsize is 0 the start may lie past the end, so a rank with no share needs no special case.
     */
    Datatype<A> subarray(long[] sizes, long[] subsizes, long[] starts, Order order);

    /** Returns the share of {@code rank} in an array that is dealt out over a row-major grid of processes. */
    Datatype<A> darray(int rank, List<Distribution> dimensions, Order order);

    /** Returns the same elements with other bounds, which set how far apart successive items lie. */
    Datatype<A> resized(long lowerBound, long extent);

    /** Returns an equal layout with a name and attributes of its own. The attributes' copy callbacks run. */
    Datatype<A> duplicate();

    /** Returns the bytes of data in one item, without gaps. */
    long size();

    /** Returns the distance from one item to the next. */
    long extent();

    /** Returns where an item begins, relative to its origin. */
    long lowerBound();

    /** Returns the lower bound plus the extent. */
    long upperBound();

    /** Returns where an item's data begins, whatever its bounds say. */
    long trueLowerBound();

    /** Returns the span of an item's data, whatever its bounds say. */
    long trueExtent();

    /** Returns the class of {@code A}. */
    Class<?> arrayType();

    /** Returns how the type was made. */
    Contents contents();

    /** Returns the name, which is empty for a derived type until it is set. */
    String name();

    /** Names a derived type. Predefined types are shared constants and refuse. */
    void setName(String name);

    /** Returns the attributes. Those of a predefined type stay empty. */
    Attributes attributes();
}
