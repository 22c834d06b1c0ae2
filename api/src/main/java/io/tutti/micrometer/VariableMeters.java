package io.tutti.micrometer;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.tutti.PerformanceVariable;
import io.tutti.Tools;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** The meters of one performance variable in one registry: one for each of its objects and elements. */
final class VariableMeters {
    /** A registry asks for each meter in turn, and one look at the rank serves them all. */
    private static final long MAX_AGE_NS = TimeUnit.MILLISECONDS.toNanos(100);

    private static final double NANOS_PER_SECOND = 1e9;

    private final Tools tools;
    private final PerformanceVariable variable;
    private final MeterRegistry registry;
    private final Tags commonTags;

    /** Guarded by the binder. The registry is not called under this object's lock: it calls back under its own. */
    private final Map<Tags, Meter> meters = new HashMap<>();

    // Guarded by this.
    private Map<Tags, Double> values = Map.of();
    private final Map<Tags, Double> totals = new HashMap<>();
    private long measuredNs;

    VariableMeters(Tools tools, PerformanceVariable variable, MeterRegistry registry, Tags commonTags) {
        this.tools = tools;
        this.variable = variable;
        this.registry = registry;
        this.commonTags = commonTags;
    }

    void refresh() {
        retain(measure()).forEach(tags -> meters.computeIfAbsent(tags, this::register));
    }

    void removeAll() {
        retain(Set.of());
    }

    private Set<Tags> retain(Set<Tags> present) {
        for (Tags tags : Set.copyOf(meters.keySet())) {
            if (!present.contains(tags)) {
                registry.remove(meters.remove(tags));
            }
        }
        synchronized (this) {
            totals.keySet().retainAll(present);
        }
        return present;
    }

    private Meter register(Tags tags) {
        String name = "tutti." + variable.name().replace('-', '.');
        if (variable.kind() == PerformanceVariable.Kind.TIMER) {
            return FunctionCounter.builder(name, this, own -> own.read(tags) / NANOS_PER_SECOND)
                    .tags(tags)
                    .description(variable.description().replace("Nanoseconds", "Seconds"))
                    .baseUnit("seconds")
                    .register(registry);
        } else if (isSum()) {
            return FunctionCounter.builder(name, this, own -> own.read(tags))
                    .tags(tags)
                    .description(variable.description())
                    .register(registry);
        }
        return Gauge.builder(name, this, own -> own.read(tags))
                .tags(tags)
                .description(variable.description())
                .register(registry);
    }

    private boolean isSum() {
        return switch (variable.kind()) {
            case COUNTER, AGGREGATE, TIMER -> true;
            default -> false;
        };
    }

    private synchronized double read(Tags tags) {
        if (System.nanoTime() - measuredNs > MAX_AGE_NS) {
            measure();
        }
        return isSum() ? totals.getOrDefault(tags, 0.0) : values.getOrDefault(tags, Double.NaN);
    }

    private synchronized Set<Tags> measure() {
        Map<Tags, Double> now = new HashMap<>();
        tools.measure(variable.name()).forEach(each -> now.put(tagsOf(each), each.value()));
        if (isSum()) {
            now.forEach((tags, value) -> {
                // A counter must not fall when a new communicator takes the name of an old one.
                double last = values.getOrDefault(tags, 0.0);
                totals.merge(tags, value >= last ? value - last : value, Double::sum);
            });
        }
        values = now;
        measuredNs = System.nanoTime();
        return now.keySet();
    }

    private Tags tagsOf(Tools.Measurement measurement) {
        Tags tags = measurement.element().isEmpty() ? commonTags : commonTags.and("element", measurement.element());
        return switch (variable.binding()) {
            case RANK -> tags;
            case LINK -> tags.and("peer", measurement.object());
            case COMMUNICATOR -> tags.and("communicator", measurement.object());
            case WINDOW -> tags.and("window", measurement.object());
        };
    }
}
