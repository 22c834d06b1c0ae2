package io.tutti.internal.data.object;

import com.esotericsoftware.kryo.kryo5.Kryo;
import com.esotericsoftware.kryo.kryo5.KryoException;
import com.esotericsoftware.kryo.kryo5.Serializer;
import com.esotericsoftware.kryo.kryo5.io.Input;
import com.esotericsoftware.kryo.kryo5.io.Output;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * Copies an object field by field. Kryo's own serializer stores references without checking their type, and fails on
 * a JDK superclass even if that has only transient fields.
 */
final class Fields extends Serializer<Object> {
    private final List<Field> fields = new ArrayList<>();

    /** Takes the fields of a class and its superclasses, without the JDK's if the caller covers those. */
    Fields(Class<?> type, boolean skipJdk) {
        for (Class<?> level = type;
                level != null && !(skipJdk && AllowList.isJdk(level));
                level = level.getSuperclass()) {
            declaredBy(level).sorted(Comparator.comparing(Field::getName)).forEach(fields::add);
        }
        for (Field field : fields) {
            if (!field.trySetAccessible()) {
                throw new KryoException(type.getName() + " cannot be sent: the fields of "
                        + field.getDeclaringClass().getName() + " are closed");
            }
        }
    }

    static Stream<Field> declaredBy(Class<?> type) {
        return Arrays.stream(type.getDeclaredFields())
                .filter(field -> (field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0);
    }

    @Override
    public void write(Kryo kryo, Output output, Object object) {
        try {
            for (Field field : fields) {
                if (field.getType().isPrimitive()) {
                    kryo.writeObject(output, field.get(object));
                } else {
                    kryo.writeClassAndObject(output, field.get(object));
                }
            }
        } catch (IllegalAccessException failure) {
            throw new KryoException(failure);
        }
    }

    @Override
    public Object read(Kryo kryo, Input input, Class<?> type) {
        Object object = kryo.newInstance(type);
        kryo.reference(object);
        fill(kryo, input, object);
        return object;
    }

    void fill(Kryo kryo, Input input, Object object) {
        try {
            for (Field field : fields) {
                field.set(
                        object,
                        field.getType().isPrimitive()
                                ? kryo.readObject(input, field.getType())
                                : kryo.readClassAndObject(input));
            }
        } catch (IllegalAccessException failure) {
            throw new KryoException(failure);
        }
    }
}
