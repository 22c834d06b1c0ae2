package io.tutti.internal.collectives.protocol;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.collectives.schedule.Blocks;
import io.tutti.internal.collectives.schedule.Collective;
import io.tutti.internal.collectives.schedule.Plan;
import io.tutti.internal.collectives.schedule.PlanKey;
import io.tutti.internal.data.Reducer;
import io.tutti.internal.data.Region;
import io.tutti.internal.runtime.progress.Operation;
import io.tutti.internal.runtime.progress.WaitDependency;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One rank's part in one collective call. Describe it, then start it; a persistent call is started many times.
 * Its regions are packed streams, as {@link PlanKey} lays out.
 */
public final class CollectiveCall extends Operation {
    private static final int NO_TAG = -1;

    private final CollectiveProtocol protocol;
    final boolean isBlocking;

    Collective collective = Collective.BARRIER;
    int root = PlanKey.NO_ROOT;
    Region<?> input = Region.EMPTY;
    Region<?> output = Region.EMPTY;
    Blocks sendBlocks = Blocks.NONE;
    Blocks receiveBlocks = Blocks.NONE;
    boolean isInPlace;

    @Nullable
    Reducer reducer;

    @Nullable
    ScheduleExecution run;

    private int fixedTag = NO_TAG;
    private @Nullable Runnable beforeStart;
    private @Nullable Runnable afterSuccess;

    public CollectiveCall(CollectiveProtocol protocol, boolean isBlocking) {
        this.protocol = protocol;
        this.isBlocking = isBlocking;
    }

    /** Begins a description: no root, no operator, not in place. An absent area is {@link Region#EMPTY}. */
    public CollectiveCall of(Collective newCollective, Region<?> newInput, Region<?> newOutput) {
        collective = newCollective;
        input = newInput;
        output = newOutput;
        root = PlanKey.NO_ROOT;
        isInPlace = false;
        reducer = null;
        beforeStart = null;
        afterSuccess = null;
        return this;
    }

    /** Blocks of one size on each side. */
    public CollectiveCall sized(long sendBytes, long receiveBytes) {
        // A loop that repeats its sizes allocates nothing.
        PlanKey recent = protocol.plans.recentShape(collective);
        return sized(
                each(sendBytes, recent == null ? Blocks.NONE : recent.send()),
                each(receiveBytes, recent == null ? Blocks.NONE : recent.receive()));
    }

    private static Blocks each(long bytes, Blocks recent) {
        return recent.isEach(bytes) ? recent : Blocks.each(bytes);
    }

    public CollectiveCall sized(Blocks send, Blocks receive) {
        sendBlocks = send;
        receiveBlocks = receive;
        return this;
    }

    public CollectiveCall rootedAt(int rank) {
        root = rank;
        return this;
    }

    public CollectiveCall inPlace(boolean inPlace) {
        isInPlace = inPlace;
        return this;
    }

    public CollectiveCall reducing(Reducer newReducer) {
        reducer = newReducer;
        return this;
    }

    /** For a call on copies of the user's buffers: how they are filled at each start, and emptied at each end. */
    public CollectiveCall converting(Runnable fillInput, Runnable takeOutput) {
        beforeStart = fillInput;
        afterSuccess = takeOutput;
        return this;
    }

    public Collective collective() {
        return collective;
    }

    /** As {@link PlanKey} names it. */
    public int root() {
        return root;
    }

    public Blocks sendBlocks() {
        return sendBlocks;
    }

    public Blocks receiveBlocks() {
        return receiveBlocks;
    }

    /** The size of the larger area, which in a reduction is the whole vector. */
    public long vectorBytes() {
        return Math.max(input.bytes(), output.bytes());
    }

    /** Pairs this call with the other ranks' now, so that later starts may come in any order. Needs the lock. */
    public void persist() {
        fixedTag = protocol.nextPersistentTag();
    }

    /** Lets go of the user's memory, before this call is kept for another use. */
    public void release() {
        of(collective, Region.EMPTY, Region.EMPTY);
    }

    /** What this call would run. Needs the lock. */
    public Plan plan() {
        return protocol.plans.planFor(this);
    }

    @Override
    protected void begin() {
        if (beforeStart != null) {
            beforeStart.run();
        }
        protocol.submit(this, fixedTag == NO_TAG ? protocol.nextTag() : fixedTag);
    }

    @Override
    public void onStall() {
        if (run != null) {
            run.onStall();
        }
    }

    @Override
    public List<WaitDependency> dependencies() {
        return run == null ? List.of() : run.dependencies();
    }

    /** A collective cannot be taken back, so this fails it and with it the communicator's other collectives. */
    @Override
    public void interrupt() {
        if (run != null) {
            // A scope that an exception leaves ends its calls this way too.
            String what = Thread.currentThread().isInterrupted() ? "its thread was interrupted in " : "it abandoned ";
            run.fail(new MpiException(ErrorClass.OTHER, what + collective.label(isBlocking)));
        }
    }

    void end(@Nullable MpiException cause) {
        run = null;
        if (cause == null) {
            if (afterSuccess != null) {
                afterSuccess.run();
            }
            succeed();
        } else {
            fail(cause);
        }
    }

    boolean hasShape(PlanKey planKey) {
        return planKey.blocking() == isBlocking
                && planKey.root() == root
                && planKey.inPlace() == isInPlace
                && planKey.send().equals(sendBlocks)
                && planKey.receive().equals(receiveBlocks)
                && planKey.unit() == unit()
                && planKey.commutative() == isCommutative()
                && planKey.predefined() == isPredefined();
    }

    public PlanKey planKey() {
        return new PlanKey(
                collective,
                isBlocking,
                root,
                sendBlocks,
                receiveBlocks,
                unit(),
                isCommutative(),
                isPredefined(),
                isInPlace);
    }

    /** An area that shows the type of the data. */
    Region<?> data() {
        return input == Region.EMPTY || output.bytes() > 0 ? output : input;
    }

    private long unit() {
        return reducer == null ? 1 : reducer.unitBytes();
    }

    private boolean isCommutative() {
        return reducer == null || reducer.isCommutative();
    }

    private boolean isPredefined() {
        return reducer == null || reducer.isPredefined();
    }
}
