package io.tutti.internal.api;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import org.jspecify.annotations.Nullable;

/** Checks that many calls share. */
public final class Arguments {
    private Arguments() {}

    public static <T> T present(@Nullable T argument, String role, ErrorClass errorClass) {
        if (argument == null) {
            throw new MpiException(errorClass, "the " + role + " is null");
        }
        return argument;
    }

    public static <T> T present(@Nullable T argument, String role) {
        return present(argument, role, ErrorClass.ARG);
    }

    public static int rank(int candidate, int size, String role, ErrorClass errorClass) {
        if (candidate < 0 || candidate >= size) {
            throw new MpiException(
                    errorClass, "the %s is %d, but the ranks are 0 to %d".formatted(role, candidate, size - 1));
        }
        return candidate;
    }

    public static int tag(int tag) {
        if (tag < 0) {
            throw new MpiException(ErrorClass.TAG, "the tag is " + tag + ", but tags are not negative");
        }
        return tag;
    }
}
