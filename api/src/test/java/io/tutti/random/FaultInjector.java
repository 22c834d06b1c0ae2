package io.tutti.random;

import io.tutti.Chaos;
import io.tutti.Communicator;
import io.tutti.Mpi;
import java.util.concurrent.CompletableFuture;

/** Causes a program's fault, if the rank whose thread calls it is the victim. */
final class FaultInjector {
    private final Execution execution;
    private final Fault fault;
    private final Mpi mpi;
    private final Thread thread = Thread.currentThread();
    private final boolean isVictim;
    private CompletableFuture<Void> delayed = CompletableFuture.completedFuture(null);

    /** Negative unless the fault is due. */
    private int checkpointsLeft = -1;

    FaultInjector(Execution execution, Mpi mpi) {
        this.execution = execution;
        this.mpi = mpi;
        fault = execution.program.fault();
        isVictim = fault.kind() != Fault.Kind.NONE && mpi.world().rank() == fault.victim();
    }

    void onStep(Step step) {
        if (isVictim && step == fault.step()) {
            checkpointsLeft = fault.checkpoints();
        }
    }

    void onCheckpoint(Communicator current) {
        if (checkpointsLeft >= 0 && checkpointsLeft-- == 0) {
            if (fault.delayMicros() == 0) {
                inject(current);
            } else {
                delayed = Chaos.after(fault.delayMicros(), () -> inject(current));
            }
        }
    }

    void onLastCheckpoint(Communicator current) {
        checkpointsLeft = Math.min(checkpointsLeft, 0);
        onCheckpoint(current);
    }

    /** A communicator that is closed can no longer be revoked. */
    void beforeClose() {
        if (fault.kind() == Fault.Kind.REVOKE) {
            delayed.join();
        }
    }

    /** Waits for a delayed fault, and returns whether the rank is still in the job. */
    boolean finish() {
        delayed.join();
        Thread.interrupted();
        return !(isVictim && fault.kind().endsVictim());
    }

    private void inject(Communicator current) {
        execution.markAffected(fault.victim());
        switch (fault.kind()) {
            case REVOKE -> current.recovery().revoke();
            case INTERRUPT -> thread.interrupt();
            case CLOSE -> mpi.close();
            case KILL -> execution.job.kill(fault.victim());
            default -> throw new Fault.Injected();
        }
    }
}
