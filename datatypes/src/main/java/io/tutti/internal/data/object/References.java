package io.tutti.internal.data.object;

import com.esotericsoftware.kryo.kryo5.KryoException;
import com.esotericsoftware.kryo.kryo5.util.MapReferenceResolver;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Numbers the objects of a message, so that shared ones stay shared and cycles close. */
@SuppressWarnings("rawtypes") // Kryo's own signatures
final class References extends MapReferenceResolver {
    /** Stands for an object that was resolved to null, since null means one that does not exist yet. */
    private static final Object NULL = new Object();

    /** A reference to a collection, map or array of objects that was read before, from so deep in the graph. */
    record Revisit(Object container, int depth) {}

    /** The objects that were referred to a second time. Strings are left out, since they are part of no cycle. */
    private final BitSet revisited = new BitSet();

    private final List<Revisit> revisitedContainers = new ArrayList<>();

    private int written;
    private @Nullable Object unshared;

    /** Has an object written anew, even if it was written before. */
    void unshare(@Nullable Object next) {
        unshared = next;
    }

    @Override
    public int getWrittenId(Object object) {
        return object == unshared ? -1 : super.getWrittenId(object);
    }

    @Override
    public int addWrittenObject(Object object) {
        if (object != unshared) {
            writtenObjects.put(object, written);
        }
        unshared = null;
        return written++;
    }

    /** Refuses a reference to an object that cannot exist yet, where Kryo would put null in its place. */
    @Override
    public @Nullable Object getReadObject(Class type, int id) {
        Object object = super.getReadObject(type, id);
        if (object == null) {
            throw builtAfterItsParts(type);
        }
        if (type != String.class) {
            revisited.set(id);
        }
        if (object instanceof Object[] || Serializers.isContainer(object.getClass())) {
            revisitedContainers.add(new Revisit(object, kryo.getDepth()));
        }
        return object == NULL ? null : object;
    }

    List<Revisit> revisitedContainers() {
        return revisitedContainers;
    }

    /** Returns the number of the object whose serializer has just been called. */
    int current() {
        return readObjects.size() - 1;
    }

    /** Puts what {@code readResolve} returned in the place of an object, unless a part of it has kept the original. */
    void resolve(int id, Object original, @Nullable Object resolved) {
        if (resolved != original && revisited.get(id)) {
            throw builtAfterItsParts(original.getClass());
        }
        setReadObject(id, orMarker(resolved));
    }

    /** Returns what to hand to {@code Kryo.reference}, which loses count on a null. */
    static Object orMarker(@Nullable Object object) {
        return object == null ? NULL : object;
    }

    boolean mayHaveCycle() {
        return !revisited.isEmpty();
    }

    private static KryoException builtAfterItsParts(Class<?> type) {
        return new KryoException("a cycle leads back to " + type.getTypeName() + ", which is built after its parts");
    }

    @Override
    public void reset() {
        super.reset();
        revisited.clear();
        revisitedContainers.clear();
        written = 0;
    }
}
