package io.tutti.internal.api;

import io.tutti.buffer.Buffer;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.collectives.protocol.Call;
import io.tutti.internal.collectives.schedule.Collective;
import io.tutti.internal.data.Reducer;
import io.tutti.internal.data.Region;
import io.tutti.op.Op;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Checks the arguments of collectives and turns them into calls, the same way for every form. */
public final class CollectiveCalls {
    private final Context context;

    /** Taken for the length of a blocking call, so that threads that wrongly overlap cannot share it. */
    private final AtomicReference<@Nullable Call> spare = new AtomicReference<>();

    public CollectiveCalls(Context context) {
        this.context = context;
    }

    /** A call to describe and then {@link #run}. */
    public Call blocking() {
        Call call = spare.getAndSet(null);
        return call != null ? call : new Call(context.protocol(), true);
    }

    public void run(Call call) {
        context.run(call);
        call.release();
        spare.setRelease(call);
    }

    /** A call to describe and then start. */
    public Call nonBlocking() {
        return new Call(context.protocol(), false);
    }

    public Call barrier(Call call) {
        return call.of(Collective.BARRIER, Region.EMPTY, Region.EMPTY).sized(0, 0);
    }

    public Call broadcast(Call call, Buffer<?> data, int root) {
        Region<?> region = isRoot(root) ? Region.of(data) : Context.writable(data);
        return call.of(Collective.BCAST, Region.EMPTY, region)
                .sized(region.bytes(), region.bytes())
                .rootedAt(root);
    }

    public Call reduce(Call call, Buffer<?> input, @Nullable Buffer<?> result, Op<?> op, int root) {
        if (isRoot(root)) {
            return reduction(call, Collective.REDUCE, input, result, op).rootedAt(root);
        }
        Region<?> own = Region.of(input);
        return call.of(Collective.REDUCE, own, Region.EMPTY)
                .sized(own.bytes(), own.bytes())
                .reducing(Reducer.of(op, input.datatype()))
                .rootedAt(root);
    }

    public Call allreduce(Call call, Buffer<?> input, Buffer<?> result, Op<?> op) {
        return reduction(call, Collective.ALLREDUCE, input, result, op);
    }

    private static Call reduction(
            Call call, Collective collective, Buffer<?> input, @Nullable Buffer<?> result, Op<?> op) {
        if (result == null) {
            throw new MpiException(ErrorClass.BUFFER, "this rank needs a buffer for the result");
        }
        Region<?> in = Region.of(input);
        Region<?> out = Context.writable(result);
        if (in.bytes() != out.bytes()) {
            throw new MpiException(ErrorClass.COUNT, "cannot reduce " + in + " into " + out);
        }
        boolean inPlace = in == out
                || (in.isContiguous()
                        && out.isContiguous()
                        && in.base() == out.base()
                        && in.address() == out.address());
        return call.of(collective, inPlace ? Region.EMPTY : in, out)
                .sized(in.bytes(), in.bytes())
                .inPlace(inPlace)
                .reducing(Reducer.of(op, input.datatype()));
    }

    private boolean isRoot(int root) {
        return context.checkRank(root, "root", ErrorClass.ROOT) == context.rank();
    }
}
