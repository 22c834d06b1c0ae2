package io.tutti.pekko;

import io.tutti.Communicator;
import io.tutti.buffer.Buffer;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.transport.Daemons;
import io.tutti.op.IntOp;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;

/**
 * The collectives of one running stage, in order and on a thread of their own, so that no dispatcher is blocked. Before
 * each, the ranks tell each other whether they have an element for it: one whose stream is over would never come.
 */
final class Rounds {
    private static final int NOBODY = Integer.MAX_VALUE;

    private final Communicator ranks;
    private final ExecutorService thread;
    private long count;
    private boolean hasFailed;

    Rounds(Communicator communicator) {
        ranks = communicator.duplicate();
        thread = Executors.newSingleThreadExecutor(Daemons.named("tutti-stream-allreduce-" + ranks.rank()));
    }

    void next(Consumer<Communicator> round, Consumer<Throwable> onFailure) {
        submit(
                () -> {
                    agree(true);
                    try {
                        round.accept(ranks);
                    } catch (RuntimeException | Error e) {
                        release(e);
                        throw e;
                    }
                    count++;
                },
                onFailure);
    }

    /** Says that this rank has no more elements. Only the first call counts. */
    void end(Runnable onEnd, Consumer<Throwable> onFailure) {
        if (!thread.isShutdown()) {
            submit(
                    () -> {
                        agree(false);
                        onEnd.run();
                    },
                    onFailure);
            thread.execute(ranks::close);
            thread.shutdown();
        }
    }

    private void submit(Runnable task, Consumer<Throwable> onFailure) {
        thread.execute(() -> {
            try {
                if (!hasFailed) {
                    task.run();
                }
            } catch (Throwable thrown) {
                hasFailed = true;
                onFailure.accept(thrown);
            }
        });
    }

    private void agree(boolean hasElement) {
        int[] own = {hasElement ? ranks.rank() : NOBODY, hasElement ? NOBODY : ranks.rank()};
        int[] lowest = new int[own.length];
        ranks.allreduce(Buffer.of(own), Buffer.of(lowest), IntOp.MIN);
        if (lowest[0] != NOBODY && lowest[1] != NOBODY) {
            throw new MpiException(
                    ErrorClass.NOT_SAME,
                    "allreduce on rank %d: the stream of rank %d stopped after %d elements, but that of rank %d goes on"
                            .formatted(ranks.rank(), lowest[1], count, lowest[0]));
        }
    }

    /** A round that threw before it reached its collective has left the other ranks waiting in theirs. */
    private void release(Throwable cause) {
        try {
            ranks.recovery().revoke();
        } catch (MpiException rankIsClosed) {
            cause.addSuppressed(rankIsClosed);
        }
    }
}
