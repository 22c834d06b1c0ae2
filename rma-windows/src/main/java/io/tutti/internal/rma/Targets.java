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
    private final WindowState state;
    private final RemoteTarget[] far;
    private final Placement placement;

    /** Null once the window is closed, which lets go of the mappings. */
    private Target @Nullable [] all;

    Targets(WindowState state, Target[] all, Placement placement) {
        this.state = state;
        this.all = all;
        this.placement = placement;
        far = Arrays.stream(all).filter(RemoteTarget.class::isInstance).toArray(RemoteTarget[]::new);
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
        flush(ReleaseScope.JOB);
    }

    /** Flushes the targets within reach, all at once. */
    void flush(ReleaseScope reach) {
        VarHandle.fullFence();
        if (state.mayBeBusy) {
            state.runLocked(() -> settle(target -> isWithin(reach, target) && target.beginFlush()));
        }
    }

    void flushLocalAll() {
        if (state.mayBeBusy) {
            state.runLocked(() -> settle(target -> !target.queue.isIdle()));
        }
    }

    private boolean isWithin(ReleaseScope reach, Target target) {
        return switch (reach) {
            case PROCESS -> target.rank == state.self;
            case NODE -> placement.sharesNodeWith(state.members.peerAt(target.rank));
            case JOB -> true;
        };
    }

    /** Waits for all of the chosen targets, and then throws the first failure. */
    private void settle(Predicate<RemoteTarget> choose) {
        List<RemoteTarget> chosen = new ArrayList<>();
        for (RemoteTarget target : far) {
            if (choose.test(target)) {
                chosen.add(target);
            }
        }
        MpiException first = null;
        for (RemoteTarget target : chosen) {
            try {
                target.settle();
            } catch (MpiException failure) {
                first = first == null ? failure : first;
            }
        }
        state.mayBeBusy = Arrays.stream(far).anyMatch(RemoteTarget::isBusy);
        if (first != null) {
            throw first;
        }
    }

    void close() {
        all = null;
    }
}
