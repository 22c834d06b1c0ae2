package io.tutti.internal.api;

import static io.tutti.internal.api.Operands.INPUT;
import static io.tutti.internal.api.Operands.OUTPUT;

import io.tutti.PointToPoint;
import io.tutti.buffer.Buffer;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.api.trace.CommunicatorTracer;
import io.tutti.internal.collectives.protocol.CollectiveCall;
import io.tutti.internal.collectives.protocol.CollectiveProtocol;
import io.tutti.internal.collectives.protocol.PlanCache;
import io.tutti.internal.collectives.schedule.Collective;
import io.tutti.internal.collectives.schedule.PlanKey;
import io.tutti.internal.collectives.schedule.RankLayout;
import io.tutti.internal.collectives.selection.Choice;
import io.tutti.internal.data.Region;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Checks the arguments of collectives and turns them into calls, the same way for every form. This class has those
 * that only move data. The regular ones allocate nothing.
 */
public final class CollectiveCalls {
    /** On an intercommunicator, what the root gives as the root. */
    public static final int ROOT = -4;

    public final ReductionCalls reductions = new ReductionCalls(this);
    public final NeighborCalls neighbors = new NeighborCalls(this);

    final CommunicatorState context;
    private final @Nullable CommunicatorTracer tracer;

    /** Taken for the length of a blocking call, so that threads that wrongly overlap cannot share it. */
    private final AtomicReference<@Nullable CollectiveCall> spare = new AtomicReference<>();

    /** Spares each call the context's monitor. Threads may race to set it, since all find the same. */
    private @Nullable CollectiveProtocol protocol;

    public CollectiveCalls(CommunicatorState context) {
        this.context = context;
        tracer = context.tracer().isOn() ? context.tracer() : null;
    }

    /** A call to describe and then {@link #run}. */
    public CollectiveCall blocking() {
        context.checkOpen();
        CollectiveCall call = spare.getAndSet(null);
        return call != null ? call : newCall(true);
    }

    public void run(CollectiveCall call) {
        if (tracer == null) {
            context.run(call);
        } else {
            tracer.run(call);
        }
        call.release();
        spare.setRelease(call);
    }

    /** A call to describe and then start, or ask about. */
    public CollectiveCall newCall(boolean isBlocking) {
        context.checkOpen();
        return new CollectiveCall(protocol(), isBlocking);
    }

    public CollectiveCall barrier(CollectiveCall call) {
        return call.of(Collective.BARRIER, Region.EMPTY, Region.EMPTY).sized(0, 0);
    }

    public CollectiveCall broadcast(CollectiveCall call, @Nullable Buffer<?> data, int root) {
        int at = locate(root);
        Region<?> region = at == PlanKey.NO_ROOT ? Region.EMPTY : Operands.region(data, "buffer");
        if (!isMe(at)) {
            Operands.checkWritable(region);
        }
        return call.of(Collective.BCAST, Region.EMPTY, region)
                .sized(region.bytes(), region.bytes())
                .rootedAt(at);
    }

    public CollectiveCall gather(CollectiveCall call, @Nullable Buffer<?> own, @Nullable Buffer<?> all, int root) {
        return oneAndAll(call, Collective.GATHER, own, all, locate(root));
    }

    public CollectiveCall gatherv(CollectiveCall call, @Nullable Buffer<?> own, @Nullable DividedBuffer all, int root) {
        return oneAndAll(call, Collective.GATHERV, own, all, locate(root));
    }

    public CollectiveCall scatter(CollectiveCall call, @Nullable Buffer<?> all, @Nullable Buffer<?> own, int root) {
        return oneAndAll(call, Collective.SCATTER, own, all, locate(root));
    }

    public CollectiveCall scatterv(
            CollectiveCall call, @Nullable DividedBuffer all, @Nullable Buffer<?> own, int root) {
        return oneAndAll(call, Collective.SCATTERV, own, all, locate(root));
    }

