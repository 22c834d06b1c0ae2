package io.tutti.random;

import static java.util.concurrent.TimeUnit.MICROSECONDS;

import io.tutti.Communicator;
import io.tutti.ErrorHandler;
import io.tutti.Group;
import io.tutti.Intercommunicator;
import io.tutti.Mpi;
import io.tutti.ParallelFile;
import io.tutti.Request;
import io.tutti.Window;
import io.tutti.error.MpiException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * One rank in one communicator, as its steps see it. A rank that gets an exception gives up the program: it revokes its
 * communicators and closes its windows and files, which must release all that wait for it.
 */
final class Member {
    final Execution execution;
    final Mpi mpi;
    final Communicator ranks;
    final int rank;
    final int size;

    /** Each rank's number in the job. */
    final int[] members;

    /** The innermost of each that is open. */
    Window<long[]> window;

    ParallelFile file;

    private final int[] remotes;
    private final FaultInjector injector;

    /** Null in the communicator that the program starts with. */
    private final Member parent;

    Member(Execution execution, Mpi mpi, FaultInjector injector, Member parent, Communicator ranks) {
        this.execution = execution;
        this.mpi = mpi;
        this.injector = injector;
        this.parent = parent;
        this.ranks = ranks;
        rank = ranks.rank();
        size = ranks.size();
        members = numbersInJob(ranks.group());
        remotes = ranks instanceof Intercommunicator both ? numbersInJob(both.remoteGroup()) : new int[0];
        ranks.setErrorHandler(errorHandler());
    }

    private int[] numbersInJob(Group group) {
        return group.translate(IntStream.range(0, group.size()).toArray(), execution.worldOf(mpi));
    }

    /** For the communicator, and the windows and files that are made from it. */
    ErrorHandler<Object> errorHandler() {
        return (handle, error) -> execution.checkCause(error, members[rank], members, remotes);
    }

    /** The rank so many places on, in a circle. */
    int neighbor(int distance) {
        return Math.floorMod(rank + distance, size);
    }

    boolean is(int choice) {
        return rank == choice % size;
    }

    /** A place where the fault may happen. */
    void checkpoint() {
        injector.onCheckpoint(ranks);
    }

    void run(List<Step> steps) {
        for (Step step : steps) {
            injector.onStep(step);
            try {
                checkpoint();
                step.action().accept(this);
            } catch (RuntimeException e) {
                for (Member level = this; level != null && execution.program.revokesEarly(); level = level.parent) {
                    level.revoke(e);
                }
                throw e;
            }
        }
    }

    /** Works in a new communicator, and closes it. */
    void within(Communicator child, Consumer<Member> work) {
        try (child) {
            new Member(execution, mpi, injector, this, child).revokingOnFailure(member -> {
                // A rank that gave up before it made the child could not revoke it.
                ranks.barrier();
                work.accept(member);
            });
        }
    }

    void revokingOnFailure(Consumer<Member> work) {
        try {
            work.accept(this);
        } catch (RuntimeException e) {
            revoke(e);
            if (parent != null) {
                parent.revoke(e);
            }
            throw e;
        } finally {
            injector.beforeClose();
        }
    }

    private void revoke(RuntimeException cause) {
        execution.markAffected(members[rank]);
        if (cause instanceof Fault.Injected && execution.program.fault().kind() == Fault.Kind.CRASH) {
            return;
        }
        try {
            ranks.recovery().revoke();
        } catch (MpiException e) {
            cause.addSuppressed(e);
        }
    }

    /** Waits for a request of a closed communicator, which nobody can revoke, unless this communicator fails. */
    void awaitUnlessRevoked(Request request) {
        if (execution.program.fault().kind() == Fault.Kind.CRASH) {
            // That revokes nothing, and a close behind the exception would wait for as long as this rank polls.
            request.await();
            return;
        }
        while (request.await(Duration.ofMillis(2)).isEmpty()) {
            ranks.tryProbe(rank, 0);
        }
    }

    /** Makes one rank late. */
    void pause(int choice, int micros) {
        if (is(choice)) {
            LockSupport.parkNanos(MICROSECONDS.toNanos(micros));
        }
    }

    /** Waits in spite of interrupts, and throws what the stage has failed with. */
    static <T> T join(CompletionStage<T> stage) {
        try {
            return stage.toCompletableFuture().join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }
}
