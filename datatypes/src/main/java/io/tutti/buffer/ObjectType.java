package io.tutti.buffer;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The type that a receiver expects, with the element types that a {@code Class} cannot name. The receiver accepts them
 * as it does an expected class, with no {@link ObjectPolicy}, and checks that the elements have them.
 *
 * @param <T> the type of the object
 */
@SuppressWarnings("UnusedTypeParameter") // it types the results of the calls that take one
public final class ObjectType<T extends @Nullable Object> {
    private final Class<?> rawType;
    private final List<ObjectType<?>> arguments;

    private ObjectType(Class<?> rawType, List<ObjectType<?>> arguments) {
        this.rawType = rawType;
        this.arguments = arguments;
    }

    /** Returns the type that a class names. */
    public static <T> ObjectType<T> of(Class<T> type) {
        return new ObjectType<>(present(type), List.of());
    }

    /** Returns the type {@code List<E>}. */
    public static <E> ObjectType<List<E>> listOf(Class<E> element) {
        return listOf(of(element));
    }

    /** Returns the type {@code List<E>}, for elements that have type arguments too. */
    public static <E> ObjectType<List<E>> listOf(ObjectType<E> element) {
        return new ObjectType<>(List.class, List.of(present(element)));
    }

    /** Returns the type {@code Set<E>}. */
    public static <E> ObjectType<Set<E>> setOf(Class<E> element) {
        return new ObjectType<>(Set.class, List.of(of(element)));
    }

    /** Returns the type {@code Map<K, V>}. */
    public static <K, V> ObjectType<Map<K, V>> mapOf(Class<K> key, Class<V> value) {
        return mapOf(key, of(value));
    }

    /** Returns the type {@code Map<K, V>}, for values that have type arguments too. */
    public static <K, V> ObjectType<Map<K, V>> mapOf(Class<K> key, ObjectType<V> value) {
        return new ObjectType<>(Map.class, List.of(of(key), present(value)));
    }

    private static <A> A present(@Nullable A type) {
        if (type == null) {
            throw new MpiException(ErrorClass.TYPE, "the type is null");
        }
        return type;
    }

    /** Returns the class, without type arguments. */
    public Class<?> rawType() {
        return rawType;
    }

    /** Returns the type of the elements, or those of the keys and the values. A plain class has none. */
    public List<ObjectType<?>> arguments() {
        return arguments;
    }

    @Override
    public String toString() {
        return arguments.isEmpty()
                ? rawType.getTypeName()
                : arguments.stream()
                        .map(ObjectType::toString)
                        .collect(Collectors.joining(", ", rawType.getTypeName() + "<", ">"));
    }
}
