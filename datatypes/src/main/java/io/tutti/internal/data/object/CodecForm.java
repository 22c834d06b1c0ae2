package io.tutti.internal.data.object;

import com.esotericsoftware.kryo.kryo5.Kryo;
import com.esotericsoftware.kryo.kryo5.KryoException;
import com.esotericsoftware.kryo.kryo5.Serializer;
import com.esotericsoftware.kryo.kryo5.io.Input;
import com.esotericsoftware.kryo.kryo5.io.Output;
import io.tutti.buffer.Codec;

/** Sends objects with a program's {@link Codec}. */
final class CodecForm extends Serializer<Object> {
    private final Codec<Object> codec;

    @SuppressWarnings("unchecked") // it is chosen only for objects of its type
    CodecForm(Codec<?> codec) {
        this.codec = (Codec<Object>) codec;
    }

    @Override
    public void write(Kryo kryo, Output output, Object object) {
        SerialOutput.write(kryo, output, object, null, out -> codec.write(object, out));
    }

    @Override
    public Object read(Kryo kryo, Input input, Class<?> type) {
        return SerialInput.read(kryo, input, null, null, in -> {
            Object object = codec.read(in);
            if (object == null || !in.isAtEnd()) {
                throw new KryoException("the codec of " + type.getName()
                        + (object == null ? " returned null" : " read less than it wrote"));
            }
            return object;
        });
    }
}
