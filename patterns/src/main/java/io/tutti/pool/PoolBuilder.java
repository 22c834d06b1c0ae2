package io.tutti.pool;

import io.tutti.Communicator;
import io.tutti.Intercommunicator;
import io.tutti.buffer.ObjectPolicy;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.patterns.Checks;
import io.tutti.pool.SpawnedWorker.Inheritance;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Describes a {@link TaskPool} and runs it. Each method changes this builder and returns it. Every rank uses its own
 * initializer and functions, and spawned workers get copies of rank 0's. All else counts only on rank 0.
 */
public final class PoolBuilder {
    private static final int ONE_PER_PROCESSOR = -1;

    private final Communicator ranks;
    private final List<TaskFunction<?, ?>> functions = new ArrayList<>();
    private @Nullable Action initializer;
    private @Nullable Duration progressPeriod;
    private boolean isRootWorking;
    private int spawnedWorkers = ONE_PER_PROCESSOR;
    private int maxAttempts = 2;

    PoolBuilder(Communicator ranks) {
        this.ranks = ranks;
    }

    /** Has each worker run an action before its first task, on the thread of its tasks. If it throws, no task runs. */
    public PoolBuilder withInitializer(Action action) {
        initializer = Checks.present(action, "initializer");
        return this;
    }

    /**
     * Adds a function that every rank has, and adds in the same order. When a task names this very object, only its
     * value is sent, and the worker applies its own function with whatever that has captured there.
     */
    public PoolBuilder withFunction(TaskFunction<?, ?> function) {
        functions.add(Checks.present(function, "function"));
        return this;
    }

    /** Makes rank 0 a worker too, on a thread beside the program's. */
    public PoolBuilder withRootWorking() {
        isRootWorking = true;
        return this;
    }

    /**
     * Sets how many workers are spawned if the communicator has only one rank. With 0, that rank does all the work. By
     * default the pool has one worker for each processor.
     */
    public PoolBuilder withSpawnedWorkers(int count) {
        spawnedWorkers = atLeast(0, count, "number of spawned workers");
        return this;
    }

    /** Sets how many workers a task may lose before it fails. The default is 2; with 1, no task runs twice. */
    public PoolBuilder withMaxAttempts(int count) {
        maxAttempts = atLeast(1, count, "number of attempts");
        return this;
    }

    /** Prints a line of progress on standard error at most once in each period, and one at the end. */
    public PoolBuilder withProgress(Duration period) {
        if (Checks.present(period, "period").isNegative() || period.isZero()) {
            throw new MpiException(ErrorClass.ARG, "the period must be positive, not " + period);
        }
        progressPeriod = period;
        return this;
    }

    private static int atLeast(int least, int value, String role) {
        if (value < least) {
            throw new MpiException(ErrorClass.ARG, "the " + role + " must be at least " + least + ", not " + value);
        }
        return value;
    }

    /**
     * Runs the program on rank 0, while the other ranks work for it. All ranks call this, and return when the program
     * and the tasks that it has submitted have ended. If it throws, its tasks are cancelled and rank 0 throws that.
     *
     * @throws MpiException on all ranks if an initializer throws, and on the workers if rank 0 is lost
     */
    public <X extends Exception> void run(PoolProgram<X> program) throws X {
        Checks.present(program, "program");
        WorkerSetup setup = new WorkerSetup(initializer, List.copyOf(functions));
        int children = spawnedWorkers != ONE_PER_PROCESSOR
                ? spawnedWorkers
                : Runtime.getRuntime().availableProcessors() - (isRootWorking ? 1 : 0);
        if (ranks.size() == 1 && children > 0) {
            runWithChildren(program, setup, children);
            return;
        }
        try (Communicator own = Protocol.open(ranks)) {
            if (own.rank() == Protocol.ROOT) {
                new Master(own, setup, isRootWorking || own.size() == 1).run(program, maxAttempts, progressPeriod);
                return;
            }
            Optional<String> refusal = new Worker(own, setup).run();
            if (refusal.isPresent()) {
                throw new MpiException(ErrorClass.OTHER, refusal.get());
            }
        }
    }

    private <X extends Exception> void runWithChildren(PoolProgram<X> program, WorkerSetup setup, int count) throws X {
        Inheritance inheritance = new Inheritance(setup, ranks.objectPolicy());
        Protocol.checkSendable(ranks, inheritance);
        try (Intercommunicator children = ranks.processes().spawn(0, SpawnedWorker.COMMAND.times(count));
                Communicator all = children.merge(false);
                Communicator own = Protocol.open(all)) {
            // The children have no codecs before this message.
            ObjectPolicy policy = own.objectPolicy();
            own.setObjectPolicy(ObjectPolicy.DEFAULT);
            for (int rank = 1; rank <= count; rank++) {
                own.nonBlocking().sendObject(inheritance, rank, Protocol.CONTROL);
            }
            own.setObjectPolicy(policy);
            new Master(own, setup, isRootWorking).run(program, maxAttempts, progressPeriod);
        }
    }
}
