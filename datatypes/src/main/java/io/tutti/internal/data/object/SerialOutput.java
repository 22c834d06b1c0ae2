package io.tutti.internal.data.object;

import com.esotericsoftware.kryo.kryo5.Kryo;
import com.esotericsoftware.kryo.kryo5.KryoException;
import com.esotericsoftware.kryo.kryo5.io.Output;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.NotActiveException;
import java.io.ObjectOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * The stream that {@code writeObject}, {@code writeExternal} and codecs write to. It tags each item, so that
 * a reader may leave some unread or try to read past the end, as it may in Java serialization.
 *
 * <pre>
 * (PRIMITIVES length bytes | OBJECT object | FIELDS values)* END
 * </pre>
 */
final class SerialOutput extends ObjectOutputStream {
    static final byte END = 0;
    static final byte PRIMITIVES = 1;
    static final byte OBJECT = 2;
    static final byte FIELDS = 3;

    /** Primitive data is passed on in blocks, so that the size limit stops it early. */
    private static final int BLOCK_BYTES = 8192;

    private final GraphKryo kryo;
    private final Output output;
    private final Object object;
    private final @Nullable SerialFields fields;
    private final ByteArrayOutputStream block = new ByteArrayOutputStream();
    private final DataOutputStream data = new DataOutputStream(block);
    private SerialFields.@Nullable Written namedValues;

    /** Whether an item was left half written. If the writer catches that failure, the object must still be refused. */
    private boolean isBroken;

    interface Writer {
        void writeTo(SerialOutput out) throws Throwable;
    }

    private SerialOutput(Kryo kryo, Output output, Object object, @Nullable SerialFields fields) throws IOException {
        this.kryo = GraphKryo.of(kryo);
        this.output = output;
        this.object = object;
        this.fields = fields;
    }

    /** Runs a writer. It can use the stream's methods for fields only if {@code fields} is given. */
    static void write(Kryo kryo, Output output, Object object, @Nullable SerialFields fields, Writer writer) {
        try {
            SerialOutput out = new SerialOutput(kryo, output, object, fields);
            writer.writeTo(out);
            out.begin(END);
        } catch (KryoException failure) {
            throw failure;
        } catch (Throwable failure) {
            throw new KryoException(failure);
        }
    }

    private void begin(byte tag) {
        flush();
        isBroken = true;
        output.writeByte(tag);
    }

    @Override
    public void flush() {
        if (isBroken) {
            throw new KryoException(object.getClass().getName() + " went on writing after a part could not be sent");
        }
        if (block.size() > 0) {
            output.writeByte(PRIMITIVES);
            output.writeVarInt(block.size(), true);
            output.writeBytes(block.toByteArray());
            block.reset();
        }
    }

    private DataOutputStream data() {
        if (block.size() >= BLOCK_BYTES) {
            flush();
        }
        return data;
    }

    @Override
    protected void writeObjectOverride(@Nullable Object value) {
        begin(OBJECT);
        kryo.writeClassAndObject(output, value);
        isBroken = false;
    }

    @Override
    public void writeUnshared(@Nullable Object value) {
        kryo.references.unshare(value);
        writeObjectOverride(value);
        kryo.references.unshare(null);
    }

    @Override
    public void defaultWriteObject() throws IOException {
        writeFields(fields().valuesOf(object));
    }

    @Override
    public PutField putFields() throws IOException {
        if (namedValues == null) {
            namedValues = fields().new Written();
        }
        return namedValues;
    }

    @Override
    public void writeFields() throws IOException {
        if (namedValues == null) {
            throw new NotActiveException("putFields was not called");
        }
        writeFields(namedValues);
    }

    private void writeFields(SerialFields.Written values) {
        begin(FIELDS);
        values.writeTo(kryo, output);
        isBroken = false;
    }

    private SerialFields fields() throws NotActiveException {
        if (fields == null) {
            throw new NotActiveException("not in a call of writeObject");
        }
        return fields;
    }

    @Override
    public void reset() throws IOException {
        throw new IOException("the stream cannot be reset within an object");
    }

    @Override
    public void close() {
        flush();
    }

    @Override
    public void write(int value) throws IOException {
        data().write(value);
    }

    @Override
    public void write(byte[] bytes) throws IOException {
        data().write(bytes);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        data().write(bytes, offset, length);
    }

    @Override
    public void writeBoolean(boolean value) throws IOException {
        data().writeBoolean(value);
    }

    @Override
    public void writeByte(int value) throws IOException {
        data().writeByte(value);
    }

    @Override
    public void writeChar(int value) throws IOException {
        data().writeChar(value);
    }

    @Override
    public void writeShort(int value) throws IOException {
        data().writeShort(value);
    }

    @Override
    public void writeInt(int value) throws IOException {
        data().writeInt(value);
    }

    @Override
    public void writeLong(long value) throws IOException {
        data().writeLong(value);
    }

    @Override
    public void writeFloat(float value) throws IOException {
        data().writeFloat(value);
    }

    @Override
    public void writeDouble(double value) throws IOException {
        data().writeDouble(value);
    }

    @Override
    public void writeBytes(String text) throws IOException {
        data().writeBytes(text);
    }

    @Override
    public void writeChars(String text) throws IOException {
        data().writeChars(text);
    }

    @Override
    public void writeUTF(String text) throws IOException {
        data().writeUTF(text);
    }
}
