package io.tutti.internal.runtime.progress;

import org.agrona.collections.IntArrayQueue;
import org.jspecify.annotations.Nullable;

/** The numbers of operations that have ended, so that a wait for one of many need not look at all. Needs the lock. */
public final class EndQueue {
    private final IntArrayQueue numbers = new IntArrayQueue(-1);

    /** Adds the number once, when the operation next ends. An operation reports to one queue at a time. */
    public void watch(Operation operation, int number) {
        operation.endQueue = this;
        operation.numberInQueue = number;
    }

    /** The queue that has last watched an operation, if any. */
    public static @Nullable EndQueue of(Operation operation) {
        return operation.endQueue;
    }

    public void add(int number) {
        numbers.addInt(number);
    }

    /** Returns -1 if it is empty. */
    public int poll() {
        return numbers.pollInt();
    }
}
