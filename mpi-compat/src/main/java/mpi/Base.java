package mpi;

import java.lang.reflect.Array;
import java.util.stream.Stream;

/** The kinds of element that datatypes are made of. */
enum Base {
    NULL(0, io.tutti.buffer.Datatype.BYTE),
    BYTE(1, io.tutti.buffer.Datatype.BYTE),
    CHAR(2, io.tutti.buffer.Datatype.CHAR),
    SHORT(3, io.tutti.buffer.Datatype.SHORT),
    BOOLEAN(4, io.tutti.buffer.Datatype.BOOLEAN),
    INT(5, io.tutti.buffer.Datatype.INT),
    LONG(6, io.tutti.buffer.Datatype.LONG),
    FLOAT(7, io.tutti.buffer.Datatype.FLOAT),
    DOUBLE(8, io.tutti.buffer.Datatype.DOUBLE),
    PACKED(9, io.tutti.buffer.Datatype.PACKED),
    LB(10, io.tutti.buffer.Datatype.LOWER_BOUND),
    UB(11, io.tutti.buffer.Datatype.UPPER_BOUND),
    /** Laid out like ints, so that a derived type can select among the indices of an array's slots. */
    OBJECT(12, io.tutti.buffer.Datatype.INT);

    /** The number that MPJ Express gives it. */
    final int number;

    @SuppressWarnings("ImmutableEnumChecker") // predefined types never change
    final io.tutti.buffer.Datatype<?> layout;

    final int bytes;
    final int shift;
    final Class<?> arrayType;

    Base(int number, io.tutti.buffer.Datatype<?> layout) {
        this.number = number;
        this.layout = layout;
        bytes = (int) Math.max(1, layout.size());
        shift = Integer.numberOfTrailingZeros(bytes);
        arrayType = layout.arrayType();
    }

    /** The kind that an array of this class holds. */
    static Base ofArray(Class<?> arrayType) {
        return Stream.of(values())
                .filter(base -> base != NULL && base.arrayType == arrayType)
                .findFirst()
                .orElseThrow();
    }

    boolean isMarker() {
        return this == LB || this == UB;
    }

    Object newArray(int lengthBytes) {
        return Array.newInstance(arrayType.getComponentType(), lengthBytes >> shift);
    }
}
