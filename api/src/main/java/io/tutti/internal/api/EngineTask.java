package io.tutti.internal.api;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Lets the failure of one rank reach an engine before the failures that it causes on the others. */
public final class EngineTask {
    /** The time that the rank at fault has to close, and its engine to report it. */
    private static final long HEAD_START_MS = 3000;

    private EngineTask() {}

    public static <T extends @Nullable Object> T run(MpiInstance instance, Supplier<T> work) {
        try {
            return work.get();
        } catch (Throwable failure) { // Scala and Kotlin throw checked exceptions too
            if (isCausedByAnotherRank(instance, failure)) {
                awaitCancellation();
            } else if (!instance.isClosed) {
                // So even a rank that is reported first after all tells the real cause.
                instance.abort(1, failure.toString());
            }
            throw failure;
        }
    }

    /** A failed collective has the same class on every rank, so there only the blame tells them apart. */
    private static boolean isCausedByAnotherRank(MpiInstance instance, Throwable failure) {
        Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        for (Throwable cause = failure; cause != null && seen.add(cause); cause = cause.getCause()) {
            if (cause instanceof MpiException error) {
                return error.errorClass().equals(ErrorClass.PROC_ABORTED)
                        || error.errorClass().equals(ErrorClass.PROC_FAILED)
                        || instance.rank.bootstrap().hasBlamed();
            }
        }
        return false;
    }

    private static void awaitCancellation() {
        try {
            Thread.sleep(HEAD_START_MS);
        } catch (InterruptedException cancelled) {
            Thread.currentThread().interrupt();
        }
    }
}
