package mpi;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks of the arguments that Tutti's API takes in another form. */
final class Arguments {
    private Arguments() {}

    /** What lies beneath a handle, which freeing it sets to null. */
    static <V> V open(@Nullable V beneath, ErrorClass errorClass, String complaint) {
        if (beneath == null) {
            throw new MpiException(errorClass, complaint);
        }
        return beneath;
    }

    static <V> V present(@Nullable V value, ErrorClass errorClass, String role) {
        if (value == null) {
            throw new MpiException(errorClass, "the " + role + " is null");
        }
        return value;
    }

    static int lengthOf(int @Nullable [] values, String role) {
        return given(values, role).length;
    }

    private static int[] given(int @Nullable [] values, String role) {
        if (values == null) {
            throw new MpiException(ErrorClass.ARG, "the array of " + role + " is null");
        }
        return values;
    }

    /** The first entries of an argument, which MPI allows to be longer than needed. */
    static int[] first(int length, int @Nullable [] values, String role) {
        int[] given = given(values, role);
        if (given.length < length) {
            throw new MpiException(
                    ErrorClass.ARG, "%d %s are needed, but there are %d".formatted(length, role, given.length));
        }
        return given.length == length ? given : Arrays.copyOf(given, length);
    }

    static long[] longs(int length, int @Nullable [] values, String role) {
        int[] given = first(length, values, role);
        long[] wide = new long[length];
        Arrays.setAll(wide, i -> given[i]);
        return wide;
    }

    /** What the set bits stand for, given the meaning of each from the lowest up. */
    static <F> Stream<F> flags(int bits, List<F> meanings, ErrorClass errorClass, String role) {
        if (bits >>> meanings.size() != 0) {
            throw new MpiException(errorClass, bits + " is not a set of " + role);
        }
        return IntStream.range(0, meanings.size())
                .filter(bit -> (bits >> bit & 1) != 0)
                .mapToObj(meanings::get);
    }

    /** Cuts a name to the length that MPI keeps. */
    static String name(@Nullable String name) {
        String given = present(name, ErrorClass.ARG, "name");
        return given.substring(0, Math.min(given.length(), MPI.MAX_OBJECT_NAME - 1))
                .stripTrailing();
    }
}
