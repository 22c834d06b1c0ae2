package io.tutti.internal.rma;

import io.tutti.buffer.Datatype;
import io.tutti.internal.data.Reducer;
import io.tutti.internal.data.Region;
import io.tutti.op.LongOp;
import io.tutti.op.Operator;
import org.jspecify.annotations.Nullable;

/**
 * An accumulate on a range of an extent's packed bytes. The operand and the result cover just that range.
 *
 * @param result gets the old values, if they are wanted
 */
record Update(
        Extent extent,
        long from,
        long length,
        Reducer reducer,
        Region<?> operand,
        @Nullable Region<?> result) {
    private static final int NO_OP = Reducer.of(LongOp.NO_OP, Datatype.LONG).code();

    static Update ofWord(long offset, AtomicType word, Operator operator, long operand, @Nullable Region<?> result) {
        Reducer reducer = Reducer.of(operator.untyped(), word.type());
        Extent cell = new Extent(offset, 1, word.type());
        return new Update(cell, 0, word.bytes(), reducer, Bits.cell(word.bytes(), operand), result);
    }

    static boolean needsOperand(Reducer reducer) {
        return reducer.code() != NO_OP;
    }

    /** Whether every element is sure to lie at a multiple of its width. */
    boolean isAligned(int width) {
        return Bits.isAligned(extent.offset() | from | length, width)
                && extent.type().areRunsAligned(extent.count(), width);
    }

    /** Applies a part of this update to the extent's memory, which nobody else may be updating. */
    void applyAlone(Region<?> memory, long at, long bytes) {
        if (result != null) {
            Region.copy(memory, from + at, result, at, bytes);
        }
        if (needsOperand(reducer)) {
            reducer.combine(operand, at, memory, from + at, memory, from + at, bytes);
        }
    }
}
