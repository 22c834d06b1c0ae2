package io.tutti.internal.data;

import io.tutti.op.Op;
import org.jspecify.annotations.Nullable;

/** Runs a user's function on whole items, which it unpacks in batches into arrays laid out by their type. */
final class ItemReducer<A> extends Reducer {
    private static final long BATCH_BYTES = 1 << 16;

    private final Op.ItemFunction<A> function;
    private final TypeMap<A> type;

    private ItemReducer(Op.ItemFunction<A> function, TypeMap<A> type, boolean commutative) {
        super(USER, (int) Math.max(1, type.size()), commutative);
        this.function = function;
        this.type = type;
    }

    @SuppressWarnings("unchecked") // the public signatures give an operator and its buffer one type of array
    static <A> @Nullable Reducer of(Op.ItemFunction<?> function, TypeMap<A> type, boolean commutative) {
        return type.size() > Integer.MAX_VALUE
                ? null
                : new ItemReducer<>((Op.ItemFunction<A>) function, type, commutative);
    }

    @Override
    @SuppressWarnings("unchecked") // the type's primitive is that of A
    void apply(
            Region<?> left,
            long leftOffset,
            Region<?> right,
            long rightOffset,
            Region<?> out,
            long outOffset,
            long bytes) {
        long items = bytes / type.size();
        // Items that interleave or run backwards go one at a time.
        long batch = type.extent < type.trueExtent() ? 1 : Math.min(items, Math.max(1, BATCH_BYTES / type.extent));
        long origin = Math.max(0, -type.layout.low);
        long span = origin + (batch - 1) * type.extent + Math.max(type.layout.high, type.extent);
        A in = (A) Regions.newArray(type.primitive, span);
        A inOut = (A) Regions.newArray(type.primitive, span);
        Region<A> inItems = Regions.untyped(in, origin, batch, type);
        Region<A> inOutItems = Regions.untyped(inOut, origin, batch, type);
        for (long first = 0; first < items; first += batch) {
            long count = Math.min(batch, items - first);
            long at = first * type.size();
            Region.copy(left, leftOffset + at, inItems, 0, count * type.size());
            Region.copy(right, rightOffset + at, inOutItems, 0, count * type.size());
            function.apply(in, inOut, (int) count, type);
            Region.copy(inOutItems, 0, out, outOffset + at, count * type.size());
        }
    }
}
