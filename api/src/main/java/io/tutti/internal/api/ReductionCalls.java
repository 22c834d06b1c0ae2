package io.tutti.internal.api;

import static io.tutti.internal.api.Operands.INPUT;
import static io.tutti.internal.api.Operands.OUTPUT;

import io.tutti.buffer.Buffer;
import io.tutti.buffer.Datatype;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.collectives.protocol.CollectiveCall;
import io.tutti.internal.collectives.schedule.Blocks;
import io.tutti.internal.collectives.schedule.Collective;
import io.tutti.internal.collectives.schedule.PlanKey;
import io.tutti.internal.collectives.schedule.RankLayout;
import io.tutti.internal.data.Reducer;
import io.tutti.internal.data.Region;
import io.tutti.op.Op;
import java.util.Arrays;
import java.util.Objects;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The {@link CollectiveCalls} that combine data. */
public final class ReductionCalls {
    private final CollectiveCalls calls;

    ReductionCalls(CollectiveCalls calls) {
        this.calls = calls;
    }

    public CollectiveCall reduce(
            CollectiveCall call, @Nullable Buffer<?> input, @Nullable Buffer<?> result, Op<?> op, int root) {
        int at = calls.locate(root);
        if (at == PlanKey.NO_ROOT) {
            return call.of(Collective.REDUCE, Region.EMPTY, Region.EMPTY).sized(0, 0);
        }
        Region<?> in = calls.contributes(at) ? Operands.region(input, INPUT) : null;
        Region<?> out = calls.isMe(at) ? Operands.region(result, OUTPUT) : null;
        return whole(call, Collective.REDUCE, in, out, op).rootedAt(at);
    }

    public CollectiveCall allreduce(CollectiveCall call, Buffer<?> input, Buffer<?> result, Op<?> op) {
        return whole(call, Collective.ALLREDUCE, Operands.region(input, INPUT), Operands.region(result, OUTPUT), op);
    }

    public CollectiveCall scan(CollectiveCall call, Buffer<?> input, Buffer<?> result, Op<?> op) {
        return prefix(call, Collective.SCAN, input, result, op);
    }

    public CollectiveCall exscan(CollectiveCall call, Buffer<?> input, Buffer<?> result, Op<?> op) {
        return prefix(call, Collective.EXSCAN, input, result, op);
    }

    private CollectiveCall prefix(
            CollectiveCall call, Collective collective, Buffer<?> input, Buffer<?> result, Op<?> op) {
        if (calls.layout().isInter()) {
            throw new MpiException(ErrorClass.COMM, "an intercommunicator has no scans");
        }
        return whole(call, collective, Operands.region(input, INPUT), Operands.region(result, OUTPUT), op);
    }

    /** A reduction whose result is as long as its input. A rank may lack one of the two. */
    private CollectiveCall whole(
            CollectiveCall call, Collective collective, @Nullable Region<?> in, @Nullable Region<?> out, Op<?> op) {
        Region<?> vector = in == null ? Objects.requireNonNull(out) : in;
        long bytes = describe(call, collective, in, out, op, vector.bytes()).vectorBytes();
        return call.sized(bytes, bytes);
    }

    public CollectiveCall reduceScatterBlock(CollectiveCall call, Buffer<?> input, Buffer<?> result, Op<?> op) {
        Region<?> in = Operands.region(input, INPUT);
        int ranks = calls.layout().size();
        long ownBytes = Operands.bytesPerBlock(in, ranks);
        describe(call, Collective.REDUCE_SCATTER_BLOCK, in, Operands.region(result, OUTPUT), op, ownBytes);
        return call.sized(0, call.vectorBytes() / ranks);
    }

    public CollectiveCall reduceScatter(
            CollectiveCall call, Buffer<?> input, Buffer<?> result, long[] counts, Op<?> op) {
        Region<?> in = Operands.region(input, INPUT);
        RankLayout layout = calls.layout();
        if (Arguments.present(counts, "array of counts").length != layout.size()
                || LongStream.of(counts).anyMatch(count -> count < 0 || count > in.count())
                || LongStream.of(counts).sum() != in.count()) {
            throw new MpiException(
                    ErrorClass.COUNT,
                    "the counts %s do not divide %s among %d ranks"
                            .formatted(Arrays.toString(counts), in, layout.size()));
        }
        long ownBytes = counts[layout.rank()] * in.datatype().size();
        describe(call, Collective.REDUCE_SCATTER, in, Operands.region(result, OUTPUT), op, ownBytes);
        long itemBytes = call.vectorBytes() / Math.max(1, in.count());
        return call.sized(Blocks.NONE, Blocks.of(counts.length, rank -> counts[rank] * itemBytes));
    }

    private CollectiveCall describe(
            CollectiveCall call,
            Collective collective,
            @Nullable Region<?> input,
            @Nullable Region<?> result,
            Op<?> op,
            long resultBytes) {
        Region<?> in = input == null ? Region.EMPTY : input;
        Region<?> out = result == null ? Region.EMPTY : result;
        boolean inPlace = false;
        if (input != null && result != null) {
            inPlace = Aliasing.isSame(in, out) && !calls.layout().isInter();
            if (in.elementCode() != out.elementCode() && resultBytes > 0) {
                throw new MpiException(ErrorClass.TYPE, "cannot reduce " + in + " into " + out);
            }
            if (out.bytes() != resultBytes && !inPlace) {
                throw new MpiException(
                        ErrorClass.COUNT,
                        "cannot reduce %s into %s: the result has %d bytes".formatted(in, out, resultBytes));
            }
        }
        Datatype<?> type = (input == null ? out : in).datatype();
        Operands.describe(call, collective, inPlace ? Region.EMPTY : in, out);
        // The first rank of an exscan has no result.
        boolean keepsResult = collective == Collective.EXSCAN && calls.layout().rank() == 0;
        Op<?> combining = op;
        Runnable finish = () -> {};
        if (op instanceof Average<?> average) {
            combining = average.sum();
            long bytes = keepsResult ? 0 : Math.min(out.bytes(), resultBytes);
            finish = average.division(type, out, bytes, termsOf(collective));
        }
        if (combining instanceof ConvertingOperator<?> recoding) {
            Region<?> target = out.bytes() > resultBytes ? out.slice(0, resultBytes / type.size()) : out;
            return recoding.describe(call, collective, type, in, target, keepsResult, finish);
        }
        return call.inPlace(inPlace).reducing(Reducer.of(combining, type)).converting(() -> {}, finish);
    }

    /** How many ranks' inputs make up this rank's result. */
    private int termsOf(Collective collective) {
        return switch (collective) {
            case SCAN -> calls.layout().rank() + 1;
            case EXSCAN -> calls.layout().rank();
            default -> calls.context.addressees().size();
        };
    }
}
