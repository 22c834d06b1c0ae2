package io.tutti.internal.rma;

import io.tutti.internal.runtime.progress.Goal;
import io.tutti.internal.runtime.progress.Need;
import io.tutti.internal.runtime.progress.Progress;
import java.util.List;

/**
 * Closes a window on one rank. Others may still need its memory, so it waits until they have closed too, or never can.
 * The server goes on until all have closed or are gone.
 */
final class Closing implements Goal {
    private final Home home;
    private final Target[] targets;
    private final boolean isPatient;
    private int firstOpen;

    Closing(Home home, Target[] targets, boolean isPatient) {
        this.home = home;
        this.targets = targets;
        this.isPatient = isPatient;
    }

    /** Needs the progress lock. An interrupt ends the wait too, and stays set. */
    void run(Server server) {
        for (Target target : targets) {
            target.line.send(Notice.CLOSE);
        }
        home.progress.await(isPatient ? this : home.closeGuard.around(this, true), Progress.FOREVER);
        server.onClosed();
        for (Target target : targets) {
            home.progress.await(target.line::isQuiet, Progress.FOREVER);
        }
    }

    @Override
    public boolean isReached() {
        while (firstOpen < targets.length && home.isGone(firstOpen)) {
            firstOpen++;
        }
        return firstOpen == targets.length;
    }

    @Override
    public List<Need> needs() {
        return List.of(home.needOfOthers("the close of a window"));
    }
}
