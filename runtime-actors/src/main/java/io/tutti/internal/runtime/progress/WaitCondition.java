package io.tutti.internal.runtime.progress;

import java.util.List;

/** Something that a thread can wait for. Its methods are called with the progress lock held, by any thread. */
@FunctionalInterface
public interface WaitCondition {

    boolean isReached();

    /** Called now and then during a long wait: the place for checks that are too costly for every poll. */
    default void onStall() {}

    /** Whether another process can reach it by a plain store, which wakes nobody. A waiter then looks more often. */
    default boolean needsPolling() {
        return false;
    }

    /** What other ranks must do before it is reached. Nothing, if that is unknown or it may be reached without them. */
    default List<WaitDependency> dependencies() {
        return List.of();
    }
}
