package io.tutti.pool;

import io.tutti.Request;
import io.tutti.Status;
import io.tutti.ValueRequest;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.pool.Protocol.Stop;
import io.tutti.pool.Protocol.Stopped;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The thread of rank 0 that hands the workers' replies to the dispatcher, until each has stopped or is lost. */
final class ReplyReceiver implements Runnable {
    /** A wait with a time-out is never taken for a deadlock, as that of an idle pool must not be. */
    private static final Duration PATIENCE = Duration.ofMillis(250);

    private final Dispatcher dispatcher;
    private final ProgressLine progress;
    private final List<WorkerHandle> workers;

    /** One for each worker, since a receive from any source does not tell whose reply has failed. */
    private final List<ValueRequest<@Nullable Object>> receives = new ArrayList<>();

    ReplyReceiver(List<WorkerHandle> workers, Dispatcher dispatcher, ProgressLine progress) {
        this.workers = new ArrayList<>(workers);
        this.dispatcher = dispatcher;
        this.progress = progress;
    }

    static void warnOfLoss(int rank, String cause) {
        System.getLogger("io.tutti")
                .log(System.Logger.Level.WARNING, "the task pool goes on without rank " + rank + ": " + cause);
    }

    @Override
    public void run() {
        try {
            workers.forEach(worker -> receives.add(worker.startReceive()));
            while (!workers.isEmpty()) {
                int[] indices = awaitReplies();
                // Backward, since a worker that is gone leaves the lists.
                for (int i = indices.length - 1; i >= 0; i--) {
                    read(indices[i]);
                }
                progress.printIfDue(workers.size());
            }
        } catch (RuntimeException | Error e) {
            // Nobody would hear their replies, so the tasks must fail.
            receives.forEach(Request::cancel);
            for (WorkerHandle worker : workers) {
                worker.tell(new Stop(null));
                dispatcher.onGone(worker, "rank 0 cannot receive: " + e);
            }
        }
    }

    /** Returns the workers that may have news. The wait does not say whose receive has failed, or who has closed. */
    private int[] awaitReplies() {
        int[] ended;
        try {
            ended = Request.awaitSome(PATIENCE, receives.toArray(new Request[0]));
        } catch (MpiException e) {
            ended = new int[0];
        }
        return ended.length > 0 ? ended : IntStream.range(0, workers.size()).toArray();
    }

    private void read(int index) {
        WorkerHandle worker = workers.get(index);
        try {
            Optional<Status> status = receives.get(index).await(Duration.ZERO);
            if (status.isEmpty()) {
                return;
            }
            Object reply = receives.get(index).get();
            if (reply instanceof Stopped stopped) {
                remove(index, "rank " + worker.rank + " has left the pool: " + stopped.reason());
                return;
            }
            dispatcher.onReply(worker, reply, status.get().bytes());
        } catch (MpiException e) {
            if (e.errorClass().equals(ErrorClass.PROC_FAILED)) {
                remove(index, String.valueOf(e.getMessage()));
                return;
            } else if (!Protocol.isAboutTheObject(e)) {
                throw e;
            }
            dispatcher.onUnreadableReply(worker, e);
        }
        receives.set(index, worker.startReceive());
    }

    private void remove(int index, String cause) {
        WorkerHandle worker = workers.remove(index);
        receives.remove(index);
        if (dispatcher.onGone(worker, cause)) {
            warnOfLoss(worker.rank, cause);
        }
    }
}
