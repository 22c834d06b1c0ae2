package mpi;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The layout of a record in bytes. A subclass adds its fields, which follow one another without alignment, and makes
 * {@link Data} objects that read and write them. The extent is padded as in C.
 */
@SuppressWarnings({"TypeParameterUnusedInFormals", "unchecked"}) // the dialect lets callers name their Data class
public abstract class Struct {
    private final List<io.tutti.buffer.Datatype.Field> fields = new ArrayList<>();
    private int end;
    private @Nullable Datatype type;

    /** Creates a layout without fields. */
    public Struct() {}

    Struct(Datatype predefined) {
        type = predefined;
    }

    /** Returns a new, unbound object of the subclass's {@link Data} class. */
    protected abstract Data newData();

    /** Returns the datatype. No field can be added from now on. */
    public final synchronized Datatype getType() {
        if (type == null) {
            type = Job.convert(() -> Datatype.ofFields(fields));
        }
        return type;
    }

    /** Returns the bytes from one record to the next. */
    public final int getExtent() {
        return getType().extentBytes();
    }

    /** Returns the first record. */
    public final <T extends Data> T getData(ByteBuffer buffer) {
        return getData(buffer, 0);
    }

    /** Returns the record at an index, which is read in the buffer's byte order. */
    public final <T extends Data> T getData(ByteBuffer buffer, int index) {
        return bind(buffer.duplicate().clear().order(buffer.order()), Math.multiplyExact(index, getExtent()));
    }

    /** Returns the first record. */
    public final <T extends Data> T getData(byte[] array) {
        return getData(array, 0);
    }

    /** Returns the record at an index, which is read in native byte order. */
    public final <T extends Data> T getData(byte[] array, int index) {
        return getData(MPI.slice(array, 0), index);
    }

    private <T extends Data> T bind(ByteBuffer bytes, int start) {
        Data data = newData();
        data.bytes = bytes;
        data.start = start;
        return (T) data;
    }

    /** Leaves a gap, so that the next field starts at an offset. */
    public final Struct setOffset(int offset) {
        if (offset < end) {
            throw new IllegalArgumentException("offset " + offset + " lies before the end of the fields, " + end);
        }
        end = offset;
        return this;
    }

    /** Adds a field of one byte, and returns its offset. */
    public final int addByte() {
        return addByte(1);
    }

    /** Adds a field of {@code length} bytes, and returns its offset. */
    public final int addByte(int length) {
        return addData(MPI.BYTE, length);
    }

    /** Adds a field of one char, and returns its offset. */
    public final int addChar() {
        return addChar(1);
    }

    /** Adds a field of {@code length} chars, and returns its offset. */
    public final int addChar(int length) {
        return addData(MPI.CHAR, length);
    }

    /** Adds a field of one short, and returns its offset. */
    public final int addShort() {
        return addShort(1);
    }

    /** Adds a field of {@code length} shorts, and returns its offset. */
    public final int addShort(int length) {
        return addData(MPI.SHORT, length);
    }

    /** Adds a field of one int, and returns its offset. */
    public final int addInt() {
        return addInt(1);
    }

    /** Adds a field of {@code length} ints, and returns its offset. */
    public final int addInt(int length) {
        return addData(MPI.INT, length);
    }

    /** Adds a field of one long, and returns its offset. */
    public final int addLong() {
        return addLong(1);
    }

    /** Adds a field of {@code length} longs, and returns its offset. */
    public final int addLong(int length) {
        return addData(MPI.LONG, length);
    }

    /** Adds a field of one float, and returns its offset. */
    public final int addFloat() {
        return addFloat(1);
    }

    /** Adds a field of {@code length} floats, and returns its offset. */
    public final int addFloat(int length) {
        return addData(MPI.FLOAT, length);
    }

    /** Adds a field of one double, and returns its offset. */
    public final int addDouble() {
        return addDouble(1);
    }

    /** Adds a field of {@code length} doubles, and returns its offset. */
    public final int addDouble(int length) {
        return addData(MPI.DOUBLE, length);
    }

    /** Adds a field of one record, and returns its offset. */
    public final int addStruct(Struct struct) {
        return addStruct(struct, 1);
    }

    /** Adds a field of {@code length} records, and returns its offset. */
    public final int addStruct(Struct struct, int length) {
        return addData(struct.getType(), length);
    }

    /** Adds a field of one item, and returns its offset. */
    public final int addData(Datatype type) {
        return addData(type, 1);
    }

    /** Adds a field of {@code length} items, and returns its offset. */
    public final int addData(Datatype type, int length) {
        return Job.convert(() -> {
            if (this.type != null) {
                throw new MpiException(ErrorClass.TYPE, "the struct is in use, so it cannot get another field");
            }
            if (length < 0) {
                throw new MpiException(ErrorClass.COUNT, "a field cannot have the length " + length);
            }
            int offset = end;
            fields.add(new io.tutti.buffer.Datatype.Field(offset, length, Datatype.primitiveLayoutOf(type)));
            end = Math.addExact(end, Math.multiplyExact(length, type.extentBytes()));
            return offset;
        });
    }

