package io.tutti.internal.data.object;

import com.esotericsoftware.kryo.kryo5.Kryo;
import com.esotericsoftware.kryo.kryo5.Serializer;
import com.esotericsoftware.kryo.kryo5.io.Input;
import com.esotericsoftware.kryo.kryo5.io.Output;
import io.tutti.buffer.Buffer;
import io.tutti.buffer.Datatype;
import io.tutti.internal.data.Region;
import io.tutti.internal.data.Regions;
import java.lang.reflect.Array;
import org.agrona.UnsafeApi;

/** Moves a primitive array with one copy, in native byte order like any other message. */
final class PrimitiveArrays extends Serializer<Object> {
    /** An output that takes bytes from a region. */
    static final class RawOutput extends Output {
        RawOutput(int bytes, int maxBytes) {
            super(bytes, maxBytes);
        }

        private void append(Region<?> region) {
            int length = (int) Math.min(region.bytes(), Integer.MAX_VALUE);
            require(length);
            region.packInto(Buffer.of(buffer), position);
            position += length;
        }
    }

    @Override
    public void write(Kryo kryo, Output output, Object array) {
        output.writeVarInt(Array.getLength(array), true);
        ((RawOutput) output).append(bytesOf(array));
    }

    @Override
    public Object read(Kryo kryo, Input input, Class<?> type) {
        Object array = Array.newInstance(
                type.getComponentType(), BoundedInput.readLength(input, UnsafeApi.arrayIndexScale(type)));
        input.setPosition((int) bytesOf(array).unpackFrom(Buffer.of(input.getBuffer()), input.position()));
        return array;
    }

    private static Region<?> bytesOf(Object array) {
        long bytes = (long) Array.getLength(array) * UnsafeApi.arrayIndexScale(array.getClass());
        return Regions.untyped(array, 0, bytes, Datatype.BYTE);
    }
}
