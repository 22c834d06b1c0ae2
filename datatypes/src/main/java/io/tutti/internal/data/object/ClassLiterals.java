package io.tutti.internal.data.object;

import com.esotericsoftware.kryo.kryo5.Kryo;
import com.esotericsoftware.kryo.kryo5.KryoException;
import com.esotericsoftware.kryo.kryo5.Serializer;
import com.esotericsoftware.kryo.kryo5.io.Input;
import com.esotericsoftware.kryo.kryo5.io.Output;

/** Sends a {@code Class} as an entry of the {@link ClassTable}, where the allow-list sees it. */
final class ClassLiterals extends Serializer<Class<?>> {
    @Override
    public void write(Kryo kryo, Output output, Class<?> literal) {
        if (literal.isHidden()) {
            throw new KryoException(literal.getName() + " is generated at run time, so no other process has it");
        }
        output.writeVarInt(GraphKryo.of(kryo).classes.indexOf(literal), true);
    }

    @Override
    public Class<?> read(Kryo kryo, Input input, Class<? extends Class<?>> type) {
        return GraphKryo.of(kryo).classes.get(input.readVarInt(true));
    }
}
