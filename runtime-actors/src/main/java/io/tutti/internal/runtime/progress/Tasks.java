package io.tutti.internal.runtime.progress;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Work for whichever thread polls next: above all, the mailboxes of actors that have mail. */
public final class Tasks {
    private final ProgressLock lock;
    private final Sleepers sleepers;
    private final Supervisor supervisor;
    private final Queue<Runnable> fromPoller = new ArrayDeque<>();
    private final Queue<Runnable> fromElsewhere = new ConcurrentLinkedQueue<>();

    Tasks(ProgressLock lock, Sleepers sleepers) {
        this.sleepers = sleepers;
        this.lock = lock;
        supervisor = new Supervisor(lock);
    }

    /** Where the failure of a task goes. */
    public Supervisor supervisor() {
        return supervisor;
    }

    /** Any thread may call this. */
    public void add(Runnable task) {
        if (lock.isHeldByCaller()) {
            fromPoller.add(task);
        } else {
            fromElsewhere.add(task);
            sleepers.wakeBlocker();
        }
    }

    boolean isEmpty() {
        return fromPoller.isEmpty() && fromElsewhere.isEmpty();
    }

    boolean hasLocalWork() {
        return !fromPoller.isEmpty();
    }

    /** Runs tasks until none is left, and returns their number. Needs the progress lock. */
    public int runAll() {
        int count = 0;
        for (Runnable task; (task = fromPoller.poll()) != null || (task = fromElsewhere.poll()) != null; count++) {
            try {
                task.run();
            } catch (RuntimeException | Error e) {
                // From a mailbox, these are the errors that Pekko calls fatal and keeps from an actor's parent.
                supervisor.report(e);
            } catch (Exception interrupted) {
                // A mailbox turns the interrupt flag into an undeclared exception; it belongs to the application.
                Thread.currentThread().interrupt();
            }
        }
        return count;
    }
}
