package io.tutti.internal.data.object;

import com.esotericsoftware.kryo.kryo5.Kryo;
import com.esotericsoftware.kryo.kryo5.Serializer;
import com.esotericsoftware.kryo.kryo5.io.Input;
import com.esotericsoftware.kryo.kryo5.io.Output;
import java.io.Serializable;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Copies an object field by field. Kryo's own serializer stores references without checking their type, and fails on
 * a JDK superclass even if that has only transient fields.
 */
final class Fields extends Serializer<Object> {
    /** Reflection hides their fields, so they would pass for classes without state. */
    private static final Set<Class<?>> OPAQUE = Set.of(AccessibleObject.class, ClassLoader.class, Module.class);

    private final FieldSlot[] slots;

    /** Takes the fields of the chosen ones among a class and its superclasses. */
    Fields(Class<?> type, Predicate<Class<?>> isChosen) {
        slots = levels(type)
                .filter(isChosen)
                .flatMap(level -> persistent(level).sorted(Comparator.comparing(Field::getName)))
                .sorted(Comparator.comparing(field -> mayLeadBack(field.getType())))
                .map(FieldSlot::new)
                .toArray(FieldSlot[]::new);
    }

    /** Other fields go first, so that an object has its hash code before a cycle puts it into a set. */
    static boolean mayLeadBack(Class<?> fieldType) {
        return !fieldType.isPrimitive()
                && !fieldType.isEnum()
                && !(JdkTypes.isJdk(fieldType)
                        && Modifier.isFinal(fieldType.getModifiers())
                        && Comparable.class.isAssignableFrom(fieldType));
    }

    /** Returns a class and its superclasses. */
    static Stream<Class<?>> levels(Class<?> type) {
        return Stream.<Class<?>>iterate(type, Objects::nonNull, Class::getSuperclass);
    }

    static Stream<Field> ofInstances(Class<?> level) {
        return Arrays.stream(level.getDeclaredFields()).filter(field -> !Modifier.isStatic(field.getModifiers()));
    }

    static Stream<Field> persistent(Class<?> level) {
        return ofInstances(level).filter(field -> !Modifier.isTransient(field.getModifiers()));
    }

    static boolean hasTransientOutsideJdk(Class<?> type) {
        return levels(type)
                .filter(level -> !JdkTypes.isJdk(level))
                .flatMap(Fields::ofInstances)
                .anyMatch(field -> Modifier.isTransient(field.getModifiers()));
    }

    /** Returns the class or superclass, if there is one, whose fields are neither open nor meant to be serialized. */
    static @Nullable Class<?> closedLevel(Class<?> type) {
        return levels(type)
                .filter(level -> !Serializable.class.isAssignableFrom(level) && !JdkTypes.holdsOnlyNumbers(level))
                .filter(level -> OPAQUE.contains(level) || !persistent(level).allMatch(Field::trySetAccessible))
                .findFirst()
                .orElse(null);
    }

    static void writeValue(Kryo kryo, Output output, Class<?> fieldType, @Nullable Object value) {
        if (fieldType.isPrimitive()) {
            kryo.writeObject(output, value);
        } else {
            kryo.writeClassAndObject(output, value);
        }
    }

    static @Nullable Object readValue(Kryo kryo, Input input, Class<?> fieldType) {
        return fieldType.isPrimitive() ? kryo.readObject(input, fieldType) : kryo.readClassAndObject(input);
    }

    @Override
    public void write(Kryo kryo, Output output, Object object) {
        for (FieldSlot slot : slots) {
            writeValue(kryo, output, slot.type(), slot.get(object));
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
        for (FieldSlot slot : slots) {
            slot.set(object, readValue(kryo, input, slot.type()));
        }
    }
}
