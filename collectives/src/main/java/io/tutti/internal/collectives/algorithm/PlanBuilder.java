package io.tutti.internal.collectives.algorithm;

import io.tutti.internal.collectives.schedule.BufferArea;
import io.tutti.internal.collectives.schedule.BufferRange;
import io.tutti.internal.collectives.schedule.Phase;
import io.tutti.internal.collectives.schedule.Plan;
import io.tutti.internal.collectives.schedule.Role;
import io.tutti.internal.collectives.schedule.Schedule;
import io.tutti.internal.collectives.schedule.Step;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** A plan being written. It drops the waits that say nothing, so algorithms need not avoid them. */
public final class PlanBuilder {
    private final List<Phase> phases = new ArrayList<>();
    private final List<Step> steps = new ArrayList<>();
    private final BitSet inFlight = new BitSet();
    private long scratchBytes;

    /** Makes a phase of the steps written since the last one. */
    public void endPhase(Role role, String algorithm) {
        int end = steps.size();
        while (end > 0 && (steps.get(end - 1) instanceof Step.Await || steps.get(end - 1) instanceof Step.AwaitAll)) {
            end--;
        }
        if (end > 0) {
            phases.add(new Phase(role, algorithm, new Schedule(steps.subList(0, end))));
        }
        steps.clear();
        inFlight.clear();
    }

    public Plan toPlan(String composition) {
        return new Plan(composition, phases, scratchBytes);
    }

    BufferRange scratch(long bytes) {
        BufferRange slot = new BufferRange(BufferArea.SCRATCH, scratchBytes, bytes);
        scratchBytes += bytes; // Unpadded, so that in a reduction each slot starts at a whole element.
        return slot;
    }

    void run(Step local) {
        steps.add(local);
    }

    int start(Step transfer) {
        inFlight.set(steps.size());
        steps.add(transfer);
        return steps.size() - 1;
    }

    void await(int transfer) {
        if (transfer != Team.NOTHING && inFlight.get(transfer)) {
            inFlight.clear(transfer);
            steps.add(new Step.Await(transfer));
        }
    }

    void awaitAll() {
        if (!inFlight.isEmpty()) {
            inFlight.clear();
            steps.add(new Step.AwaitAll());
        }
    }
}
