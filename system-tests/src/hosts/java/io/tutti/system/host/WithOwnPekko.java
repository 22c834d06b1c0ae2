package io.tutti.system.host;

import org.apache.pekko.actor.ActorSystem;

/** An application that has an actor system, and prints its version after the lines of {@link EveryLink}. */
public final class WithOwnPekko {
    private WithOwnPekko() {}

    public static void main(String[] args) {
        ActorSystem system = ActorSystem.create("host");
        try {
            EveryLink.main(args);
            System.out.println("Pekko " + system.settings().ConfigVersion());
        } finally {
            system.terminate();
        }
    }
}
