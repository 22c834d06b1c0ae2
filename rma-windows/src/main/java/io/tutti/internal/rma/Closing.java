package io.tutti.internal.rma;

import io.tutti.internal.runtime.progress.Goal;
import io.tutti.internal.runtime.progress.Progress;

/**
 * Closes a window on one rank. Others may still need its memory, so it waits until they have closed too, or until they
 * are at a {@link Standstill}. The server goes on until all have closed or are gone.
 */
final class Closing implements Goal {
    private static final long PROBE_NS = 500_000_000;

    private final Home home;
    private final Target[] targets;
    private final Standstill standstill;
    private int firstOpen;
    private boolean hasGivenUp;

    Closing(Home home, Target[] targets, boolean isPatient) {
        this.home = home;
        this.targets = targets;
        standstill = new Standstill(home, targets, isPatient ? Progress.FOREVER : PROBE_NS);
    }

    /** Needs the progress lock. An interrupt ends the wait too, and stays set. */
    void run() {
        for (Target target : targets) {
            target.line.send(Notice.CLOSE);
        }
        home.progress.await(this, Progress.FOREVER);
        for (Target target : targets) {
            home.progress.await(target.line::isQuiet, Progress.FOREVER);
        }
        standstill.abandon();
    }

    @Override
    public boolean isReached() {
        while (firstOpen < targets.length && home.isGone(firstOpen)) {
            firstOpen++;
        }
        return firstOpen == targets.length || hasGivenUp;
    }

    @Override
    public void onStall() {
        hasGivenUp = standstill.isFound();
    }
}
