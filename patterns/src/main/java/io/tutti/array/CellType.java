package io.tutti.array;

import io.tutti.buffer.Datatype;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.lang.reflect.Array;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;

/**
 * What one cell holds.
 *
 * @param code NumPy's kind and number of bytes, such as {@code f8}
 */
record CellType<A>(Datatype<A> datatype, String code) {
    private static final Map<Datatype<?>, String> CODES = Map.ofEntries(
            Map.entry(Datatype.BOOLEAN, "b1"),
            Map.entry(Datatype.BYTE, "i1"),
            Map.entry(Datatype.SHORT, "i2"),
            Map.entry(Datatype.INT, "i4"),
            Map.entry(Datatype.LONG, "i8"),
            Map.entry(Datatype.UINT8, "u1"),
            Map.entry(Datatype.UINT16, "u2"),
            Map.entry(Datatype.CHAR, "u2"),
            Map.entry(Datatype.UINT32, "u4"),
            Map.entry(Datatype.UINT64, "u8"),
            Map.entry(Datatype.FLOAT16, "f2"),
            Map.entry(Datatype.FLOAT, "f4"),
            Map.entry(Datatype.DOUBLE, "f8"),
            Map.entry(Datatype.FLOAT_COMPLEX, "c8"),
            Map.entry(Datatype.DOUBLE_COMPLEX, "c16"));

    static <A> CellType<A> of(Datatype<A> datatype) {
        String code = CODES.get(datatype);
        if (code == null) {
            throw new MpiException(
                    ErrorClass.TYPE,
                    "an array cannot hold " + datatype + ", only one of "
                            + new TreeSet<>(
                                    CODES.keySet().stream().map(Datatype::name).toList()));
        }
        return new CellType<>(datatype, code);
    }

    /** Returns the name of a datatype that has this code. */
    static Optional<String> nameOf(String code) {
        return CODES.keySet().stream()
                .filter(datatype -> code.equals(CODES.get(datatype)) && !datatype.equals(Datatype.CHAR))
                .map(Datatype::name)
                .findAny();
    }

    /** The elements of a Java array that one cell takes. */
    int elements() {
        return code.startsWith("c") ? 2 : 1;
    }

    @SuppressWarnings("unchecked") // the datatype names its own array type
    A newArray(int cells) {
        return (A) Array.newInstance(datatype.arrayType().getComponentType(), cells * elements());
    }
}
