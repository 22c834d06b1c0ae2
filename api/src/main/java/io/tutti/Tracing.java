package io.tutti;

import io.tutti.internal.api.Arguments;
import io.tutti.internal.api.trace.Trace;
import io.tutti.internal.tracing.format.Otf2;
import io.tutti.internal.tracing.format.Otf2.Role;
import io.tutti.internal.tracing.record.Definition;
import io.tutti.internal.tracing.record.Recorder;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * What a program adds to its rank's trace. Without the setting {@code trace} these calls do nothing, so they can stay
 * in the code. Any thread may make them.
 *
 * <pre>{@code
 * Tracing.Metric residual = mpi.tracing().metric("residual", "K");
 * try (Tracing.Region step = mpi.tracing().enter("step")) {
 *     residual.record(relax(grid));
 * }
 * }</pre>
 */
public final class Tracing {
    /** Names that are made from data would otherwise fill the memory. */
    private static final int MAX_NAMES = 10_000;

    private static final String OTHERS = "(others)";

    private final @Nullable Recorder recorder;
    private final Region unrecordedRegion = new Region(null, 0);
    private final Map<String, Region> regions = new ConcurrentHashMap<>();
    private final Map<List<String>, Metric> metrics = new ConcurrentHashMap<>();

    Tracing(@Nullable Trace trace) {
        recorder = trace == null ? null : trace.recorder();
    }

    /** A named part of the program, which a thread is in. */
    public static final class Region implements AutoCloseable {
        private final @Nullable Recorder recorder;
        private final int id;

        private Region(@Nullable Recorder recorder, int id) {
            this.recorder = recorder;
            this.id = id;
        }

        /** Leaves the region, and any that are still open within it. It does nothing on a thread that is not in it. */
        @Override
        public void close() {
            if (recorder != null) {
                recorder.location().leave(id);
            }
        }
    }

    /** A quantity whose values the trace shows over time. */
    public static final class Metric {
        private final @Nullable Recorder recorder;
        private final Definition.Metric whole;
        private final Definition.Metric real;

        private Metric(@Nullable Recorder recorder, String name, String unit) {
            this.recorder = recorder;
            whole = new Definition.Metric(name, unit, Otf2.TYPE_SIGNED);
            real = new Definition.Metric(name, unit, Otf2.TYPE_DOUBLE);
        }

        /** Records the value that it has now. */
        public void record(long value) {
            record(whole, value);
        }

        /** Records the value that it has now. Tools show these apart from its {@code long} values. */
        public void record(double value) {
            record(real, Double.doubleToRawLongBits(value));
        }

        private void record(Definition.Metric metric, long bits) {
            if (recorder != null) {
                recorder.location().sample(recorder.intern(metric), metric.type(), bits);
            }
        }
    }

    /** Enters a region, until this thread closes it. A rank keeps 10,000 names apart, and later ones are "(others)". */
    public Region enter(String name) {
        Arguments.present(name, "name");
        if (recorder == null) {
            return unrecordedRegion;
        }
        Region region = regions.get(name);
        if (region == null) {
            region = define(recorder, regions.size() < MAX_NAMES ? name : OTHERS);
        }
        recorder.location().enter(region.id);
        return region;
    }

    private Region define(Recorder to, String name) {
        return regions.computeIfAbsent(
                name, first -> new Region(to, to.define(new Definition.Routine(name, Role.CODE))));
    }

    /**
     * Returns a metric, which is the same one on all ranks that name it. Names are limited like those of regions.
     *
     * @param unit such as {@code "bytes"}, or empty
     */
    public Metric metric(String name, String unit) {
        List<String> key = List.of(Arguments.present(name, "name"), Arguments.present(unit, "unit"));
        return metrics.computeIfAbsent(
                metrics.size() < MAX_NAMES || metrics.containsKey(key) ? key : List.of(OTHERS, ""),
                first -> new Metric(recorder, first.get(0), first.get(1)));
    }

    /** Stops recording on all threads of this rank. Calls and regions under way are recorded to their ends. */
    public void pause() {
        if (recorder != null) {
            recorder.setOn(false);
        }
    }

    /** Records again. */
    public void resume() {
        if (recorder != null) {
            recorder.setOn(true);
        }
    }

    /** Returns whether there is a trace, and it is not paused. */
    public boolean isRecording() {
        return recorder != null && recorder.isOn();
    }
}
