package io.tutti.internal.runtime.progress;

/** Something that a thread can wait for. Its methods are called with the progress lock held, by any thread. */
@FunctionalInterface
public interface Goal {

    boolean isReached();

    /** Called now and then during a long wait: the place for checks that are too costly for every poll. */
    default void onStall() {}
}
