package io.tutti.internal.runtime.bootstrap;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** What one rank has heard of its job, kept for listeners that come late. The job's failure is the last of it. */
public final class News implements JobListener {
    private final List<JobListener> listeners = new ArrayList<>();
    private final List<Consumer<JobListener>> events = new ArrayList<>();
    private boolean hasEnded;

    public synchronized void listen(JobListener listener) {
        listeners.add(listener);
        events.forEach(event -> event.accept(listener));
    }

    @Override
    public void onLeft(int rank) {
        publish(listener -> listener.onLeft(rank));
    }

    @Override
    public void onFailed(int rank, String cause) {
        publish(listener -> listener.onFailed(rank, cause));
    }

    @Override
    public synchronized void onJobFailed(String cause) {
        publish(listener -> listener.onJobFailed(cause));
        hasEnded = true;
    }

    private synchronized void publish(Consumer<JobListener> event) {
        if (!hasEnded) {
            events.add(event);
            listeners.forEach(event);
        }
    }
}
