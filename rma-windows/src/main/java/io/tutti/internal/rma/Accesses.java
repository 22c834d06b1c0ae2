package io.tutti.internal.rma;

import io.tutti.buffer.Datatype;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.data.Element;
import io.tutti.internal.data.Reducer;
import io.tutti.internal.data.Region;
import io.tutti.internal.data.TypeMap;
import io.tutti.internal.runtime.progress.Operation;
import io.tutti.op.Op;
import io.tutti.op.Operator;
import org.jspecify.annotations.Nullable;

/**
 * Checks a program's operations and hands them to their targets. Where the target's type is null, the elements of the
 * origin's buffer lie there one after another, and the count is ignored.
 */
public final class Accesses {
    private final Epochs epochs;

    Accesses(Epochs epochs) {
        this.epochs = epochs;
    }

    public void put(Region<?> data, int rank, long displacement, long count, @Nullable Datatype<?> type) {
        Target target = epochs.target(rank);
        if (type == null && target instanceof MappedTarget near && isPlain(data)) {
            Region.copy(data, 0, near.store.memory, near.offsetOf(displacement, data.bytes()), data.bytes());
            return;
        }
        Extent extent = extent(target, displacement, count, type, data);
        checkMatch(data, extent, data.bytes() <= extent.bytes());
        if (data.bytes() > 0) {
            target.put(data, extent);
        }
    }

    public void get(Region<?> into, int rank, long displacement, long count, @Nullable Datatype<?> type) {
        Target target = epochs.target(rank);
        checkWritable(into);
        if (type == null && target instanceof MappedTarget near && isPlain(into)) {
            Region.copy(near.store.memory, near.offsetOf(displacement, into.bytes()), into, 0, into.bytes());
            return;
        }
        Extent extent = extent(target, displacement, count, type, into);
        checkMatch(into, extent, extent.bytes() <= into.bytes());
        if (extent.bytes() > 0) {
            target.get(into, extent);
        }
    }

    private static boolean isPlain(Region<?> data) {
        return data.isContiguous() && ((TypeMap<?>) data.datatype()).isPredefined();
    }

    /** Gets the whole elements that lie within the window, and pads the rest of the buffer. */
    public void getPadded(Region<?> into, int rank, long displacement, boolean withNaN) {
        Target target = epochs.target(rank);
        checkWritable(into);
        Extent wanted = Extent.like(0, into);
        long padding = withNaN ? notANumber(wanted.type().unit()) : 0;
        if (target.part.isDynamic()) {
            throw new MpiException(ErrorClass.RMA_FLAVOR, "a dynamic window has no end to pad from");
        }
        long lastDisplacement = target.part.bytes() / target.part.unit();
        long offset = target.offsetOf(Math.min(displacement, lastDisplacement), 0);
        long room = displacement > lastDisplacement ? 0 : target.part.bytes() - offset;
        Extent within =
                new Extent(offset, Math.min(wanted.count(), room / wanted.type().extent()), wanted.type());
        Bits.fill(into, within.bytes(), wanted.type().unit().wordBytes(), padding);
        if (within.count() > 0) {
            target.get(into, within);
        }
    }

    private static long notANumber(Element element) {
        return switch (element) {
            case DOUBLE, DOUBLE_COMPLEX -> Double.doubleToRawLongBits(Double.NaN);
            case FLOAT, FLOAT_COMPLEX -> Float.floatToRawIntBits(Float.NaN);
            case FLOAT16 -> 0x7e00;
            case BFLOAT16 -> 0x7fc0;
            default -> throw new MpiException(ErrorClass.TYPE, "cannot pad " + element + " elements with NaN");
        };
    }

    /** With a result, this is a get-accumulate, and {@code NO_OP} then ignores the operand. */
    public void accumulate(
            Region<?> operand,
            @Nullable Region<?> result,
            int rank,
            long displacement,
            long count,
            @Nullable Datatype<?> type,
            Op<?> op) {
        Target target = epochs.target(rank);
        if (type == null && result != null && target instanceof MappedTarget && isIntegerAtomic(operand, result, op)) {
            AtomicType word = result.bytes() == Long.BYTES ? AtomicType.LONG : AtomicType.INT;
            long offset = target.offsetOf(displacement, word.bytes());
            Bits.set(result, target.fetchAndOp(offset, word, op.operator(), Bits.of(operand)));
            return;
        }
        Extent extent = extent(target, displacement, count, type, result != null ? result : operand);
        Reducer reducer = Reducer.of(op, type != null ? type : extent.type());
        if (!reducer.isPredefined()) {
            throw new MpiException(ErrorClass.OP, "an accumulate takes only predefined operators");
        }
        Region<?> used = result != null && !Update.needsOperand(reducer) ? result : operand;
        checkSameElements(used, extent);
        if (result != null) {
            checkWritable(result);
            checkSameElements(result, extent);
        }
        if (extent.bytes() > 0) {
            target.accumulate(new Update(extent, 0, extent.bytes(), reducer, used, result));
        }
    }

