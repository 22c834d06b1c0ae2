package io.tutti.internal.data;

import io.tutti.attribute.AttributeKey;
import io.tutti.attribute.Attributes;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** The one implementation of {@link Attributes}, with what only their owner may do. */
public final class AttributeTable implements Attributes {
    /** The one implementation of {@link AttributeKey}. It is no record, since keys are compared by identity. */
    public static final class Key<V> implements AttributeKey<V> {
        private final String name;
        private final BiFunction<Object, V, Optional<V>> copier;
        private final BiConsumer<Object, V> deleter;

        public Key(String name, BiFunction<Object, V, Optional<V>> copier, BiConsumer<Object, V> deleter) {
            this.name = Objects.requireNonNull(name, "name");
            this.copier = Objects.requireNonNull(copier, "copier");
            this.deleter = Objects.requireNonNull(deleter, "deleter");
        }

        @Override
        public String name() {
            return name;
        }

        @Override
        public String toString() {
            return name;
        }
    }

    private record Entry<V>(Key<V> key, V value) {
        void delete(Object owner) {
            key.deleter.accept(owner, value);
        }

        void copy(Object owner, AttributeTable target) {
            key.copier.apply(owner, value).ifPresent(copy -> target.set(key, copy));
        }
    }

    private final Object owner;
    private final boolean writable;
    private final Map<AttributeKey<?>, Entry<?>> entries = new LinkedHashMap<>();

    /** Creates an empty set whose callbacks are given {@code owner}. */
    public AttributeTable(Object owner) {
        this(owner, true);
    }

    private AttributeTable(Object owner, boolean writable) {
        this.owner = owner;
        this.writable = writable;
    }

    /** Returns a set that stays empty, for an owner that is a shared constant. */
    static AttributeTable none(Object owner) {
        return new AttributeTable(owner, false);
    }

    @Override
    @SuppressWarnings("unchecked") // set pairs each key with a value of its type
    public synchronized <V> Optional<V> get(AttributeKey<V> key) {
        return Optional.ofNullable((Entry<V>) entries.get(key)).map(Entry::value);
    }

    @Override
    public <V> void set(AttributeKey<V> key, V value) {
        if (!writable) {
            throw new MpiException(
                    ErrorClass.ARG, owner + " is a shared constant: set attribute " + key + " on a duplicate");
        }
        if (!(key instanceof Key<V> own)) {
            throw new MpiException(ErrorClass.KEYVAL, key + " is not a key that AttributeKey.of has made");
        }
        replace(key, new Entry<>(own, Objects.requireNonNull(value, "value")));
    }

    @Override
    public boolean remove(AttributeKey<?> key) {
        return replace(key, null);
    }

    /** Gives a duplicate what the copy callbacks return. If one throws, the duplicate's attributes are deleted. */
    public void copyTo(AttributeTable duplicate) {
        try {
            snapshot().forEach(entry -> entry.copy(owner, duplicate));
        } catch (RuntimeException failure) {
            duplicate.removeAll(failure);
            throw failure;
        }
    }

    @Override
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
