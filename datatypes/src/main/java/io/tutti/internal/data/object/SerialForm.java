package io.tutti.internal.data.object;

import com.esotericsoftware.kryo.kryo5.Kryo;
import com.esotericsoftware.kryo.kryo5.Serializer;
import com.esotericsoftware.kryo.kryo5.io.Input;
import com.esotericsoftware.kryo.kryo5.io.Output;
import java.io.Serializable;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.Constructor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Sends an object as Java serialization does, one superclass after another, with their {@code writeObject} and {@code
 * readObject} methods. What those write goes through Kryo, so it shares the references, allow-list and limits of
 * the message, and need not be serializable.
 */
final class SerialForm extends Serializer<Object> {
    private final List<SerialFields> levels = new ArrayList<>();
    private final @Nullable Constructor<?> constructor;

    /** Java serialization would lose them. They are set last, so that {@code readObject} sees what it expects. */
    private final Fields ofOtherSuperclasses;

    SerialForm(Class<?> type) {
        Fields.levels(type)
                .filter(Serializable.class::isAssignableFrom)
                .forEach(level -> levels.add(0, new SerialFields(level)));
        constructor = SerialMethods.constructorOf(type);
        ofOtherSuperclasses = new Fields(type, level -> !Serializable.class.isAssignableFrom(level));
    }

    /** Returns whether a class says itself how its own fields are serialized. */
    static boolean isCustomIn(Class<?> level) {
        SerialMethods methods = SerialMethods.of(level);
        return methods.writeObject() != null
                || methods.readObject() != null
                || (Serializable.class.isAssignableFrom(level)
                        && Arrays.stream(level.getDeclaredFields())
                                .anyMatch(field -> field.getName().equals("serialPersistentFields")));
    }

    @Override
    public void write(Kryo kryo, Output output, Object object) {
        for (SerialFields level : levels) {
            MethodHandle writeObject = level.methods.writeObject();
            SerialOutput.write(kryo, output, object, level, out -> {
                if (writeObject == null) {
                    out.defaultWriteObject();
                } else {
                    writeObject.invoke(object, out);
                }
            });
        }
        ofOtherSuperclasses.write(kryo, output, object);
    }

    @Override
    public Object read(Kryo kryo, Input input, Class<?> type) {
        Object object = GraphKryo.instantiate(type, constructor);
        kryo.reference(object);
        for (SerialFields level : levels) {
            MethodHandle readObject = level.methods.readObject();
            SerialInput.read(kryo, input, object, level, in -> {
                if (readObject == null) {
                    in.defaultReadObject();
                } else {
                    readObject.invoke(object, in);
                }
                return object;
            });
        }
        ofOtherSuperclasses.fill(kryo, input, object);
        return object;
    }
}
