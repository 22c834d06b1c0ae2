package io.tutti.internal.tools;

import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** One handle's own view of a variable: what it has counted while it was started. It needs the progress lock. */
public final class Reading {
    private final Gauge gauge;
    private final Variable variable;

    /** The value when it last started or stopped; for a started watermark, when the gauge last settled. */
    private final Map<String, Long> held = new HashMap<>();

    /** A sum's raw value when it last started. */
    private Map<String, Long> base = Map.of();

    private boolean isStarted;

    Reading(Gauge gauge) {
        this.gauge = gauge;
        variable = gauge.variable;
        reset();
    }

    public void start() {
        if (!isStarted) {
            isStarted = true;
            if (variable.isWatermark()) {
                gauge.follow(this);
            } else {
                base = gauge.read();
            }
        }
    }

    public void stop() {
        held.putAll(read());
        isStarted = false;
        gauge.forget(this);
    }

    /** Back to 0, or for a watermark to the level of now. */
    public void reset() {
        Map<String, Long> level = variable.isWatermark() ? gauge.level() : Map.of();
        base = variable.isSum() ? gauge.read() : Map.of();
        held.clear();
        held.putAll(level);
    }

    public void write(long value) {
        reset();
        held.put(Variable.WHOLE, value);
    }

    /** The elements, in the order of their names. */
    public Map<String, Long> read() {
        // For a watermark, this is also what brings the held value up to date.
        Map<String, Long> now = gauge.read();
        Map<String, Long> value = new TreeMap<>(variable.isContinuous() ? now : held);
        if (variable.isSum()) {
            now.forEach((element, count) -> {
                long added = isStarted ? count - base.getOrDefault(element, 0L) : 0;
                if (added != 0 || element.equals(Variable.WHOLE)) {
                    value.merge(element, added, Long::sum);
                }
            });
        }
        return value;
    }

    void onExtreme(long extreme) {
        held.merge(Variable.WHOLE, extreme, variable::extreme);
    }
}
