package io.tutti.micrometer;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tag;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.tutti.Mpi;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.api.Arguments;
import io.tutti.internal.transport.Daemons;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * Binds all performance variables of a rank to Micrometer registries.
 *
 * <pre>{@code
 * try (TuttiMetrics metrics = new TuttiMetrics(mpi)) {
 *     metrics.bindTo(registry);
 *     serve();
 * }
 * }</pre>
 *
 * The variable {@code bytes-sent} becomes the meter {@code tutti.bytes.sent}, with the tags {@code rank} and {@code
 * peer}. Values are read when the registry asks for them. A daemon thread adds and removes meters as peers,
 * communicators, windows and streams come and go.
 */
public final class TuttiMetrics implements MeterBinder, AutoCloseable {
    private static final Duration DEFAULT_INTERVAL = Duration.ofSeconds(10);

    private final Mpi mpi;
    private final Tags tags;
    private final long intervalNs;
    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(Daemons.named("tutti-metrics"));

    // Guarded by this.
    private final List<VariableMeters> bound = new ArrayList<>();
    private boolean isClosed;

    /** Makes a binder that looks for new objects every 10 s. */
    public TuttiMetrics(Mpi mpi) {
        this(mpi, Tags.empty(), DEFAULT_INTERVAL);
    }

    /**
     * Makes a binder with more choices.
     *
     * @param tags go on every meter, and so can tell apart the jobs that share a registry
     * @param interval how often to look for objects that have come or gone
     */
    public TuttiMetrics(Mpi mpi, Iterable<Tag> tags, Duration interval) {
        this.mpi = Arguments.present(mpi, "rank");
        this.tags = Tags.of("rank", String.valueOf(mpi.world().rank())).and(Arguments.present(tags, "list of tags"));
        intervalNs = TimeUnit.NANOSECONDS.convert(Arguments.present(interval, "interval"));
        if (intervalNs <= 0) {
            throw new MpiException(ErrorClass.ARG, "the interval is " + interval + ", but it must be positive");
        }
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // it runs until the timer is shut down
    public synchronized void bindTo(MeterRegistry registry) {
        Arguments.present(registry, "registry");
        if (isClosed) {
            throw new MpiException(ErrorClass.OTHER, "these metrics are closed");
        }
        if (bound.isEmpty()) {
            timer.scheduleWithFixedDelay(this::refreshOrWarn, intervalNs, intervalNs, TimeUnit.NANOSECONDS);
        }
        mpi.tools()
                .performanceVariables()
                .forEach(variable -> bound.add(new VariableMeters(mpi.tools(), variable, registry, tags)));
        refresh();
    }

    private synchronized void refresh() {
        if (mpi.isClosed()) {
            close();
        }
        bound.forEach(VariableMeters::refresh);
    }

    /** An exception would stop the timer without a word. */
    private void refreshOrWarn() {
        try {
            refresh();
        } catch (RuntimeException e) {
            System.getLogger("io.tutti").log(System.Logger.Level.WARNING, "cannot update the meters", e);
        }
    }

    /** Removes the meters and ends the thread. After the rank has closed, that happens within one interval anyway. */
    @Override
    public synchronized void close() {
        isClosed = true;
        timer.shutdown();
        bound.forEach(VariableMeters::removeAll);
        bound.clear();
    }
}