    public CollectiveCall allgather(CollectiveCall call, Buffer<?> own, Buffer<?> all) {
        return oneAndAll(call, Collective.ALLGATHER, own, all, PlanKey.NO_ROOT);
    }

    public CollectiveCall allgatherv(CollectiveCall call, Buffer<?> own, @Nullable DividedBuffer all) {
        return oneAndAll(call, Collective.ALLGATHERV, own, all, PlanKey.NO_ROOT);
    }

    /** A call between one block on each rank, and a buffer of equal blocks on the root or on all. */
    private CollectiveCall oneAndAll(
            CollectiveCall call,
            Collective collective,
            @Nullable Buffer<?> ownBuffer,
            @Nullable Buffer<?> allBuffer,
            int root) {
        boolean scatters = collective == Collective.SCATTER;
        boolean hasOwn = !collective.isRooted() || contributes(root);
        boolean hasAll = !collective.isRooted() || isMe(root);
        Region<?> own = hasOwn ? Operands.region(ownBuffer, scatters ? OUTPUT : INPUT) : Region.EMPTY;
        Region<?> all = hasAll ? Operands.region(allBuffer, scatters ? INPUT : OUTPUT) : Region.EMPTY;
        long items = Operands.itemsPerBlock(all, peers());
        long each = items * all.datatype().size();
        boolean inPlace = false;
        if (hasAll && !layout().isInter()) {
            inPlace = Aliasing.isSame(own, all)
                    || (own.bytes() == each && Aliasing.startsAt(own, all, items * layout().rank()));
            if (!inPlace) {
                Operands.checkFit(
                        scatters ? all : own,
                        scatters ? each : own.bytes(),
                        scatters ? own : all,
                        scatters ? own.bytes() : each);
            }
        }
        long ownBytes = inPlace ? each : own.bytes();
        Region<?> ownArea = inPlace ? Region.EMPTY : own;
        if (scatters) {
            Operands.describe(call, collective, all, ownArea).sized(each, ownBytes);
        } else {
            Operands.describe(call, collective, ownArea, all).sized(ownBytes, each);
        }
        return call.rootedAt(root).inPlace(inPlace);
    }

    /** The same with blocks of any size. */
    private CollectiveCall oneAndAll(
            CollectiveCall call,
            Collective collective,
            @Nullable Buffer<?> ownBuffer,
            @Nullable DividedBuffer division,
            int root) {
        boolean scatters = collective == Collective.SCATTERV;
        boolean hasOwn = !collective.isRooted() || contributes(root);
        boolean hasAll = !collective.isRooted() || isMe(root);
        Region<?> own = hasOwn ? Operands.region(ownBuffer, scatters ? OUTPUT : INPUT) : Region.EMPTY;
        DividedBuffer all =
                hasAll ? Operands.divided(division, peers(), scatters ? INPUT : OUTPUT) : DividedBuffer.NONE;
        boolean inPlace = false;
        if (hasAll && !layout().isInter()) {
            Region<?> block = all.blocks().get(layout().rank());
            inPlace = Aliasing.isSame(own, block);
            Operands.checkFit(scatters ? block : own, scatters ? own : block);
        }
        DividedBuffer one = DividedBuffer.single(inPlace ? Region.EMPTY : own, own.bytes());
        return Operands.describe(call, collective, scatters ? all : one, scatters ? one : all)
                .rootedAt(root)
                .inPlace(inPlace);
    }

    public CollectiveCall alltoall(CollectiveCall call, Buffer<?> send, Buffer<?> receive) {
        Region<?> in = Operands.region(send, INPUT);
        Region<?> out = Operands.region(receive, OUTPUT);
        long sent = Operands.bytesPerBlock(in, peers());
        long received = Operands.bytesPerBlock(out, peers());
        boolean inPlace = false;
        if (!layout().isInter()) {
            inPlace = Aliasing.isSame(in, out);
            Operands.checkFit(in, sent, out, received);
        }
        return Operands.describe(call, Collective.ALLTOALL, inPlace ? Region.EMPTY : in, out)
                .sized(sent, received)
                .inPlace(inPlace);
    }

