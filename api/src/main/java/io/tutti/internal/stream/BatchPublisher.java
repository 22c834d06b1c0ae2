package io.tutti.internal.stream;

import java.util.List;
import java.util.concurrent.Flow;

/**
 * What every receiving end is. A subscriber that passes elements to another thread saves much by passing whole batches.
 *
 * @param <T> the type of the elements
 */
public interface BatchPublisher<T> extends Flow.Publisher<T> {

    /** Subscribes in place of {@link #subscribe}, with demand counted in batches. */
    void subscribeToBatches(Flow.Subscriber<List<T>> subscriber);
}
