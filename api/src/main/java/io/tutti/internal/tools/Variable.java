package io.tutti.internal.tools;

import io.tutti.PerformanceVariable.Binding;
import io.tutti.PerformanceVariable.Kind;
import io.tutti.internal.runtime.settings.Category;
import io.tutti.internal.runtime.settings.Verbosity;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * The definition of a performance variable.
 *
 * @param states the names of a state's values; empty for other kinds
 * @param probe reads the elements from the binding's subject, under the progress lock. Most variables have just the
 *     {@link #WHOLE}. A watermark's probe gives the extreme since it was last called
 */
public record Variable(
        String name,
        Kind kind,
        Binding binding,
        Category category,
        Verbosity verbosity,
        String description,
        List<String> states,
        Function<Object, Map<String, Long>> probe) {

    /** The name of the only element. */
    public static final String WHOLE = "";

    /** What a probe gives for a hundred percent. A power of two, so that simple fractions stay exact. */
    public static final long ONE = 1L << 32;

    /** Whether it adds up what happens, so that a reading is a difference. */
    public boolean isSum() {
        return kind == Kind.COUNTER || kind == Kind.AGGREGATE || kind == Kind.TIMER;
    }

    public boolean isWatermark() {
        return kind == Kind.HIGH_WATERMARK || kind == Kind.LOW_WATERMARK;
    }

    /** Whether it tells how things stand, and so has nothing to start, stop or reset. */
    public boolean isContinuous() {
        return !isSum() && !isWatermark();
    }

    /** The higher of two values of a high watermark, or the lower for a low one. */
    long extreme(long one, long other) {
        return kind == Kind.HIGH_WATERMARK ? Math.max(one, other) : Math.min(one, other);
    }
}
