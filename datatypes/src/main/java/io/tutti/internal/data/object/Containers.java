package io.tutti.internal.data.object;

import com.esotericsoftware.kryo.kryo5.Kryo;
import com.esotericsoftware.kryo.kryo5.KryoException;
import com.esotericsoftware.kryo.kryo5.Serializer;
import com.esotericsoftware.kryo.kryo5.io.Input;
import com.esotericsoftware.kryo.kryo5.io.Output;
import java.io.Serializable;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.PriorityQueue;
import java.util.Properties;
import java.util.Queue;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.PriorityBlockingQueue;
import org.jspecify.annotations.Nullable;

/**
 * Copies the JDK's collections and maps, and their subclasses, through their public methods. A view or wrapper that
 * nobody can construct arrives as a plain copy, unmodifiable or synchronized if the original was. Each exists before
 * its elements do, so cycles may pass through it.
 */
@SuppressWarnings({"rawtypes", "unchecked", "JdkObsolete"}) // elements are of any type, null included
final class Containers extends Serializer<Object> {
    private static final Class<?> FIXED_LIST = Arrays.asList().getClass();
    private static final FieldSlot ENUM_KEY_TYPE = FieldSlot.of(EnumMap.class, "keyType");
    private static final FieldSlot ACCESS_ORDER = FieldSlot.of(LinkedHashMap.class, "accessOrder");

    /** Only their serial form keeps a bound or defaults. */
    private static final List<Class<?>> WITH_HIDDEN_STATE =
            List.of(ArrayBlockingQueue.class, LinkedBlockingQueue.class, LinkedBlockingDeque.class, Properties.class);

    private final Fields ownFields;
    private final boolean constructible;
    private final boolean unmodifiable;
    private final boolean synchronised;

    Containers(Class<?> type) {
        boolean jdk = JdkTypes.isJdk(type);
        ownFields = new Fields(type, level -> !JdkTypes.isJdk(level));
        constructible = !jdk
                || (Modifier.isPublic(type.getModifiers())
                        && Arrays.stream(type.getConstructors()).anyMatch(each -> each.getParameterCount() == 0));
        unmodifiable = jdk && type.getName().matches(".*(Unmodifiable|Immutable|Empty|Singleton|Copies).*");
        synchronised = jdk && type.getName().contains("Synchronized");
    }

    /**
     * Returns whether a class is copied this way. A subclass goes by its serial form, which calls no overrides,
     * unless there is no such form or it counts on its constructor to set transient fields.
     */
    static boolean handles(Class<?> type) {
        Class<?> holder =
                Fields.levels(type).filter(JdkTypes::isJdk).findFirst().orElse(Object.class);
        if (!Serializers.isContainer(holder)
                || Modifier.isAbstract(holder.getModifiers())
                || WITH_HIDDEN_STATE.stream().anyMatch(each -> each.isAssignableFrom(holder))) {
            return false;
        }
        return holder == type
                || !Serializable.class.isAssignableFrom(holder)
                || (Fields.hasTransientOutsideJdk(type)
                        && GraphKryo.noArgumentConstructor(type) != null
                        && Fields.levels(type)
                                .noneMatch(level -> !JdkTypes.isJdk(level) && SerialForm.isCustomIn(level)));
    }

    static int sizeOf(Object container) {
        return container instanceof Map<?, ?> map ? map.size() : ((Collection<?>) container).size();
    }

    /** Returns whether a set or map can look up the first so many of its keys. */
    static boolean findsItsKeys(Object container, int count) {
        if (container instanceof Map<?, ?> map) {
            return map.keySet().stream().limit(count).allMatch(map::containsKey);
        }
        return !(container instanceof Set<?> set) || set.stream().limit(count).allMatch(set::contains);
    }

    @Override
    public void write(Kryo kryo, Output output, Object container) {
        // A snapshot, so that the count is right even if a concurrent collection changes.
        List<Object> items = new ArrayList<>();
        if (container instanceof Map<?, ?> map) {
            map.forEach((key, value) -> {
                items.add(key);
                items.add(value);
            });
        } else {
            items.addAll((Collection<?>) container);
        }
        output.writeVarInt(items.size(), true);
        kryo.writeClassAndObject(output, constructorArgument(container));
        ownFields.write(kryo, output, container);
        for (Object item : items) {
            kryo.writeClassAndObject(output, item);
        }
    }

    private static @Nullable Object constructorArgument(Object container) {
        if (container instanceof SortedSet set) {
            return set.comparator();
        }
        if (container instanceof SortedMap map) {
            return map.comparator();
        }
        if (container instanceof PriorityQueue queue) {
            return queue.comparator();
        }
        if (container instanceof PriorityBlockingQueue queue) {
            return queue.comparator();
        }
        if (container instanceof LinkedHashMap) {
            return ACCESS_ORDER.get(container);
        }
        return container instanceof EnumMap ? ENUM_KEY_TYPE.get(container) : null;
    }

