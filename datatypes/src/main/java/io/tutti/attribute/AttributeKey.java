package io.tutti.attribute;

import io.tutti.internal.data.AttributeTable;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;

/**
 * Names an attribute, and says what happens to it when its owner is duplicated or closed. Keys are immutable, are
 * compared by identity and need no freeing. Programs do not implement this interface.
 *
 * @param <V> the type of the attribute's value
 */
public interface AttributeKey<V> {
    /** Returns a new key whose values a duplicate does not inherit. */
    static <V> AttributeKey<V> of(String name) {
        return of(name, (owner, value) -> Optional.empty(), (owner, value) -> {});
    }

    /**
     * Returns a new key with callbacks. Each is given the owner and the value.
     *
     * @param copier returns the value for a duplicate of the owner, or nothing
     * @param deleter runs when the value is replaced or removed, or its owner is closed
     */
    static <V> AttributeKey<V> of(
            String name, BiFunction<Object, V, Optional<V>> copier, BiConsumer<Object, V> deleter) {
        return new AttributeTable.Key<>(name, copier, deleter);
    }

    /** Returns the name, which serves only to describe the key. */
    String name();
}
