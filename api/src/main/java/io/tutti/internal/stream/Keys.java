package io.tutti.internal.stream;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Hashes keys alike in every JVM. {@code hashCode} does not: that of an enum, a class or an array is its identity, and
 * so is that of anything which holds one. Programs store state by the rank of its key, so the hash must never change.
 */
final class Keys {
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;
    private static final int MAX_DEPTH = 100;

    private static final Set<Class<?>> HASHED_BY_VALUE = Set.of(
            String.class,
            Boolean.class,
            Character.class,
            Byte.class,
            Short.class,
            Integer.class,
            Long.class,
            Float.class,
            Double.class,
            BigInteger.class,
            BigDecimal.class,
            UUID.class);

    private static final ClassValue<List<Method>> ACCESSORS = new ClassValue<>() {
        @Override
        protected List<Method> computeValue(Class<?> record) {
            List<Method> accessors = Arrays.stream(record.getRecordComponents())
                    .map(RecordComponent::getAccessor)
                    .toList();
            accessors.forEach(Method::trySetAccessible);
            return accessors;
        }
    };

    private Keys() {}

    static int rankOf(@Nullable Object key, int ranks) {
        return (int) (((spread(hash(key, 0)) >>> Integer.SIZE) * ranks) >>> Integer.SIZE);
    }

    /**
     * By rendezvous hashing: each process draws a weight from the key and its own identity, and the heaviest gets the
     * key. So a key moves only to a process that comes, or from one that goes, whatever becomes of their ranks.
     */
    static int consistentRankOf(@Nullable Object key, long[] identities) {
        long hash = spread(hash(key, 0));
        int heaviest = 0;
        long most = Long.MIN_VALUE;
        for (int rank = 0; rank < identities.length; rank++) {
            long weight = spread(spread(identities[rank]) ^ hash);
            if (weight > most) {
                most = weight;
                heaviest = rank;
            }
        }
        return heaviest;
    }

    private static long hash(@Nullable Object key, int depth) {
        if (key == null) {
            return 0;
        } else if (HASHED_BY_VALUE.contains(key.getClass())) {
            return key.hashCode();
        } else if (key instanceof Enum<?> constant) {
            return constant.name().hashCode();
        } else if (key instanceof Class<?> type) {
            return type.getName().hashCode();
        } else if (key.getClass().getPackageName().equals("java.time")
                && !key.getClass().isArray()) {
            return key.toString().hashCode();
        } else if (depth == MAX_DEPTH) {
            throw new MpiException(ErrorClass.VALUE_TOO_LARGE, "a key is nested more than " + MAX_DEPTH + " deep");
        }
        ToLongFunction<@Nullable Object> ofPart = part -> spread(hash(part, depth + 1));
        if (key instanceof Set<?> || key instanceof Map<?, ?>) {
            Set<?> unordered = key instanceof Map<?, ?> map ? map.entrySet() : (Set<?>) key;
            return unordered.stream().mapToLong(ofPart).sum();
        }
        return partsOf(key).mapToLong(ofPart).reduce(1, (sum, part) -> 31 * sum + part);
    }

    private static Stream<?> partsOf(Object key) {
        if (key instanceof List<?> list) {
            return list.stream();
        } else if (key instanceof Map.Entry<?, ?> entry) {
            return Stream.of(entry.getKey(), entry.getValue());
        } else if (key instanceof Optional<?> optional) {
            return optional.stream();
        } else if (key.getClass().isArray()) {
            return IntStream.range(0, Array.getLength(key)).mapToObj(index -> Array.get(key, index));
        } else if (key instanceof Record) {
            return ACCESSORS.get(key.getClass()).stream().map(accessor -> read(accessor, key));
        }
        throw new MpiException(
                ErrorClass.TYPE,
                "a " + key.getClass().getTypeName() + " cannot be a key, since its hash code may differ between JVMs;"
                        + " use a string, number, enum or record");
    }

    private static @Nullable Object read(Method accessor, Object record) {
        try {
            return accessor.invoke(record);
        } catch (ReflectiveOperationException e) {
            throw new MpiException(ErrorClass.TYPE, "cannot read the key's component " + accessor + ": " + e, e);
        }
    }

    /** Brings every bit to bear on the high ones, so that keys in a regular pattern still spread over the ranks. */
    private static long spread(long hash) {
        long product = (hash + 1) * GOLDEN_RATIO;
        return (product ^ (product >>> Integer.SIZE)) * GOLDEN_RATIO;
    }
}
