package io.tutti.system.host;

import io.aeron.Aeron;
import io.tutti.Mpi;
import org.apache.pekko.actor.ActorSystem;
import org.slf4j.LoggerFactory;

/** A program of two ranks that logs the versions that it finds. */
public final class WithOwnLibraries {
    private WithOwnLibraries() {}

    public static void main(String[] args) {
        ActorSystem system = ActorSystem.create("program");
        try (Mpi mpi = Mpi.init()) {
            LoggerFactory.getLogger("program")
                    .info(
                            "sum {} with Aeron {} and Pekko {}",
                            EveryLink.work(mpi.world()),
                            Aeron.class.getPackage().getImplementationVersion(),
                            system.settings().ConfigVersion());
        } finally {
            system.terminate();
        }
    }
}
