package io.tutti.attribute;

import java.util.Optional;

/**
 * The attributes of one datatype, communicator or window. Any thread may use them, and callbacks run with no lock held.
 * Programs do not implement this interface.
 */
public interface Attributes {
    /** Returns the value under a key. */
    <V> Optional<V> get(AttributeKey<V> key);

    /** Stores a value, and runs the delete callback of the one that it replaces. */
    <V> void set(AttributeKey<V> key, V value);

    /** Removes a value and runs its delete callback. Returns whether there was one. */
    boolean remove(AttributeKey<?> key);

    /** Removes all values, the newest first. Every delete callback runs, and then the first failure is thrown. */
    void clear();
}
