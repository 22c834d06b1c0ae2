package io.tutti.samples;

import io.tutti.Communicator;
import io.tutti.Mpi;

/** The smallest job: every rank says who it is and where it runs. */
public final class Hello {
    private Hello() {}

    /** Runs one rank of the job. */
    public static void main(String[] args) {
        try (Mpi mpi = Mpi.init()) {
            Communicator world = mpi.world();
            System.out.println(
                    "Hello from rank " + world.rank() + " of " + world.size() + " on " + mpi.processorName());
        }
    }
}
