package io.tutti.internal.rma;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.control.Placement;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** All parts of a window, as this rank reaches them. */
final class Targets {
    private final Home home;
    private final FarTarget[] far;
    private final Placement placement;

    /** Null once the window is closed, which lets go of the mappings. */
    private Target @Nullable [] all;

    Targets(Home home, Target[] all, Placement placement) {
        this.home = home;
        this.all = all;
        this.placement = placement;
        far = Arrays.stream(all).filter(FarTarget.class::isInstance).toArray(FarTarget[]::new);
    }

    Target at(int rank) {
        Target[] targets = checkOpen();
        if (rank < 0 || rank >= targets.length) {
            throw new MpiException(
                    ErrorClass.RANK, "the target is %d, but the ranks are 0 to %d".formatted(rank, targets.length - 1));
        }
        return targets[rank];
    }

    Target[] checkOpen() {
        Target[] targets = all;
        if (targets == null) {
            throw new MpiException(ErrorClass.WIN, "the window is closed");
        }
        return targets;
    }

    boolean areAllNear() {
        return far.length == 0;
    }

    void flushAll() {
        flush(Reach.JOB);
    }

    /** Flushes the targets within reach, all at once. */
    void flush(Reach reach) {
        VarHandle.fullFence();
        if (home.mayBeBusy) {
            home.runLocked(() -> settle(target -> isWithin(reach, target) && target.beginFlush()));
        }
    }

    void flushLocalAll() {
        if (home.mayBeBusy) {
            home.runLocked(() -> settle(target -> !target.line.isIdle()));
        }
    }

    private boolean isWithin(Reach reach, Target target) {
        return switch (reach) {
            case PROCESS -> target.rank == home.self;
            case NODE -> placement.sharesNodeWith(home.members.peerAt(target.rank));
            case JOB -> true;
        };
    }

    /** Waits for all of the chosen targets, and then throws the first failure. */
    private void settle(Predicate<FarTarget> choose) {
        List<FarTarget> chosen = new ArrayList<>();
        for (FarTarget target : far) {
            if (choose.test(target)) {
                chosen.add(target);
            }
        }
        MpiException first = null;
        for (FarTarget target : chosen) {
            try {
                target.settle();
            } catch (MpiException failure) {
                first = first == null ? failure : first;
            }
        }
        home.mayBeBusy = Arrays.stream(far).anyMatch(FarTarget::isBusy);
        if (first != null) {
            throw first;
        }
    }

    void close() {
        all = null;
    }
}
