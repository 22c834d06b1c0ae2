package io.tutti.internal.data.object;

import com.esotericsoftware.kryo.kryo5.Kryo;
import com.esotericsoftware.kryo.kryo5.KryoException;
import com.esotericsoftware.kryo.kryo5.io.Input;
import com.esotericsoftware.kryo.kryo5.serializers.RecordSerializer;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Rebuilds a record through its constructor. On a cycle, that may be given a collection or array whose elements are
 * still to come. A record that has made its own copy of such a one is refused.
 */
final class Records extends RecordSerializer<Object> {
    Records(Class<Object> type) {
        super(type);
    }

    @Override
    public Object read(Kryo kryo, Input input, Class<?> type) {
        GraphKryo graph = GraphKryo.of(kryo);
        List<References.Revisit> revisits = graph.references.revisitedContainers();
        int earlier = revisits.size();
        Object record = super.read(kryo, input, type);
        for (int i = earlier; i < revisits.size(); i++) {
            if (revisits.get(i).depth() == kryo.getDepth() + 1) {
                Object component = revisits.get(i).container();
                long given = elementsOf(component);
                graph.addFinalCheck(Integer.MAX_VALUE, () -> checkNotShort(record, given, elementsOf(component)));
            }
        }
        return record;
    }

    private static void checkNotShort(Object record, long given, long complete) {
        if (given != complete
                && Fields.ofInstances(record.getClass())
                        .noneMatch(field -> elementsOf(new FieldSlot(field).get(record)) == complete)) {
            throw new KryoException("a cycle leads back to a collection that the constructor of "
                    + record.getClass().getName() + " copies before it is complete");
        }
    }

    /** Negative for what has none. */
    private static long elementsOf(@Nullable Object value) {
        if (value instanceof Object[] array) {
            return Arrays.stream(array).filter(Objects::nonNull).count();
        }
        return value != null && Serializers.isContainer(value.getClass()) ? Containers.sizeOf(value) : -1;
    }
}
