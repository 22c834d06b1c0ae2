package io.tutti.internal.stream;

import java.util.HashMap;
import java.util.Map;
import java.util.function.ToLongFunction;

/** A rank's {@link StreamMeter}s, by name. A name outlasts its streams, so that counts never fall. */
public final class StreamMeters {
    /** A program may well take a new tag for each stream. */
    private static final int MAX_NAMES = 256;

    private final Map<String, StreamMeter> meters = new HashMap<>();

    synchronized StreamMeter named(String name) {
        boolean hasRoom = meters.size() < MAX_NAMES || meters.containsKey(name);
        return meters.computeIfAbsent(hasRoom ? name : "others", absent -> new StreamMeter());
    }

    public synchronized Map<String, Long> read(ToLongFunction<StreamMeter> probe) {
        Map<String, Long> values = new HashMap<>();
        meters.forEach((name, meter) -> values.put(name, probe.applyAsLong(meter)));
        return values;
    }
}
