package io.tutti.internal.runtime.progress;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** The threads of a rank that are in a long wait. Whoever reaches the goal of a parked one wakes it. */
final class Sleepers {
    private static final Goal NOTHING = () -> true;

    private final List<Sleeper> all = new ArrayList<>();
    private final Deque<Sleeper> spares = new ArrayDeque<>();
    private int parked;

    /** How many are parked, and have not been woken. */
    int parked() {
        return parked;
    }

    List<Sleeper> all() {
        return List.copyOf(all);
    }

    Sleeper addCaller(Goal goal, long sinceNs, boolean hasTimeout) {
        Sleeper sleeper = spares.isEmpty() ? new Sleeper(Thread.currentThread(), goal) : spares.pop();
        sleeper.thread = Thread.currentThread();
        sleeper.goal = goal;
        sleeper.sinceNs = sinceNs;
        sleeper.hasTimeout = hasTimeout;
        sleeper.isStalled = false;
        all.add(sleeper);
        return sleeper;
    }

    void remove(Sleeper sleeper) {
        all.remove(sleeper);
        sleeper.goal = NOTHING;
        spares.push(sleeper);
    }

    void setParked(Sleeper sleeper, boolean isParked) {
        if (sleeper.isParked != isParked) {
            sleeper.isParked = isParked;
            parked += isParked ? 1 : -1;
        }
    }

    void wakeThoseDone() {
        for (int i = 0; parked > 0 && i < all.size(); i++) {
            Sleeper sleeper = all.get(i);
            if (sleeper.isParked && sleeper.goal.isReached()) {
                setParked(sleeper, false);
                LockSupport.unpark(sleeper.thread);
            }
        }
    }
}