    public CollectiveCall alltoallv(
            CollectiveCall call, @Nullable DividedBuffer send, @Nullable DividedBuffer receive) {
        return alltoall(call, Collective.ALLTOALLV, send, receive);
    }

    public CollectiveCall alltoallw(
            CollectiveCall call, @Nullable DividedBuffer send, @Nullable DividedBuffer receive) {
        return alltoall(call, Collective.ALLTOALLW, send, receive);
    }

    private CollectiveCall alltoall(
            CollectiveCall call, Collective collective, @Nullable DividedBuffer send, @Nullable DividedBuffer receive) {
        DividedBuffer in = Operands.divided(send, peers(), INPUT);
        DividedBuffer out = Operands.divided(receive, peers(), OUTPUT);
        boolean inPlace = false;
        if (!layout().isInter()) {
            inPlace = in.isSameAs(out);
            Operands.checkFit(in.blocks().get(layout().rank()), out.blocks().get(layout().rank()));
        }
        return Operands.describe(call, collective, inPlace ? DividedBuffer.NONE : in, out)
                .sized(in.sizes(), out.sizes())
                .inPlace(inPlace);
    }

    private CollectiveProtocol protocol() {
        CollectiveProtocol known = protocol;
        if (known == null) {
            known = context.protocol();
            protocol = known;
        }
        return known;
    }

    /** Does something with the communicator's plans, under the progress lock. */
    public <T> T withPlans(Function<PlanCache, T> action) {
        PlanCache plans = plans();
        context.progress.enter();
        try {
            return action.apply(plans);
        } finally {
            context.progress.exit();
        }
    }

    /** Using them needs the progress lock. */
    public PlanCache plans() {
        return protocol().plans();
    }

    public void force(String collective, Choice choice) {
        withPlans(plans -> {
            plans.force(collective, choice);
            return plans;
        });
    }

    /** Does the work between two calls that belong together. If it fails, no rank is left waiting in the second. */
    <T> T between(Supplier<T> work) {
        return between(work, CollectiveProtocol::failureOf);
    }

    /** The same, with the error that the other ranks get for what the work throws. */
    <T> T between(Supplier<T> work, Function<Throwable, MpiException> errorOf) {
        try {
            return work.get();
        } catch (RuntimeException | Error e) {
            CollectiveProtocol abandoned = protocol();
            context.progress.enter();
            try {
                abandoned.abandon(errorOf.apply(e));
            } finally {
                context.progress.exit();
            }
            throw e;
        }
    }

    RankLayout layout() {
        return protocol().layout();
    }

    /** How many ranks this one exchanges blocks with. */
    public int peers() {
        return layout().isInter() ? layout().remoteSize() : layout().size();
    }

    /** Checks the root that the user gave, and returns it as a {@link PlanKey} names it. */
    int locate(int root) {
        boolean isInter = layout().isInter();
        if (root >= 0 && root < peers()) {
            return isInter ? layout().size() + root : root;
        }
        if (isInter && (root == ROOT || root == PointToPoint.PROC_NULL)) {
            return root == ROOT ? layout().rank() : PlanKey.NO_ROOT;
        }
        throw new MpiException(
                ErrorClass.ROOT,
                "the root is %d, but the %sranks are 0 to %d".formatted(root, isInter ? "remote " : "", peers() - 1));
    }

    /** Whether this rank is the root that the user gave. */
    public boolean isRoot(int root) {
        return isMe(locate(root));
    }

    boolean isMe(int located) {
        return located == layout().rank();
    }

    /** Whether this rank has data for the root or from it. In the root's group of an intercommunicator none has. */
    boolean contributes(int located) {
        return !layout().isInter() || located >= layout().size();
    }
}
