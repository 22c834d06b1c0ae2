package io.tutti.internal.data.object;

import com.esotericsoftware.kryo.kryo5.Kryo;
import com.esotericsoftware.kryo.kryo5.KryoException;
import com.esotericsoftware.kryo.kryo5.Serializer;
import com.esotericsoftware.kryo.kryo5.io.Input;
import com.esotericsoftware.kryo.kryo5.io.Output;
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
import java.util.Queue;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.PriorityBlockingQueue;
import org.agrona.UnsafeApi;
import org.jspecify.annotations.Nullable;

/**
 * Copies the JDK's collections and maps, and their subclasses, through their public methods. A view or wrapper that
 * nobody can construct arrives as a plain copy, unmodifiable or synchronized if the original was. Each exists before
 * its elements do, so cycles may pass through it.
 */
@SuppressWarnings({"rawtypes", "unchecked", "JdkObsolete"}) // elements are of any type, null included
final class Containers extends Serializer<Object> {
    private static final Class<?> FIXED_LIST = Arrays.asList().getClass();
    private static final long ENUM_KEY_TYPE = UnsafeApi.objectFieldOffset(EnumMap.class, "keyType");

    private final Fields ownFields;
    private final boolean constructible;
    private final boolean unmodifiable;
    private final boolean synchronised;

    Containers(Class<?> type) {
        boolean jdk = AllowList.isJdk(type);
        ownFields = new Fields(type, true);
        constructible = !jdk
                || (Modifier.isPublic(type.getModifiers())
                        && Arrays.stream(type.getConstructors()).anyMatch(each -> each.getParameterCount() == 0));
        unmodifiable = jdk && type.getName().matches(".*(Unmodifiable|Immutable|Empty|Singleton|Copies).*");
        synchronised = jdk && type.getName().contains("Synchronized");
    }

    /**
     * Returns whether the JDK holds the elements. A collection that keeps them in its own fields is copied by those.
     */
    static boolean handles(Class<?> type) {
        Class<?> holder = type;
        while (holder != null && !AllowList.isJdk(holder)) {
            holder = holder.getSuperclass();
        }
        return holder != null
                && !Modifier.isAbstract(holder.getModifiers())
                && (Collection.class.isAssignableFrom(holder) || Map.class.isAssignableFrom(holder));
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
        return container instanceof EnumMap ? UnsafeApi.getReference(container, ENUM_KEY_TYPE) : null;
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
        if (target instanceof Map map) {
            map.clear(); // a subclass's constructor may have filled it
            for (int i = 0; i < count; i += 2) {
                map.put(kryo.readClassAndObject(input), kryo.readClassAndObject(input));
            }
        } else if (fixed) {
            for (int i = 0; i < count; i++) {
                ((List) target).set(i, kryo.readClassAndObject(input));
            }
        } else {
            List<Object> items = new ArrayList<>(count);
            for (int i = 0; i < count; i++) {
                items.add(kryo.readClassAndObject(input));
            }
            ((Collection) target).clear();
            ((Collection) target).addAll(items);
        }
        return result;
    }

    private Object create(Kryo kryo, Class<?> type, @Nullable Object argument, int count) {
        if (type.equals(EnumMap.class)) {
            return new EnumMap((Class) argument);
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
        if (BlockingQueue.class.isAssignableFrom(type)) {
            return new LinkedBlockingQueue();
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
