package io.tutti.internal.data;

import java.lang.reflect.Array;
import org.agrona.UnsafeApi;

/** The eight kinds of Java array. */
enum Primitive {
    BYTE(byte[].class),
    BOOLEAN(boolean[].class),
    CHAR(char[].class),
    SHORT(short[].class),
    INT(int[].class),
    LONG(long[].class),
    FLOAT(float[].class),
    DOUBLE(double[].class);

    final Class<?> arrayType;
    final int width;
    final int shift;

    @SuppressWarnings("EnumOrdinal") // indexes tables
    final int index = ordinal();

    /** The address of index 0, relative to the array. */
    final long base;

    Primitive(Class<?> arrayType) {
        JvmAccess.check();
        this.arrayType = arrayType;
        this.width = UnsafeApi.arrayIndexScale(arrayType);
        this.shift = Integer.numberOfTrailingZeros(width);
        this.base = UnsafeApi.arrayBaseOffset(arrayType);
    }

    Object newArray(int length) {
        return Array.newInstance(arrayType.getComponentType(), length);
    }
}
