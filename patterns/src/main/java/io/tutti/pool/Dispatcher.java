package io.tutti.pool;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.pool.Protocol.IfStarted;
import io.tutti.pool.Protocol.Refused;
import io.tutti.pool.Protocol.Results;
import io.tutti.pool.Protocol.Stop;
import io.tutti.pool.Protocol.Thrown;
import io.tutti.pool.Protocol.Withdrawn;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/** Decides on rank 0 which worker gets which batch. Whichever thread changes its state also sends what follows. */
final class Dispatcher {
    /** Completes futures, whose dependents may block. It is shut down when the last task has ended. */
    final ExecutorService completions =
            Executors.newCachedThreadPool(body -> Threads.daemon("tutti-pool-completion", body));

    private final List<WorkerHandle> workers;
    private final int maxAttempts;
    private final ProgressLine progress;
    private final Deque<Batch> queue = new ArrayDeque<>();
    private final Set<Submission> unfinished = new LinkedHashSet<>();
    private String lastLoss = "";
    private boolean isShutdown;
    private boolean isStopping;

    Dispatcher(List<WorkerHandle> workers, int maxAttempts, ProgressLine progress) {
        this.workers = new ArrayList<>(workers);
        this.maxAttempts = maxAttempts;
        this.progress = progress;
    }

    synchronized int workers() {
        return workers.size();
    }

    synchronized void add(Submission submission, List<@Nullable Object> values) {
        if (isShutdown) {
            throw new RejectedExecutionException("the pool is shut down");
        } else if (submission.isCancelled) {
            return;
        }
        long announced = submission.added == 0 ? 0 : submission.expected;
        queue.add(new Batch(submission, submission.added, values, 0));
        submission.added += values.size();
        submission.expected = Math.max(submission.expected, submission.added);
        progress.expect(submission.expected - announced);
        unfinished.add(submission);
        dispatch();
    }

    synchronized void cancel(Submission submission, boolean mayInterrupt) {
        if (!submission.isCancelled && submission.added > 0) {
            progress.expect(submission.ended - submission.expected);
        }
        submission.isCancelled = true;
        if (unfinished.remove(submission)) {
            IfStarted ifStarted = mayInterrupt ? IfStarted.INTERRUPT : IfStarted.SKIP_THE_REST;
            workers.forEach(worker -> worker.withdraw(submission, ifStarted));
            dispatch();
        }
    }

    synchronized boolean isShutdown() {
        return isShutdown;
    }

    /** Refuses further tasks, and returns the submissions that have not ended, newest first. */
    synchronized List<Submission> shutdown() {
        isShutdown = true;
        terminateIfDone();
        List<Submission> rest = new ArrayList<>(unfinished);
        Collections.reverse(rest);
        return rest;
    }

    /** Refuses further tasks, and takes out those that no worker has. The caller must cancel them. */
    synchronized List<Batch> drain() {
        isShutdown = true;
        List<Batch> waiting =
                queue.stream().filter(batch -> !batch.submission().isCancelled).toList();
        queue.clear();
        return waiting;
    }

    synchronized void stopWorkers(@Nullable String reason) {
        isStopping = true;
        workers.forEach(worker -> worker.tell(new Stop(reason)));
    }

    synchronized void onReply(WorkerHandle worker, @Nullable Object reply, long bytes) {
        if (reply instanceof Results answer) {
            Batch batch = worker.removeOldest();
            int done = answer.results().size();
            end(batch.slice(0, done), answer.results(), answer.costNs() + Protocol.NS_PER_BYTE * bytes);
            requeue(batch.slice(done, batch.size()), Math.max(1, done));
        } else if (reply instanceof Refused refused) {
            onUnsendable(worker.removeOldest(), refused.cause());
        } else if (reply instanceof Withdrawn withdrawn) {
            queue.addFirst(worker.remove(withdrawn.number()));
        }
        dispatch();
    }

    synchronized void onUnreadableReply(WorkerHandle worker, MpiException cause) {
        fail(worker.removeOldest(), cause);
        dispatch();
    }

    /** Returns whether the worker was still needed. */
    synchronized boolean onGone(WorkerHandle worker, String cause) {
        workers.remove(worker);
        lastLoss = cause;
        // Its last reply may have died with it, so any of its tasks could be the one.
        for (Batch batch : worker.newestFirst()) {
            Batch suspect = batch.afterALoss();
            if (suspect.lostWorkers() < maxAttempts) {
                requeue(suspect, 1);
            } else {
                failForLosses(suspect, "the task has lost its worker in each of its attempts (" + maxAttempts + ")");
            }
        }
        dispatch();
        return !isStopping;
    }

    private void dispatch() {
        while (!queue.isEmpty()) {
            Batch batch = queue.remove();
            if (!batch.submission().isCancelled && !place(batch)) {
                queue.addFirst(batch);
                break;
            }
        }
        if (queue.isEmpty()) {
            recallForIdleWorkers();
        }
        terminateIfDone();
    }

    /** Returns false if the batch has to wait for a worker. */
    private boolean place(Batch batch) {
        WorkerHandle best = null;
        for (WorkerHandle worker : workers) {
            if (worker.accepts(batch) && (best == null || worker.load() < best.load())) {
                best = worker;
            }
        }
        if (best != null) {
            try {
                best.assign(batch);
            } catch (MpiException e) {
                onUnsendable(batch, e);
            }
        } else if (workers.isEmpty()) {
            failForLosses(batch, "the pool has no worker left");
        } else if (batch.isSuspect() && workers.size() == 1 && workers.get(0).rank == Protocol.ROOT) {
            failForLosses(batch, "the task has lost its worker, and only rank 0 is left, which repeats none");
        } else {
            return false;
        }
        return true;
    }

    /** No task should wait behind a long one while a worker has nothing to do. */
    private void recallForIdleWorkers() {
        int wanted = 0;
        for (WorkerHandle worker : workers) {
            if (worker.load() == 0) {
                wanted++;
            } else if (worker.isRecalling()) {
                wanted--;
            }
        }
        for (int i = 0; wanted > 0 && i < workers.size(); i++) {
            wanted -= workers.get(i).recall() ? 1 : 0;
        }
    }

    /** None of the batch has run, so its values can go one by one to find those that cannot travel. */
    private void onUnsendable(Batch batch, MpiException cause) {
        if (batch.size() > 1) {
            requeue(batch, 1);
        } else {
            fail(batch, cause);
        }
    }

    private void requeue(Batch batch, int piece) {
        for (int to = batch.size(); to > 0; to -= piece) {
            queue.addFirst(batch.slice(Math.max(0, to - piece), to));
        }
    }

    private void failForLosses(Batch batch, String problem) {
        fail(batch, new MpiException(ErrorClass.PROC_FAILED, problem + "; the last loss: " + lastLoss));
    }

    private void fail(Batch batch, MpiException cause) {
        end(batch, Collections.nCopies(batch.size(), new Thrown(cause)), 0);
    }

    private void end(Batch batch, List<@Nullable Object> results, long costNs) {
        Submission submission = batch.submission();
        if (submission.isCancelled || results.isEmpty()) {
            return;
        }
        submission.ended += results.size();
        if (submission.ended == submission.added) {
            unfinished.remove(submission);
        }
        progress.count(results);
        submission.onEnded(batch, results, costNs);
    }

    private void terminateIfDone() {
        if (isShutdown && unfinished.isEmpty()) {
            completions.shutdown();
        }
    }
}
