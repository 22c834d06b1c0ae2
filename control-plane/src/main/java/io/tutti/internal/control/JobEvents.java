package io.tutti.internal.control;

import io.tutti.internal.control.protocol.Departure;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** What has become of a job, kept for listeners that come late. The job's failure is the last of it. */
final class JobEvents {
    private final List<JobListener> listeners = new ArrayList<>();
    private final List<Consumer<JobListener>> events = new ArrayList<>();
    private final Map<Integer, Departure> departures = new HashMap<>();
    private boolean hasEnded;

    synchronized void listen(JobListener listener) {
        listeners.add(listener);
        events.forEach(event -> event.accept(listener));
    }

    synchronized void onDeparture(Departure departure) {
        departures.put(departure.rank(), departure);
        if (departure.isFailure()) {
            publish(listener -> listener.onFailed(departure.rank(), departure.detail()));
        } else if (departure.isDisconnection()) {
            publish(listener -> listener.onDisconnected(departure.rank()));
        } else {
            publish(listener -> listener.onLeft(departure.rank()));
        }
    }

    synchronized void onJobFailed(String cause) {
        publish(listener -> listener.onJobFailed(cause));
        close();
    }

    /** Why a rank cannot say what it is doing, if it has gone. */
    synchronized Optional<String> standingOf(int rank) {
        return Optional.ofNullable(departures.get(rank))
                .map(departure -> departure.isFailure() ? "has failed: " + departure.detail() : "has closed Mpi");
    }

    /** Tells the listeners nothing more. */
    synchronized void close() {
        hasEnded = true;
    }

    private void publish(Consumer<JobListener> event) {
        if (!hasEnded) {
            events.add(event);
            listeners.forEach(event);
        }
    }
}
