package io.tutti.internal.api;

import io.tutti.error.MpiException;

/** Turns a failure into what the user's call throws. Call it without the progress lock. */
@FunctionalInterface
public interface ErrorReporter {
    MpiException report(String call, MpiException failure);
}
