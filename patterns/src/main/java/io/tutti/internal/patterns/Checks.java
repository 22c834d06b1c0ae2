package io.tutti.internal.patterns;

import io.tutti.Communicator;
import io.tutti.Intercommunicator;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import org.jspecify.annotations.Nullable;

/** Checks of arguments. */
public final class Checks {
    private Checks() {}

    public static <T> T present(@Nullable T value, String role) {
        if (value == null) {
            throw new MpiException(ErrorClass.ARG, "the " + role + " is null");
        }
        return value;
    }

    public static Communicator oneGroup(Communicator ranks) {
        if (present(ranks, "communicator") instanceof Intercommunicator) {
            throw new MpiException(ErrorClass.COMM, ranks + " is an intercommunicator; merge it first");
        }
        return ranks;
    }

    public static int root(Communicator ranks, int root) {
        if (root < 0 || root >= ranks.size()) {
            throw new MpiException(
                    ErrorClass.ROOT, "the root is " + root + ", but the ranks are 0 to " + (ranks.size() - 1));
        }
        return root;
    }
}
