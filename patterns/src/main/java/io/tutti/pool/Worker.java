package io.tutti.pool;

import static io.tutti.pool.Protocol.ROOT;

import io.tutti.Communicator;
import io.tutti.Message;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.pool.Protocol.Assignment;
import io.tutti.pool.Protocol.IfStarted;
import io.tutti.pool.Protocol.Ready;
import io.tutti.pool.Protocol.Refused;
import io.tutti.pool.Protocol.Results;
import io.tutti.pool.Protocol.Stop;
import io.tutti.pool.Protocol.Stopped;
import io.tutti.pool.Protocol.Thrown;
import io.tutti.pool.Protocol.Withdraw;
import io.tutti.pool.Protocol.Withdrawn;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One rank's end of a pool. Tasks run on a thread of their own, so that the caller can withdraw and interrupt them, and
 * can return without one that ignores its interrupt.
 */
final class Worker {
    /** It polls, since a second thread that waited in Tutti would be woken by every assignment. */
    private static final long CONTROL_PERIOD_MS = 20;

    /** A batch whose values turn out slow is cut short, so that other workers can share the rest. */
    private static final long BATCH_LIMIT_NS = 30_000_000;

    /** How long a cancelled task may take to clean up when the pool ends. */
    private static final long GRACE_MS = 1000;

    private final Communicator ranks;
    private final WorkerSetup setup;
    private final Thread taskThread = Threads.daemon("tutti-pool-task", this::runTasks);
    private volatile boolean isCancelled;

    // Guarded by this, which also keeps replies in order.
    private final Set<Long> withdrawn = new HashSet<>();
    private long current = -1;
    private boolean isInTask;
    private @Nullable Stop stop;
    private @Nullable Throwable failure;

    Worker(Communicator ranks, WorkerSetup setup) {
        this.ranks = ranks;
        this.setup = setup;
    }

    /** Works until rank 0 says stop. Returns why the pool did not start, if it did not. */
    Optional<String> run() {
        taskThread.start();
        try {
            return Optional.ofNullable(awaitStop().reason());
        } finally {
            Threads.join(taskThread, GRACE_MS);
        }
    }

    private synchronized Stop awaitStop() {
        try {
            for (readControls(); !hasEnded(); readControls()) {
                wait(CONTROL_PERIOD_MS);
            }
        } catch (MpiException | InterruptedException e) {
            failure = e;
        }
        isCancelled = true;
        taskThread.interrupt();
        // If rank 0 is gone this fails, which changes nothing.
        ranks.nonBlocking().sendObject(new Stopped(String.valueOf(failure)), ROOT, Protocol.REPLY);
        if (stop != null) {
            return stop;
        } else if (failure instanceof MpiException error) {
            throw error;
        } else if (failure instanceof InterruptedException) {
            Thread.currentThread().interrupt();
        }
        throw new MpiException(ErrorClass.OTHER, "rank " + ranks.rank() + " has left the pool: " + failure, failure);
    }

    private boolean hasEnded() {
        return stop != null || failure != null;
    }

    private void readControls() {
        while (!hasEnded()) {
            Optional<Message> message = ranks.tryClaim(ROOT, Protocol.CONTROL);
            if (message.isEmpty()) {
                return;
            }
            Object control = message.get().receiveObject(Object.class);
            if (control instanceof Withdraw withdraw) {
                onWithdraw(withdraw);
            } else {
                stop = (Stop) control;
            }
        }
    }

    private void onWithdraw(Withdraw withdraw) {
        long number = withdraw.number();
        if (number > current && withdrawn.add(number)) {
            discard(number);
            ranks.sendObject(new Withdrawn(number), ROOT, Protocol.REPLY);
        } else if (number == current && withdraw.ifStarted() != IfStarted.FINISH) {
            isCancelled = true;
            if (isInTask && withdraw.ifStarted() == IfStarted.INTERRUPT) {
                taskThread.interrupt();
            }
        }
    }

    private void discard(long number) {
        try {
            ranks.nonBlocking().receiveBytes(ROOT, Protocol.tagOf(number)).await();
        } catch (MpiException e) {
            if (!Protocol.isAboutTheObject(e)) {
                throw e;
            }
        }
    }

    private void runTasks() {
        try {
            reply(new Ready(initialize()));
            for (long number = advance(); number >= 0; number = advance()) {
                reply(answer(ranks.claim(ROOT, Protocol.tagOf(number))));
            }
        } catch (RuntimeException | Error e) {
            onFailure(e);
        }
    }

    private synchronized void onFailure(Throwable cause) {
        failure = hasEnded() ? failure : cause;
        notifyAll();
    }

    private @Nullable Throwable initialize() {
        Action initializer = setup.initializer();
        return initializer != null && resultOf(WorkerSetup.RUN, initializer) instanceof Thrown thrown
                ? sendable(thrown.failure())
                : null;
    }

    /** Returns the number of the next assignment, or -1 at the end. */
    private synchronized long advance() {
        readControls();
        if (hasEnded()) {
            notifyAll();
            return -1;
        }
        do {
            current++;
        } while (withdrawn.remove(current));
        isCancelled = false;
        return current;
    }

    private Object answer(Message message) {
        Assignment assignment;
        try {
            assignment = Objects.requireNonNull(message.receiveObject(Assignment.class));
        } catch (MpiException e) {
            if (!Protocol.isAboutTheObject(e)) {
                throw e;
            }
            return new Refused(e);
        }
        List<@Nullable Object> results = new ArrayList<>(assignment.values().size());
        beginTasks();
        long startNs = System.nanoTime();
        long spentNs = 0;
        for (Object value : assignment.values()) {
            // A flag that one task leaves would disturb the next. One from a cancellation comes with isCancelled.
            Thread.interrupted();
            if (isCancelled || spentNs > BATCH_LIMIT_NS) {
                break;
            }
            results.add(resultOf(assignment.function(), value));
            spentNs = System.nanoTime() - startNs;
        }
        return new Results(
                results, spentNs + Protocol.NS_PER_BYTE * message.status().bytes());
    }

    private synchronized void beginTasks() {
        isInTask = true;
    }

    private @Nullable Object resultOf(Object function, @Nullable Object value) {
        try {
            return setup.apply(function, value);
        } catch (Throwable e) {
            return new Thrown(e);
        }
    }

    private synchronized void reply(Object reply) {
        isInTask = false;
        Thread.interrupted();
        if (hasEnded()) {
            return;
        }
        try {
            ranks.sendObject(reply, ROOT, Protocol.REPLY);
        } catch (MpiException e) {
            if (!Protocol.isAboutTheObject(e) || !(reply instanceof Results all)) {
                throw e;
            }
            all.results().replaceAll(this::sendableResult);
            ranks.sendObject(all, ROOT, Protocol.REPLY);
        }
    }

    private @Nullable Object sendableResult(@Nullable Object result) {
        if (result instanceof Thrown thrown) {
            return new Thrown(sendable(thrown.failure()));
        }
        try {
            Protocol.checkSendable(ranks, result);
            return result;
        } catch (MpiException e) {
            return new Thrown(e);
        }
    }

    /** An exception that cannot be sent is still worth its text and its stack trace. */
    private Throwable sendable(Throwable thrown) {
        try {
            Protocol.checkSendable(ranks, thrown);
            return thrown;
        } catch (MpiException e) {
            MpiException standIn = new MpiException(e.errorClass(), thrown + " (" + e.getMessage() + ")");
            standIn.setStackTrace(thrown.getStackTrace());
            return standIn;
        }
    }
}
