package io.tutti.internal.data.object;

import com.esotericsoftware.kryo.kryo5.Kryo;
import com.esotericsoftware.kryo.kryo5.Serializer;
import com.esotericsoftware.kryo.kryo5.io.Input;
import com.esotericsoftware.kryo.kryo5.io.Output;
import java.io.Externalizable;

/** Lets an {@link Externalizable} object write and read itself. */
final class ExternalForm extends Serializer<Object> {
    @Override
    public void write(Kryo kryo, Output output, Object object) {
        SerialOutput.write(kryo, output, object, null, ((Externalizable) object)::writeExternal);
    }

    @Override
    public Object read(Kryo kryo, Input input, Class<?> type) {
        Externalizable object = (Externalizable) kryo.newInstance(type);
        kryo.reference(object);
        return SerialInput.read(kryo, input, null, null, in -> {
            object.readExternal(in);
            return object;
        });
    }
}
