package io.tutti.internal.stream;

import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Collects what a publisher gives to a sending end.
 *
 * <p>It requests in a loop of its own. A publisher may emit inside {@code request} and then block there until it has
 * the next element, and the one it has emitted must not wait for that.
 *
 * @param <T> the type of the elements
 */
abstract class Upstream<T> implements Flow.Subscriber<T> {
    private final StreamTermination termination;
    private final DrainLoop requests;
    private final Queue<T> elements = new ConcurrentLinkedQueue<>();
    private final AtomicReference<Flow.@Nullable Subscription> subscription = new AtomicReference<>();

    // Totals since the start.
    private volatile long allowed;
    private volatile long requested;
    private volatile long quietUntil;
    private long received;

    private volatile @Nullable Throwable error;
    private volatile boolean hasEnded;

    Upstream(StreamTermination termination) {
        this.termination = termination;
        requests = termination.newLoop("request", this::request);
    }

    /** Called on the publisher's thread, after an element or the end. */
    abstract void onNews();

    @Override
    public final void onSubscribe(Flow.Subscription offered) {
        if (subscription.compareAndSet(null, Objects.requireNonNull(offered, "subscription"))) {
            requests.signal();
        } else {
            offered.cancel();
        }
    }

    @Override
    public final void onNext(T element) {
        Objects.requireNonNull(element, "element");
        if (termination.isStopped()) {
            return;
        }
        if (++received > requested) {
            termination.stop(termination.usersFailure(new IllegalStateException(
                    "the publisher gave more than the " + requested + " elements requested")));
        } else {
            elements.add(element);
            if (received >= quietUntil) {
                onNews();
            }
        }
    }

    @Override
    public final void onError(Throwable failure) {
        error = Objects.requireNonNull(failure, "error");
        onComplete();
    }

    @Override
    public final void onComplete() {
        hasEnded = true;
        requests.signal();
        onNews();
    }

    final @Nullable T poll() {
        return elements.poll();
    }

    /** Whether the publisher has completed or failed. All its elements can be polled by then. */
    final boolean hasEnded() {
        return hasEnded;
    }

    final @Nullable Throwable error() {
        return error;
    }

    /** Lets the publisher give {@code total} elements since the start, if that is at least {@code least} more. */
    final void allow(long total, int least) {
        if (total - allowed >= least) {
            allowed = total;
            requests.signal();
        }
    }

    /** Spares the call of {@link #onNews} until there are {@code total} elements since the start, or all allowed. */
    final void quietUntil(long total) {
        quietUntil = Math.min(total, allowed);
    }

    private DrainLoop.Wait request() {
        Flow.Subscription publisher = subscription.get();
        if (publisher == null || hasEnded) {
            return hasEnded ? DrainLoop.Wait.NONE : DrainLoop.Wait.PROGRAM;
        }
        if (termination.isStopped()) {
            publisher.cancel();
            return DrainLoop.Wait.NONE;
        }
        long total = allowed;
        long more = total - requested;
        if (more > 0) {
            requested = total;
            try {
                publisher.request(more);
            } catch (Throwable thrown) {
                termination.stop(termination.usersFailure(thrown));
            }
        }
        return DrainLoop.Wait.PROGRAM;
    }
}