    @Override
    public Object read(Kryo kryo, Input input, Class<?> type) {
        int count = BoundedInput.readLength(input, 1);
        Object argument = kryo.readClassAndObject(input);
        boolean fixed = type.equals(FIXED_LIST);
        Object target = fixed ? Arrays.asList(new Object[count]) : create(kryo, type, argument, count);
        Object result = unmodifiable ? unmodifiable(target) : synchronised ? synchronised(target) : target;
        kryo.reference(result);
        ownFields.fill(kryo, input, target);
        if (fixed) {
            for (int i = 0; i < count; i++) {
                ((List) target).set(i, kryo.readClassAndObject(input));
            }
            return result;
        }
        List<Object> items = new ArrayList<>(count);
        for (int i = 0; i < count; i++) {
            items.add(kryo.readClassAndObject(input));
        }
        fill(target, items);
        if (!(target instanceof List)) {
            checkPlacement(GraphKryo.of(kryo), type, target, items);
        }
        return result;
    }

    private static void fill(Object target, List<Object> items) {
        if (target instanceof Map map) {
            map.clear(); // a subclass's constructor may have filled it
            for (int i = 0; i < items.size(); i += 2) {
                map.put(items.get(i), items.get(i + 1));
            }
        } else {
            ((Collection) target).clear();
            ((Collection) target).addAll(items);
        }
    }

    /** Fills a container again if a cycle had it hash or compare unfinished elements, and refuses one that lost any. */
    private static void checkPlacement(GraphKryo kryo, Class<?> type, Object target, List<Object> items) {
        int sent = target instanceof Map ? items.size() / 2 : items.size();
        int placed = sizeOf(target);
        boolean mayHaveCycle = kryo.references.mayHaveCycle();
        if (placed == sent && !mayHaveCycle) {
            return;
        }
        kryo.whenElementsAreComplete(() -> {
            // If its size has changed since, the readObject method of its owner has taken charge of it.
            if (sizeOf(target) == placed && (placed != sent || isHeap(target) || !findsItsKeys(target, sent))) {
                fill(target, items);
                if (sizeOf(target) != sent) {
                    throw new KryoException(
                            "a copy of %s keeps only %d of its %d elements, since the others are equal to them"
                                    .formatted(type.getName(), sizeOf(target), sent));
                }
            }
        });
    }

    private static boolean isHeap(Object container) {
        return container instanceof PriorityQueue || container instanceof PriorityBlockingQueue;
    }

    private Object create(Kryo kryo, Class<?> type, @Nullable Object argument, int count) {
        if (type.equals(EnumMap.class)) {
            return new EnumMap((Class) argument);
        }
        if (LinkedHashMap.class.isAssignableFrom(type)) {
            Object map = constructible ? kryo.newInstance(type) : new LinkedHashMap();
            ACCESS_ORDER.set(map, argument);
            return map;
        }
        if (type.equals(ConcurrentHashMap.KeySetView.class)) {
            return ConcurrentHashMap.newKeySet();
        }
        Comparator order = (Comparator) argument;
        if (constructible) {
            return order == null ? kryo.newInstance(type) : ordered(type, order, count);
        }
        if (Map.class.isAssignableFrom(type)) {
            return SortedMap.class.isAssignableFrom(type) ? new TreeMap(order) : new LinkedHashMap();
        }
        if (Set.class.isAssignableFrom(type)) {
            return SortedSet.class.isAssignableFrom(type) ? new TreeSet(order) : new LinkedHashSet();
        }
        return Queue.class.isAssignableFrom(type) ? new LinkedList() : new ArrayList();
    }

    private static Object ordered(Class<?> type, Comparator order, int count) {
        try {
            return Queue.class.isAssignableFrom(type)
                    ? type.getConstructor(int.class, Comparator.class).newInstance(count + 1, order)
                    : type.getConstructor(Comparator.class).newInstance(order);
        } catch (ReflectiveOperationException failure) {
            throw new KryoException(failure);
        }
    }

    private static Object unmodifiable(Object target) {
        if (target instanceof Map map) {
            return map instanceof NavigableMap sorted
                    ? Collections.unmodifiableNavigableMap(sorted)
                    : Collections.unmodifiableMap(map);
        }
        if (target instanceof Set set) {
            return set instanceof NavigableSet sorted
                    ? Collections.unmodifiableNavigableSet(sorted)
                    : Collections.unmodifiableSet(set);
        }
        return Collections.unmodifiableList((List) target);
    }

    private static Object synchronised(Object target) {
        if (target instanceof Map map) {
            return map instanceof NavigableMap sorted
                    ? Collections.synchronizedNavigableMap(sorted)
                    : Collections.synchronizedMap(map);
        }
        if (target instanceof Set set) {
            return set instanceof NavigableSet sorted
                    ? Collections.synchronizedNavigableSet(sorted)
                    : Collections.synchronizedSet(set);
        }
        return Collections.synchronizedList((List) target);
    }
}
