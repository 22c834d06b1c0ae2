package io.tutti.internal.data.object;

import com.esotericsoftware.kryo.kryo5.Kryo;
import com.esotericsoftware.kryo.kryo5.KryoException;
import com.esotericsoftware.kryo.kryo5.Serializer;
import com.esotericsoftware.kryo.kryo5.io.Input;
import com.esotericsoftware.kryo.kryo5.io.Output;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Sends a singleton as the place of the constant that holds it, so that it arrives as the receiver's own. That covers
 * the {@code object}s of Scala and Kotlin, and constants without state. Any other constant is copied, since its state
 * may differ between the ranks.
 */
final class Singletons extends Serializer<Object> {
    private static final int NOT_A_CONSTANT = 0;

    private final List<Field> constants;
    private final Serializer<Object> copies;

    private Singletons(List<Field> constants, Serializer<Object> copies) {
        this.constants = constants;
        this.copies = copies;
    }

    static Serializer<Object> around(Class<?> type, Serializer<Object> copies) {
        boolean isStateless =
                Fields.levels(type).flatMap(Fields::ofInstances).findAny().isEmpty();
        boolean isKotlin = Arrays.stream(type.getDeclaredAnnotations())
                .anyMatch(each -> each.annotationType().getName().equals("kotlin.Metadata"));
        Stream<Field> own = Arrays.stream(type.getDeclaredFields())
                .filter(field -> field.getName().equals("MODULE$")
                        || (isKotlin && field.getName().equals("INSTANCE"))
                        || (isStateless && Modifier.isFinal(field.getModifiers())));
        List<Field> constants = Stream.concat(own, isKotlin ? companionField(type) : Stream.empty())
                .filter(field -> Modifier.isStatic(field.getModifiers())
                        && field.getType().isAssignableFrom(type))
                .filter(Field::trySetAccessible)
                .sorted(Comparator.comparing(Field::toString))
                .toList();
        return constants.isEmpty() ? copies : new Singletons(constants, copies);
    }

    /** Kotlin keeps a companion object in the enclosing class, under the name of its own class. */
    private static Stream<Field> companionField(Class<?> type) {
        return Stream.ofNullable(type.getEnclosingClass())
                .flatMap(outer -> Arrays.stream(outer.getDeclaredFields()))
                .filter(field -> field.getName().equals(type.getSimpleName()));
    }

    @Override
    public void write(Kryo kryo, Output output, Object object) {
        int place = constants.size();
        while (place != NOT_A_CONSTANT && constant(place) != object) {
            place--;
        }
        output.writeVarInt(place, true);
        if (place == NOT_A_CONSTANT) {
            copies.write(kryo, output, object);
        }
    }

    @Override
    public @Nullable Object read(Kryo kryo, Input input, Class<?> type) {
        int place = input.readVarInt(true);
        return place == NOT_A_CONSTANT
                ? copies.read(kryo, input, type)
                : type.cast(Objects.requireNonNull(constant(place), "the constant is not set"));
    }

    private @Nullable Object constant(int place) {
        try {
            return constants.get(place - 1).get(null);
        } catch (IllegalAccessException failure) {
            throw new KryoException(failure);
        }
    }
}
