package io.tutti.internal.collectives.protocol;

import io.tutti.internal.collectives.schedule.Collective;
import io.tutti.internal.collectives.schedule.Phase;
import io.tutti.internal.collectives.schedule.Plan;
import io.tutti.internal.collectives.schedule.PlanKey;
import io.tutti.internal.collectives.selection.Choice;
import io.tutti.internal.collectives.selection.Explanation;
import io.tutti.internal.collectives.selection.Planner;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The plans that a communicator has used lately, and the choices forced on it. It needs the progress lock. */
public final class PlanCache {
    private static final int CAPACITY = 64;

    private static final class Entry {
        final PlanKey planKey;
        final Plan plan;
        long starts;

        Entry(PlanKey planKey, Plan plan) {
            this.planKey = planKey;
            this.plan = plan;
        }

        void addTo(Map<String, Long> calls) {
            if (starts > 0) {
                plan.phases().stream()
                        .map(Phase::algorithm)
                        .distinct()
                        .forEach(id -> calls.merge(id, starts, Long::sum));
            }
        }
    }

    private final Planner planner;

    /** The last of each collective, found without building a shape. */
    private final Map<Collective, Entry> recent = new EnumMap<>(Collective.class);

    private final Map<PlanKey, Entry> leastRecentFirst = new LinkedHashMap<>(4, 0.75f, true);

    /** By the collective's label. */
    private final Map<String, Choice> forced = new HashMap<>();

    /** The calls of the plans that are no longer kept, by algorithm. */
    private final Map<String, Long> callsOfDropped = new HashMap<>();

    private @Nullable Plan lastRun;

    PlanCache(Planner planner) {
        this.planner = planner;
    }

    /** Only a hint, so it needs no lock. */
    @Nullable
    PlanKey recentShape(Collective collective) {
        Entry entry = recent.get(collective);
        return entry == null ? null : entry.planKey;
    }

    Plan planFor(CollectiveCall call) {
        return entryFor(call).plan;
    }

    /** Also counts the call. */
    Plan start(CollectiveCall call) {
        Entry entry = entryFor(call);
        entry.starts++;
        return entry.plan;
    }

    /** For each algorithm, how many calls have started with it among this rank's phases. */
    public Map<String, Long> callsByAlgorithm() {
        Map<String, Long> calls = new HashMap<>(callsOfDropped);
        leastRecentFirst.values().forEach(entry -> entry.addTo(calls));
        return calls;
    }

    private Entry entryFor(CollectiveCall call) {
        Entry entry = recent.get(call.collective);
        if (entry == null || !call.hasShape(entry.planKey)) {
            entry = leastRecentFirst.computeIfAbsent(call.planKey(), planKey -> new Entry(planKey, plan(planKey)));
            recent.put(call.collective, entry);
            if (leastRecentFirst.size() > CAPACITY) {
                drop(leastRecentFirst.values().iterator().next());
            }
        }
        return entry;
    }

    private void drop(Entry entry) {
        entry.addTo(callsOfDropped);
        leastRecentFirst.remove(entry.planKey);
        recent.remove(entry.planKey.collective(), entry);
    }

    private Plan plan(PlanKey planKey) {
        Choice choice = forcedOn(planKey);
        return choice == null ? planner.plan(planKey) : planner.plan(planKey, choice);
    }

    public Explanation explain(PlanKey planKey) {
        Choice choice = forcedOn(planKey);
        return choice == null ? planner.explain(planKey) : planner.explain(planKey, choice);
    }

    private @Nullable Choice forcedOn(PlanKey planKey) {
        return forced.get(planKey.collective().label(planKey.blocking()));
    }

    public List<Choice> candidates(PlanKey planKey) {
        return planner.candidates(planKey);
    }

    /** Forces a choice on a collective such as {@code ibcast}. An empty choice returns it to the rules. */
    public void force(String collective, Choice choice) {
        planner.check(collective, choice);
        if (choice.toString().isEmpty()) {
            forced.remove(collective);
        } else {
            forced.put(collective, choice);
        }
        List.copyOf(leastRecentFirst.values()).forEach(this::drop);
    }

    @SuppressWarnings("ReferenceEquality") // the test only spares a loop the collector's write barrier
    void onRun(Plan plan) {
        if (lastRun != plan) {
            lastRun = plan;
        }
    }

    /** The plan of the latest call that ran to its end. */
    public Optional<Plan> lastRun() {
        return Optional.ofNullable(lastRun);
    }
}
