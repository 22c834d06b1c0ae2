package io.tutti.internal.runtime.progress;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** The parked threads of a rank, each with its goal. Whoever reaches that goal for them wakes them. */
final class Sleepers {
    // Two lists, so that parking allocates nothing.
    private final List<Thread> threads = new ArrayList<>();
    private final List<Goal> goals = new ArrayList<>();

    int count() {
        return threads.size();
    }

    void addCaller(Goal goal) {
        threads.add(Thread.currentThread());
        goals.add(goal);
    }

    void removeCaller() {
        int index = threads.indexOf(Thread.currentThread());
        if (index >= 0) {
            remove(index);
        }
    }

    void wakeThoseDone() {
        for (int i = goals.size() - 1; i >= 0; i--) {
            if (goals.get(i).isReached()) {
                LockSupport.unpark(remove(i));
            }
        }
    }

    private Thread remove(int index) {
        goals.remove(index);
        return threads.remove(index);
    }
}
