package io.tutti.internal.tools;

import io.tutti.PerformanceVariable.Binding;
import io.tutti.error.MpiException;
import io.tutti.internal.api.CollectiveCalls;
import io.tutti.internal.api.CommunicatorState;
import io.tutti.internal.rma.OpenWindow;
import io.tutti.internal.runtime.Rank;
import io.tutti.internal.runtime.messaging.LinkMeter;
import io.tutti.internal.runtime.messaging.Meters;
import io.tutti.internal.stream.StreamMeters;
import java.lang.ref.WeakReference;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.Supplier;

/**
 * Reads one rank's performance variables, from any thread. A variable is read from a <i>subject</i>: this monitor, a
 * link's meter, a communicator's plans or an open window.
 */
public final class Monitor implements AutoCloseable {
    private final Rank rank;
    private final JmxRegistration jmx;
    private final StreamMeters streams = new StreamMeters();

    /** The user's handle for each context and window, which knows its name. Neither is kept alive from here. */
    private final Map<Object, WeakReference<Object>> handles = new WeakHashMap<>();

    /** By the variable's name and the subject. Guarded by the progress lock. */
    private final Map<List<Object>, Gauge> watermarks = new HashMap<>();

    public Monitor(Rank rank) {
        this.rank = rank;
        jmx = new JmxRegistration(rank, this);
        jmx.start();
    }

    public Rank rank() {
        return rank;
    }

    public StreamMeters streams() {
        return streams;
    }

    /** Lets JMX find a communicator by its {@link CommunicatorState}, or a window by its {@link OpenWindow}. */
    public synchronized void register(Object inner, Object handle) {
        handles.put(inner, new WeakReference<>(handle));
    }

    /** Spares the table from growing with what is closed, until the collector comes. */
    public synchronized void unregister(Object inner) {
        handles.remove(inner);
    }

    public <T> T locked(Supplier<T> body) {
        return rank.progress().inspect(body);
    }

    public void run(Runnable body) {
        locked(() -> {
            body.run();
            return body;
        });
    }

    /** Needs the lock. */
    public Reading open(Variable variable, Object subject) {
        return new Reading(gauge(variable, subject));
    }

    public Object subjectOf(int peer) {
        return locked(() -> Meters.link(rank.messaging(), peer));
    }

    /** It throws if the communicator is closed. */
    public static Object subjectOf(CommunicatorState context) {
        return new CollectiveCalls(context).plans();
    }

    /** The sum of a variable over its objects and elements, since each object began. */
    public long total(Variable variable) {
        return survey(variable).values().stream()
                .flatMap(elements -> elements.values().stream())
                .mapToLong(Long::longValue)
                .sum();
    }

    /** The elements of a variable for each open object, by the object's name, since the object began. */
    public Map<String, Map<String, Long>> survey(Variable variable) {
        Map<String, Object> subjects = subjects(variable.binding());
        Map<String, Map<String, Long>> values = new LinkedHashMap<>();
        return locked(() -> {
            watermarks.keySet().removeIf(key -> isForgottenLink(key.get(1)));
            subjects.forEach(
                    (name, subject) -> values.put(name, gauge(variable, subject).read()));
            return values;
        });
    }

    private boolean isForgottenLink(Object subject) {
        return subject instanceof LinkMeter link && !link.equals(Meters.link(rank.messaging(), link.peer()));
    }

    private Gauge gauge(Variable variable, Object subject) {
        return variable.isWatermark()
                ? watermarks.computeIfAbsent(List.of(variable.name(), subject), key -> new Gauge(variable, subject))
                : new Gauge(variable, subject);
    }

    private Map<String, Object> subjects(Binding binding) {
        Map<String, Object> subjects = new LinkedHashMap<>();
        switch (binding) {
            case RANK -> subjects.put(String.valueOf(rank.number()), this);
            case LINK ->
                locked(() -> Meters.links(rank.messaging()))
                        .forEach(link -> subjects.put(String.valueOf(link.peer()), link));
            case COMMUNICATOR, WINDOW ->
                registered().forEach((inner, handle) -> {
                    try {
                        if (binding == Binding.COMMUNICATOR && inner instanceof CommunicatorState context) {
                            putApart(subjects, handle.toString(), subjectOf(context));
                        } else if (binding == Binding.WINDOW && inner instanceof OpenWindow window) {
                            window.checkOpen();
                            putApart(subjects, handle.toString(), window);
                        }
                    } catch (MpiException closed) {
                        // Only open objects are listed.
                    }
                });
        }
        return subjects;
    }

    private synchronized Map<Object, Object> registered() {
        Map<Object, Object> alive = new HashMap<>();
        handles.forEach((inner, reference) -> alive.computeIfAbsent(inner, key -> reference.get()));
        return alive;
    }

    /** Names need not be unique. */
    private static void putApart(Map<String, Object> subjects, String name, Object subject) {
        int copy = 1;
        while (subjects.putIfAbsent(copy == 1 ? name : name + " (" + copy + ")", subject) != null) {
            copy++;
        }
    }

    @Override
    public void close() {
        jmx.close();
    }
}
