package io.tutti.internal.data.object;

import com.esotericsoftware.kryo.kryo5.Kryo;
import com.esotericsoftware.kryo.kryo5.KryoException;
import com.esotericsoftware.kryo.kryo5.io.Input;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InvalidObjectException;
import java.io.NotActiveException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectInputValidation;
import java.io.OptionalDataException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The stream that {@code readObject}, {@code readExternal} and codecs read from. See {@link SerialOutput}. */
final class SerialInput extends ObjectInputStream {
    /** Hash tables ask for arrays of up to this many slots for each byte of their entries. */
    private static final int SLOTS_PER_BYTE = 16;

    private final GraphKryo kryo;
    private final BoundedInput input;
    private final @Nullable Object object;
    private final @Nullable SerialFields fields;
    private final DataInputStream data = new DataInputStream(this);
    private int leftInBlock;

    /** Whether an item was left half read. If the reader catches that failure, the object must still be refused. */
    private boolean isBroken;

    interface Reader {
        Object readFrom(SerialInput in) throws Throwable;
    }

    private SerialInput(Kryo kryo, Input input, @Nullable Object object, @Nullable SerialFields fields)
            throws IOException {
        this.kryo = GraphKryo.of(kryo);
        this.input = (BoundedInput) input;
        this.object = object;
        this.fields = fields;
        // The JDK's collections ask the filter before they allocate an array.
        setObjectInputFilter(info -> {
            this.input.claim((int) Math.max(0, info.arrayLength()) / SLOTS_PER_BYTE);
            return ObjectInputFilter.Status.UNDECIDED;
        });
    }

    /** Runs a reader, and skips what it leaves. It can read fields only if it is given an object and its fields. */
    static Object read(Kryo kryo, Input input, @Nullable Object object, @Nullable SerialFields fields, Reader reader) {
        try {
            SerialInput in = new SerialInput(kryo, input, object, fields);
            Object result = reader.readFrom(in);
            in.skipToEnd();
            return result;
        } catch (KryoException failure) {
            throw failure;
        } catch (Throwable failure) {
            throw new KryoException(failure);
        }
    }

    /** Skipped objects are read all the same, since later ones may refer to them. */
    private void skipToEnd() throws IOException {
        for (byte tag = nextTag(); tag != SerialOutput.END; tag = nextTag()) {
            switch (tag) {
                case SerialOutput.PRIMITIVES -> skipBytes(leftInBlock);
                case SerialOutput.FIELDS -> readFields();
                default -> readObjectOverride();
            }
        }
        input.skip(1);
    }

    /** Returns the tag of what comes next, and leaves it there. */
    private byte nextTag() {
        if (isBroken) {
            throw new KryoException("a class went on reading after a part of its object was refused");
        }
        while (leftInBlock == 0) {
            byte tag = input.readByte();
            if (tag != SerialOutput.PRIMITIVES) {
                input.setPosition(input.position() - 1);
                return tag;
            }
            leftInBlock = BoundedInput.readLength(input, 1);
        }
        return SerialOutput.PRIMITIVES;
    }

    boolean isAtEnd() {
        return nextTag() == SerialOutput.END;
    }

    private void beginItem() {
        input.skip(1);
        isBroken = true;
    }

    @Override
    protected @Nullable Object readObjectOverride() throws IOException {
        if (nextTag() != SerialOutput.OBJECT) {
            OptionalDataException missing = SerialMethods.missingObject(isAtEnd());
            missing.length = leftInBlock;
            throw missing;
        }
        beginItem();
        Object value = kryo.readClassAndObject(input);
        isBroken = false;
        return value;
    }

    @Override
    public @Nullable Object readUnshared() throws IOException {
        return readObjectOverride();
    }

    @Override
    public void defaultReadObject() throws IOException {
        beginFields().readInto(kryo, input, Objects.requireNonNull(object));
        isBroken = false;
    }

    @Override
    public GetField readFields() throws IOException {
        GetField values = beginFields().new Read(kryo, input);
        isBroken = false;
        return values;
    }

    private SerialFields beginFields() throws IOException {
        if (fields == null) {
            throw new NotActiveException("not in a call of readObject");
        }
        if (nextTag() == SerialOutput.FIELDS) {
            beginItem();
        } else if (!fields.isEmpty()) {
            throw new InvalidObjectException(
                    Objects.requireNonNull(object).getClass().getName() + " reads fields that it has not written");
        }
        return fields;
    }

    @Override
    public void registerValidation(ObjectInputValidation validation, int priority) {
        kryo.addFinalCheck(priority, () -> {
            try {
                validation.validateObject();
            } catch (InvalidObjectException invalid) {
                throw new KryoException(invalid);
            }
        });
    }

    @Override
    public int available() {
        return nextTag() == SerialOutput.PRIMITIVES ? leftInBlock : 0;
    }

    @Override
    public int read() {
        if (available() == 0) {
            return -1;
        }
        leftInBlock--;
        return input.readByteUnsigned();
    }

    /** Fills as much as there is, since readers count on that where they should call {@code readFully}. */
    @Override
    public int read(byte[] into, int offset, int length) {
        Objects.checkFromIndexSize(offset, length, into.length);
        int done = 0;
        while (done < length && available() > 0) {
            int count = Math.min(length - done, leftInBlock);
            input.readBytes(into, offset + done, count);
            leftInBlock -= count;
            done += count;
        }
        return done == 0 && length > 0 ? -1 : done;
    }

    @Override
    public void close() {}

    @Override
    public boolean readBoolean() throws IOException {
        return data.readBoolean();
    }

    @Override
    public byte readByte() throws IOException {
        return data.readByte();
    }

    @Override
    public char readChar() throws IOException {
        return data.readChar();
    }

    @Override
    public short readShort() throws IOException {
        return data.readShort();
    }

    @Override
    public int readInt() throws IOException {
        return data.readInt();
    }

    @Override
    public long readLong() throws IOException {
        return data.readLong();
    }

    @Override
    public float readFloat() throws IOException {
        return data.readFloat();
    }

    @Override
    public double readDouble() throws IOException {
        return data.readDouble();
    }

    @Override
    public int readUnsignedByte() throws IOException {
        return data.readUnsignedByte();
    }

    @Override
    public int readUnsignedShort() throws IOException {
        return data.readUnsignedShort();
    }

    @Override
    public String readUTF() throws IOException {
        return data.readUTF();
    }

    @Override
    public void readFully(byte[] into) throws IOException {
        data.readFully(into);
    }

    @Override
    public void readFully(byte[] into, int offset, int length) throws IOException {
        data.readFully(into, offset, length);
    }

    @Override
    public int skipBytes(int count) throws IOException {
        return data.skipBytes(count);
    }

    @Override
    @Deprecated
    public @Nullable String readLine() throws IOException {
        return data.readLine();
    }
}
