package io.tutti.attribute;

import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;

/**
 * Names an attribute, and says what happens to it when its owner is duplicated or freed. Keys are immutable, are
 * compared by identity and need no freeing.
 *
 * @param <V> the type of the attribute's value
 */
public final class AttributeKey<V> {
    final BiFunction<Object, V, Optional<V>> copier;
    final BiConsumer<Object, V> deleter;
    private final String name;

    private AttributeKey(String name, BiFunction<Object, V, Optional<V>> copier, BiConsumer<Object, V> deleter) {
        this.name = Objects.requireNonNull(name, "name");
        this.copier = Objects.requireNonNull(copier, "copier");
        this.deleter = Objects.requireNonNull(deleter, "deleter");
    }

    /** Returns a new key whose values a duplicate does not inherit. */
    public static <V> AttributeKey<V> of(String name) {
        return of(name, (owner, value) -> Optional.empty(), (owner, value) -> {});
    }

    /**
     * Returns a new key with callbacks. Each is given the owner and the value.
     *
     * @param copier returns the value for a duplicate of the owner, or nothing
     * @param deleter runs when the value is replaced or removed, or its owner is freed
     */
    public static <V> AttributeKey<V> of(
            String name, BiFunction<Object, V, Optional<V>> copier, BiConsumer<Object, V> deleter) {
        return new AttributeKey<>(name, copier, deleter);
    }

    @Override
    public String toString() {
        return name;
    }
}