    /** A view of one record. A field is named by the offset that adding it returned. */
    @SuppressWarnings("ClassCanBeStatic") // programs subclass it as an inner class
    public abstract class Data {
        @SuppressWarnings("NullAway.Init") // bound right after newData
        private ByteBuffer bytes;

        private int start;

        /** Creates an unbound view. */
        public Data() {}

        private int at(int field, int index, int width) {
            return start + field + index * width;
        }

        private ByteBuffer from(int offset) {
            return bytes.slice(offset, bytes.capacity() - offset).order(bytes.order());
        }

        /** Returns a view that starts at this record. */
        public final ByteBuffer getBuffer() {
            return from(start);
        }

        /** Returns a view that starts at a field. */
        protected final ByteBuffer getBuffer(Datatype type, int field) {
            return getBuffer(type, field, 0);
        }

        /** Returns a view that starts at an item of a field. */
        protected final ByteBuffer getBuffer(Datatype type, int field, int index) {
            return from(at(field, index, type.extentBytes()));
        }

        /** Returns a nested record. */
        protected final <S extends Struct, D extends Struct.Data> D getData(S struct, int field) {
            return getData(struct, field, 0);
        }

        /** Returns one of a field's nested records. */
        protected final <S extends Struct, D extends Struct.Data> D getData(S struct, int field, int index) {
            Struct nested = struct;
            return nested.bind(bytes, at(field, index, nested.getExtent()));
        }

        /** Reads a field. */
        protected final byte getByte(int field) {
            return getByte(field, 0);
        }

        /** Reads an element of a field. */
        protected final byte getByte(int field, int index) {
            return bytes.get(at(field, index, Byte.BYTES));
        }

        /** Writes a field. */
        protected final void putByte(int field, byte v) {
            putByte(field, 0, v);
        }

        /** Writes an element of a field. */
        protected final void putByte(int field, int index, byte v) {
            bytes.put(at(field, index, Byte.BYTES), v);
        }

        /** Reads a field. */
        protected final char getChar(int field) {
            return getChar(field, 0);
        }

        /** Reads an element of a field. */
        protected final char getChar(int field, int index) {
            return bytes.getChar(at(field, index, Character.BYTES));
        }

        /** Writes a field. */
        protected final void putChar(int field, char v) {
            putChar(field, 0, v);
        }

        /** Writes an element of a field. */
        protected final void putChar(int field, int index, char v) {
            bytes.putChar(at(field, index, Character.BYTES), v);
        }

        /** Reads a field. */
        protected final short getShort(int field) {
            return getShort(field, 0);
        }

        /** Reads an element of a field. */
        protected final short getShort(int field, int index) {
            return bytes.getShort(at(field, index, Short.BYTES));
        }

        /** Writes a field. */
        protected final void putShort(int field, short v) {
            putShort(field, 0, v);
        }

        /** Writes an element of a field. */
        protected final void putShort(int field, int index, short v) {
            bytes.putShort(at(field, index, Short.BYTES), v);
        }

        /** Reads a field. */
        protected final int getInt(int field) {
            return getInt(field, 0);
        }

        /** Reads an element of a field. */
        protected final int getInt(int field, int index) {
            return bytes.getInt(at(field, index, Integer.BYTES));
        }

        /** Writes a field. */
        protected final void putInt(int field, int v) {
            putInt(field, 0, v);
        }

        /** Writes an element of a field. */
        protected final void putInt(int field, int index, int v) {
            bytes.putInt(at(field, index, Integer.BYTES), v);
        }

        /** Reads a field. */
        protected final long getLong(int field) {
            return getLong(field, 0);
        }

        /** Reads an element of a field. */
        protected final long getLong(int field, int index) {
            return bytes.getLong(at(field, index, Long.BYTES));
        }

        /** Writes a field. */
        protected final void putLong(int field, long v) {
            putLong(field, 0, v);
        }

        /** Writes an element of a field. */
        protected final void putLong(int field, int index, long v) {
            bytes.putLong(at(field, index, Long.BYTES), v);
        }

        /** Reads a field. */
        protected final float getFloat(int field) {
            return getFloat(field, 0);
        }

        /** Reads an element of a field. */
        protected final float getFloat(int field, int index) {
            return bytes.getFloat(at(field, index, Float.BYTES));
        }

        /** Writes a field. */
        protected final void putFloat(int field, float v) {
            putFloat(field, 0, v);
        }

        /** Writes an element of a field. */
        protected final void putFloat(int field, int index, float v) {
            bytes.putFloat(at(field, index, Float.BYTES), v);
        }

        /** Reads a field. */
        protected final double getDouble(int field) {
            return getDouble(field, 0);
        }

        /** Reads an element of a field. */
        protected final double getDouble(int field, int index) {
            return bytes.getDouble(at(field, index, Double.BYTES));
        }

        /** Writes a field. */
        protected final void putDouble(int field, double v) {
            putDouble(field, 0, v);
        }

        /** Writes an element of a field. */
        protected final void putDouble(int field, int index, double v) {
            bytes.putDouble(at(field, index, Double.BYTES), v);
        }
    }
}
