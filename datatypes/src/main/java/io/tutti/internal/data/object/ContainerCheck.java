package io.tutti.internal.data.object;

import com.esotericsoftware.kryo.kryo5.Kryo;
import com.esotericsoftware.kryo.kryo5.KryoException;
import com.esotericsoftware.kryo.kryo5.Serializer;
import com.esotericsoftware.kryo.kryo5.io.Input;
import com.esotericsoftware.kryo.kryo5.io.Output;
import org.jspecify.annotations.Nullable;

/**
 * Refuses a collection or map from outside the JDK that did not survive the copy. It may have left its elements behind
 * in transient fields, or have them placed by hash codes that are different now.
 */
final class ContainerCheck extends Serializer<Object> {
    /** Enough to notice hash codes that all differ, and cheap even where a look-up is a linear search. */
    private static final int SAMPLED_KEYS = 16;

    private final Serializer<Object> copies;

    /** If so, it hashes its elements as they arrive, and a cycle may have left any one of them unfinished. */
    private final boolean rebuildsItself;

    private ContainerCheck(Serializer<Object> copies, boolean rebuildsItself) {
        this.copies = copies;
        this.rebuildsItself = rebuildsItself;
    }

    static Serializer<Object> around(Class<?> type, Serializer<Object> copies) {
        // The size of a concurrent collection may change while it is written.
        if (!Serializers.isContainer(type)
                || Fields.levels(type).anyMatch(level -> level.getPackageName().equals("java.util.concurrent"))) {
            return copies;
        }
        return new ContainerCheck(copies, !(copies instanceof Fields));
    }

    @Override
    public void write(Kryo kryo, Output output, Object container) {
        output.writeVarInt(Containers.sizeOf(container), true);
        copies.write(kryo, output, container);
    }

    @Override
    public @Nullable Object read(Kryo kryo, Input input, Class<?> type) {
        int size = input.readVarInt(true);
        Object copy = copies.read(kryo, input, type);
        GraphKryo graph = GraphKryo.of(kryo);
        if (copy != null && Serializers.isContainer(copy.getClass())) {
            int keys = rebuildsItself && graph.references.mayHaveCycle() ? size : SAMPLED_KEYS;
            graph.whenElementsAreComplete(() -> {
                if (!isIntact(copy, size, keys)) {
                    throw new KryoException("a copy of " + type.getName() + " does not find its " + size
                            + " elements, because of transient fields, a cycle, or hash codes that differ now: "
                            + "send them in a collection of the JDK");
                }
            });
        }
        return copy;
    }

    private static boolean isIntact(Object copy, int size, int keys) {
        try {
            return Containers.sizeOf(copy) == size && Containers.findsItsKeys(copy, keys);
        } catch (NullPointerException onTransientField) {
            return false;
        }
    }
}
