package io.tutti;

import io.tutti.error.MpiException;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;

/**
 * The sending end of a {@linkplain Streams channel}: a subscriber that passes what it gets to another rank. Programs
 * do not implement this interface.
 * @param <T> the type of the elements
 */
public interface StreamSender<T> extends Flow.Subscriber<T> {

    /**
     * Returns a stage that completes once the other rank's subscriber has got every element. Wait for it before you
     * close {@link Mpi}. It fails with the publisher's own error, with a {@link CancellationException} if that
     * subscriber cancels, and else with an {@link MpiException}.
     */
    CompletionStage<Void> done();
}
