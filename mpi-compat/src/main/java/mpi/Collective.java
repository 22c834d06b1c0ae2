package mpi;

import io.tutti.Communicator;
import io.tutti.NonBlocking;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;

/** A collective call whose arguments are checked, in its two forms. */
record Collective(Consumer<Communicator> blocking, Function<Communicator, io.tutti.Request> started) {
    static Collective of(Consumer<Communicator> blocking, Function<NonBlocking, io.tutti.Request> started) {
        return new Collective(blocking, comm -> started.apply(comm.nonBlocking()));
    }

    /** A call that takes several of Tutti's. Started, it gets a thread, and a duplicate that keeps them in order. */
    static Collective ofSteps(Consumer<Communicator> steps) {
        return new Collective(steps, comm -> {
            Communicator own = comm.duplicate();
            return Job.mpi()
                    .request(CompletableFuture.supplyAsync(
                            () -> {
                                try (own) {
                                    steps.accept(own);
                                    return io.tutti.Status.EMPTY;
                                }
                            },
                            Collective::onNewThread));
        });
    }

    private static void onNewThread(Runnable work) {
        Thread thread = new Thread(work, "tutti-object-collective");
        thread.setDaemon(true);
        thread.start();
    }
}
