package io.tutti.internal.data;

import java.util.List;

/** What the predefined datatypes hold. The ordinal is the code that frames carry, so add new ones at the end. */
public enum Element {
    BYTE(Primitive.BYTE),
    PACKED(Primitive.BYTE),
    /** Elements of several types. */
    MIXED(Primitive.BYTE),
    BOOLEAN(Primitive.BOOLEAN),
    CHAR(Primitive.CHAR),
    SHORT(Primitive.SHORT),
    INT(Primitive.INT),
    LONG(Primitive.LONG),
    FLOAT(Primitive.FLOAT),
    DOUBLE(Primitive.DOUBLE),
    UINT8(Primitive.BYTE),
    UINT16(Primitive.SHORT),
    UINT32(Primitive.INT),
    UINT64(Primitive.LONG),
    FLOAT16(Primitive.SHORT),
    BFLOAT16(Primitive.SHORT),
    FLOAT_COMPLEX(Primitive.FLOAT, 2),
    DOUBLE_COMPLEX(Primitive.DOUBLE, 2),
    ADDRESS(Primitive.LONG),
    SHORT2(Primitive.SHORT, SHORT, SHORT),
    INT2(Primitive.INT, INT, INT),
    LONG2(Primitive.LONG, LONG, LONG),
    FLOAT2(Primitive.FLOAT, FLOAT, FLOAT),
    DOUBLE2(Primitive.DOUBLE, DOUBLE, DOUBLE),
    SHORT_INT(Primitive.BYTE, SHORT, INT),
    INT_INT(Primitive.BYTE, INT, INT),
    LONG_INT(Primitive.BYTE, LONG, INT),
    FLOAT_INT(Primitive.BYTE, FLOAT, INT),
    DOUBLE_INT(Primitive.BYTE, DOUBLE, INT),
    OBJECT_BYTES(Primitive.BYTE);

    static final List<Element> ALL = List.of(values());

    final Primitive primitive;

    @SuppressWarnings("EnumOrdinal") // all ranks run the same version
    final byte code = (byte) ordinal();

    /** The halves of a value-index pair. Any other element is its own value and index. */
    final Element value;

    final Element index;

    private final int size;

    Element(Primitive primitive) {
        this(primitive, 1);
    }

    Element(Primitive primitive, int words) {
        this.primitive = primitive;
        this.size = words * primitive.width;
        this.value = this;
        this.index = this;
    }

    Element(Primitive primitive, Element value, Element index) {
        this.primitive = primitive;
        this.size = value.size + index.size;
        this.value = value;
        this.index = index;
    }

    /** Returns the code that frames carry. */
    public byte code() {
        return code;
    }

    /** Returns the packed size in bytes. */
    public int size() {
        return size;
    }

    /** Returns the size of the words that byte order applies to: half the size of a complex number. */
    public int wordBytes() {
        return primitive.width;
    }

    boolean isPair() {
        return value != this;
    }

    Element and(Element other) {
        return this == other ? this : MIXED;
    }
}
