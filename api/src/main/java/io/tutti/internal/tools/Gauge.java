package io.tutti.internal.tools;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * One variable of one object. It needs the progress lock.
 *
 * <p>The runtime keeps a single extreme for a watermark, however many readings there are. Whoever takes it hands it to
 * all readings that are started, so there must be one gauge for each watermark and object.
 */
final class Gauge {
    final Variable variable;
    private final Object subject;
    private final List<Reading> followers = new ArrayList<>(0);
    private long extremeEver;

    Gauge(Variable variable, Object subject) {
        this.variable = variable;
        this.subject = subject;
        extremeEver = variable.isWatermark() ? take() : 0;
    }

    /** The value over the object's whole life. */
    Map<String, Long> read() {
        if (!variable.isWatermark()) {
            return variable.probe().apply(subject);
        }
        long extreme = take();
        followers.forEach(reading -> reading.onExtreme(extreme));
        extremeEver = variable.extreme(extremeEver, extreme);
        return Map.of(Variable.WHOLE, extremeEver);
    }

    /** What a watermark measures, as it is now: the extreme of no time at all. */
    Map<String, Long> level() {
        read();
        return variable.probe().apply(subject);
    }

    void follow(Reading reading) {
        read();
        followers.add(reading);
    }

    void forget(Reading reading) {
        followers.remove(reading);
    }

    private long take() {
        return Objects.requireNonNull(variable.probe().apply(subject).get(Variable.WHOLE));
    }
}