    /** Whether a get-accumulate is a valid add, exchange or get of one integer, which needs no reducer. */
    private static boolean isIntegerAtomic(Region<?> operand, Region<?> result, @Nullable Op<?> op) {
        Datatype<?> type = result.datatype();
        if (op == null || !(type.equals(Datatype.LONG) || type.equals(Datatype.INT))) {
            return false;
        }
        Operator operator = op.operator();
        return (operator == Operator.SUM || operator == Operator.REPLACE || operator == Operator.NO_OP)
                && (op.arrayType() == Object.class || op.arrayType() == type.arrayType())
                && operand.datatype().equals(type)
                && operand.count() == 1
                && result.count() == 1
                && result.isWritable();
    }

    public void compareAndSwap(Region<?> expected, Region<?> value, Region<?> result, int rank, long displacement) {
        Target target = epochs.target(rank);
        Extent cell = extent(target, displacement, 0, null, value);
        if (!cell.isOneWord()) {
            throw new MpiException(ErrorClass.TYPE, "can swap one element of a single word, but not " + value);
        }
        checkSameElements(expected, cell);
        checkSameElements(result, cell);
        checkWritable(result);
        Bits.set(result, target.compareAndSwap(cell, Bits.of(expected), Bits.of(value)));
    }

    public long fetchAndOp(int rank, long displacement, AtomicType word, Operator operator, long operand) {
        Target target = epochs.target(rank);
        return target.fetchAndOp(target.offsetOf(displacement, word.bytes()), word, operator, operand);
    }

    public long compareAndSwap(int rank, long displacement, AtomicType word, long expected, long value) {
        Target target = epochs.target(rank);
        long offset = target.offsetOf(displacement, word.bytes());
        return target instanceof MappedTarget near && Bits.isAligned(offset, word.bytes())
                ? near.compareAndSwap(offset, word.bytes(), expected, value)
                : target.compareAndSwap(new Extent(offset, 1, word.type()), expected, value);
    }

    /** Puts, and then updates a {@code long}. A target serves an origin in order, so the signal never comes first. */
    public void putSignal(Region<?> data, int rank, long displacement, long signalAt, Operator operator, long value) {
        Target target = epochs.target(rank);
        long offset = target.offsetOf(signalAt, Long.BYTES);
        put(data, rank, displacement, 0, null);
        if (target instanceof MappedTarget) {
            target.fetchAndOp(offset, AtomicType.LONG, operator, value);
        } else {
            target.accumulate(Update.ofWord(offset, AtomicType.LONG, operator, value, null));
            target.state.runLocked(target.state.messaging::flush);
        }
    }

    /** An operation that ends when the buffers of all earlier operations on a target are the program's again. */
    public Operation completion(int rank) {
        return epochs.target(rank).queue.completion();
    }

    private static Extent extent(
            Target target, long displacement, long count, @Nullable Datatype<?> type, Region<?> data) {
        long offset = target.offsetOf(displacement, 0);
        Extent extent = type == null ? Extent.like(offset, data) : new Extent(offset, count, TypeMap.of(type));
        extent.checkWithin(target.part.bytes());
        return extent;
    }

    private static void checkMatch(Region<?> origin, Extent extent, boolean fits) {
        Element own = TypeMap.of(origin.datatype()).unit();
        Element theirs = extent.type().unit();
        if (own != theirs && isTyped(own) && isTyped(theirs)) {
            throw mismatch(ErrorClass.TYPE, origin, extent);
        }
        if (!fits) {
            throw mismatch(ErrorClass.TRUNCATE, origin, extent);
        }
    }

    private static boolean isTyped(Element element) {
        return element != Element.BYTE && element != Element.PACKED && element != Element.MIXED;
    }

    private static void checkSameElements(Region<?> origin, Extent extent) {
        if (TypeMap.of(origin.datatype()).unit() != extent.type().unit()) {
            throw mismatch(ErrorClass.TYPE, origin, extent);
        }
        if (origin.bytes() != extent.bytes()) {
            throw mismatch(ErrorClass.COUNT, origin, extent);
        }
    }

    private static MpiException mismatch(ErrorClass errorClass, Region<?> origin, Extent extent) {
        return new MpiException(
                errorClass, "%s does not match the target's %d x %s".formatted(origin, extent.count(), extent.type()));
    }

    private static void checkWritable(Region<?> into) {
        if (!into.isWritable()) {
            throw new MpiException(ErrorClass.BUFFER, "cannot get into " + into + ", which is read-only");
        }
    }
}
