package io.tutti.internal.data.object;

import com.esotericsoftware.kryo.kryo5.Kryo;
import com.esotericsoftware.kryo.kryo5.Serializer;
import com.esotericsoftware.kryo.kryo5.io.Input;
import com.esotericsoftware.kryo.kryo5.io.Output;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;

/** Copies all of a byte buffer's capacity, with its mark, position, limit, byte order and kind. */
final class ByteBuffers extends Serializer<ByteBuffer> {
    private static final FieldSlot MARK = FieldSlot.of(java.nio.Buffer.class, "mark");

    @Override
    public void write(Kryo kryo, Output output, ByteBuffer buffer) {
        byte[] bytes = new byte[buffer.capacity()];
        buffer.duplicate().clear().get(bytes);
        output.writeVarInt(bytes.length, true);
        output.writeBytes(bytes);
        output.writeBoolean(buffer.isDirect());
        output.writeBoolean(buffer.isReadOnly());
        output.writeBoolean(buffer.order().equals(ByteOrder.BIG_ENDIAN));
        output.writeVarInt((int) Objects.requireNonNull(MARK.get(buffer)), false);
        output.writeVarInt(buffer.position(), true);
        output.writeVarInt(buffer.limit(), true);
    }

    @Override
    public ByteBuffer read(Kryo kryo, Input input, Class<? extends ByteBuffer> type) {
        byte[] bytes = input.readBytes(BoundedInput.readLength(input, 1));
        ByteBuffer writable =
                input.readBoolean() ? ByteBuffer.allocateDirect(bytes.length).put(0, bytes) : ByteBuffer.wrap(bytes);
        ByteBuffer buffer = input.readBoolean() ? writable.asReadOnlyBuffer() : writable;
        buffer.order(input.readBoolean() ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
        int mark = input.readVarInt(false);
        if (mark >= 0) {
            buffer.position(mark).mark();
        }
        return buffer.position(input.readVarInt(true)).limit(input.readVarInt(true));
    }
}
