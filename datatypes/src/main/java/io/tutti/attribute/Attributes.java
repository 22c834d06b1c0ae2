package io.tutti.attribute;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The attributes of one datatype, communicator or window. It is thread-safe, and callbacks run outside its lock. */
public final class Attributes {
    private record Entry<V>(AttributeKey<V> key, V value) {
        void delete(Object owner) {
            key.deleter.accept(owner, value);
        }

        void copy(Object owner, Attributes target) {
            key.copier.apply(owner, value).ifPresent(copy -> target.set(key, copy));
        }
    }

    private final Object owner;
    private final boolean writable;
    private final Map<AttributeKey<?>, Entry<?>> entries = new LinkedHashMap<>();

    /** Creates an empty set whose callbacks are given {@code owner}. */
    public Attributes(Object owner) {
        this(owner, true);
    }

    private Attributes(Object owner, boolean writable) {
        this.owner = owner;
        this.writable = writable;
    }

    /** Returns a set that stays empty, for an owner that is a shared constant. */
    public static Attributes none(Object owner) {
        return new Attributes(owner, false);
    }

    /** Returns the value under a key. */
    @SuppressWarnings("unchecked") // set pairs each key with a value of its type
    public synchronized <V> Optional<V> get(AttributeKey<V> key) {
        return Optional.ofNullable((Entry<V>) entries.get(key)).map(Entry::value);
    }

    /** Stores a value, and runs the delete callback of the one that it replaces. */
    public <V> void set(AttributeKey<V> key, V value) {
        if (!writable) {
            throw new MpiException(
                    ErrorClass.ARG, owner + " is a shared constant: set attribute " + key + " on a duplicate");
        }
        replace(key, new Entry<>(Objects.requireNonNull(key, "key"), Objects.requireNonNull(value, "value")));
    }

    /** Removes a value and runs its delete callback. Returns whether there was one. */
    public boolean remove(AttributeKey<?> key) {
        return replace(key, null);
    }

    /** Gives a duplicate what the copy callbacks return. If one throws, the duplicate's attributes are deleted. */
    public void copyTo(Attributes duplicate) {
        try {
            snapshot().forEach(entry -> entry.copy(owner, duplicate));
        } catch (RuntimeException failure) {
            duplicate.removeAll(failure);
            throw failure;
        }
    }

    /** Removes all values, the newest first. Every delete callback runs, and then the first failure is thrown. */
    public void clear() {
        RuntimeException failure = removeAll(null);
        if (failure != null) {
            throw failure;
        }
    }

    private @Nullable RuntimeException removeAll(@Nullable RuntimeException earlier) {
        RuntimeException first = earlier;
        List<Entry<?>> all = snapshot();
        for (int i = all.size() - 1; i >= 0; i--) {
            try {
                remove(all.get(i).key());
            } catch (RuntimeException failure) {
                if (first == null) {
                    first = failure;
                } else if (!first.equals(failure)) {
                    first.addSuppressed(failure);
                }
            }
        }
        return first;
    }

    private boolean replace(AttributeKey<?> key, @Nullable Entry<?> next) {
        Entry<?> old;
        synchronized (this) {
            old = entries.remove(key);
            if (next != null) {
                entries.put(key, next);
            }
        }
        if (old != null) {
            old.delete(owner);
        }
        return old != null;
    }

    private synchronized List<Entry<?>> snapshot() {
        return List.copyOf(entries.values());
    }
}
