package mpi;

import io.tutti.buffer.ObjectPolicy;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The values that a program keeps with a handle. They are stored serialised, so each reader gets a copy. */
final class Attributes {
    private static final int FIRST_OWN_KEY = 64;
    private static final AtomicInteger NEXT_KEY = new AtomicInteger(FIRST_OWN_KEY);
    private static final Set<Integer> LIVE_KEYS = ConcurrentHashMap.newKeySet();

    private final Map<Integer, Object> values = new ConcurrentHashMap<>();

    static int createKey() {
        Job.check();
        int key = NEXT_KEY.getAndIncrement();
        LIVE_KEYS.add(key);
        return key;
    }

    static void freeKey(int key) {
        Job.run(() -> {
            if (!LIVE_KEYS.remove(key)) {
                throw notOwn(key);
            }
        });
    }

    void predefine(Map<Integer, Object> constants) {
        values.putAll(constants);
    }

    void copyFrom(Attributes original) {
        values.putAll(original.values);
    }

    void set(int key, @Nullable Object value) {
        if (!LIVE_KEYS.contains(key)) {
            throw notOwn(key);
        }
        values.put(key, Serial.write(Collections.singletonList(value), ObjectPolicy.DEFAULT));
    }

    @Nullable
    Object get(int key) {
        if (key < 0 || key >= NEXT_KEY.get() || (key > MPI.WIN_DISP_UNIT && key < FIRST_OWN_KEY)) {
            throw new MpiException(ErrorClass.KEYVAL, key + " is not an attribute key");
        }
        Object value = values.get(key);
        return value instanceof byte[] bytes
                ? Serial.read(bytes, ObjectPolicy.DEFAULT).get(0)
                : value;
    }

    void delete(int key) {
        if (key < FIRST_OWN_KEY || key >= NEXT_KEY.get()) {
            throw notOwn(key);
        }
        values.remove(key);
    }

    private static MpiException notOwn(int key) {
        return new MpiException(ErrorClass.KEYVAL, "attribute key " + key + " is predefined, freed or invalid");
    }
}
