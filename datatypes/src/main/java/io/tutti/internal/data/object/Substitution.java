package io.tutti.internal.data.object;

import com.esotericsoftware.kryo.kryo5.Kryo;
import com.esotericsoftware.kryo.kryo5.Serializer;
import com.esotericsoftware.kryo.kryo5.io.Input;
import com.esotericsoftware.kryo.kryo5.io.Output;
import java.lang.invoke.MethodHandle;
import org.jspecify.annotations.Nullable;

/** Honours {@code writeReplace} and {@code readResolve}, around the serializer of a class's own state. */
final class Substitution extends Serializer<Object> {
    private final SerialMethods methods;
    private final Serializer<Object> state;

    private Substitution(SerialMethods methods, Serializer<Object> state) {
        this.methods = methods;
        this.state = state;
    }

    static Serializer<Object> around(Class<?> type, Serializer<Object> state) {
        SerialMethods methods = SerialMethods.of(type);
        return methods.writeReplace() == null && methods.readResolve() == null
                ? state
                : new Substitution(methods, state);
    }

    @Override
    public void write(Kryo kryo, Output output, Object object) {
        MethodHandle writeReplace = methods.writeReplace();
        Object standIn = writeReplace == null ? object : SerialMethods.substitute(writeReplace, object);
        boolean isSameClass = standIn != null && standIn.getClass() == object.getClass();
        output.writeBoolean(isSameClass);
        if (isSameClass) {
            state.write(kryo, output, standIn);
        } else {
            kryo.writeClassAndObject(output, standIn);
        }
    }

    @Override
    public @Nullable Object read(Kryo kryo, Input input, Class<?> type) {
        References references = GraphKryo.of(kryo).references;
        int id = references.current();
        if (!input.readBoolean()) {
            Object resolvedStandIn = kryo.readClassAndObject(input);
            kryo.reference(References.orMarker(resolvedStandIn));
            return resolvedStandIn;
        }
        Object object = state.read(kryo, input, type);
        if (type.isRecord()) {
            kryo.reference(object); // all other serializers of state have done it
        }
        MethodHandle readResolve = methods.readResolve();
        Object resolved = readResolve == null ? object : SerialMethods.substitute(readResolve, object);
        references.resolve(id, object, resolved);
        return resolved;
    }
}
