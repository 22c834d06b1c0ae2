package io.tutti.internal.collectives.protocol;

import io.tutti.internal.collectives.schedule.Collective;
import io.tutti.internal.collectives.schedule.Plan;
import io.tutti.internal.collectives.schedule.Shape;
import io.tutti.internal.collectives.selection.Planner;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The plans that a communicator has used lately, by shape. */
final class Plans {
    private static final int CAPACITY = 64;

    private record Entry(Shape shape, Plan plan) {}

    private final Planner planner;

    /** The last of each collective, found without building a shape. */
    private final Map<Collective, Entry> recent = new EnumMap<>(Collective.class);

    private final Map<Shape, Entry> leastRecentFirst = new LinkedHashMap<>(4, 0.75f, true);

    Plans(Planner planner) {
        this.planner = planner;
    }

    /** Only a hint, so it needs no lock. */
    @Nullable
    Shape recentShape(Collective collective) {
        Entry entry = recent.get(collective);
        return entry == null ? null : entry.shape();
    }

    Plan planFor(Call call) {
        Entry entry = recent.get(call.collective);
        if (entry == null || !call.hasShape(entry.shape())) {
            entry = leastRecentFirst.computeIfAbsent(call.shape(), shape -> new Entry(shape, planner.plan(shape)));
            recent.put(call.collective, entry);
            if (leastRecentFirst.size() > CAPACITY) {
                leastRecentFirst.remove(leastRecentFirst.keySet().iterator().next());
            }
        }
        return entry.plan();
    }
}
