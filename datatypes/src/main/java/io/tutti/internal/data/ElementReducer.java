package io.tutti.internal.data;

import io.tutti.op.Operator;
import org.jspecify.annotations.Nullable;

/** Feeds a {@link Kernel}: in place if the operands are its arrays at one index, and else through {@link Staging}. */
final class ElementReducer extends Reducer {
    private static final int ELEMENTS = Element.ALL.size();

    /** The predefined reducers, by operator and element. Building all of them at start would cost too many classes. */
    private static final @Nullable Reducer[] CACHE = new Reducer[Operator.values().length * ELEMENTS];

    private final Kernel kernel;
    private final Primitive primitive;
    private final int stageBytes;

    ElementReducer(int code, int unitBytes, boolean commutative, Primitive primitive, Kernel kernel) {
        super(code, unitBytes, commutative);
        this.kernel = kernel;
        this.primitive = primitive;
        this.stageBytes = Staging.BYTES / unitBytes * unitBytes;
    }

    @SuppressWarnings("EnumOrdinal") // codes and table indices
    static @Nullable Reducer predefined(Operator operator, Element element) {
        int slot = operator.ordinal() * ELEMENTS + element.code;
        Reducer reducer = CACHE[slot];
        if (reducer == null) {
            Kernel kernel = Kernels.predefined(operator, element);
            if (kernel != null) {
                // Threads may race here: reducers are immutable and equivalent.
                reducer = new ElementReducer(
                        operator.ordinal(),
                        element.size(),
                        operator.untyped().isCommutative(),
                        element.primitive,
                        kernel);
                CACHE[slot] = reducer;
            }
        }
        return reducer;
    }

    static @Nullable Reducer user(UserOp<?> op, Element element) {
        if (op.arrayType() != element.primitive.arrayType
                || element.size() != element.wordBytes()
                || element == Element.MIXED) {
            return null;
        }
        return new ElementReducer(USER, element.size(), op.commutative(), element.primitive, new Loops(op.function()));
    }

    @Override
    void apply(
            Region<?> left,
            long leftOffset,
            Region<?> right,
            long rightOffset,
            Region<?> out,
            long outOffset,
            long bytes) {
        long at = out.address() + outOffset;
        Object leftArray = arrayAt(left, leftOffset, at);
        Object rightArray = arrayAt(right, rightOffset, at);
        Object outArray = arrayAt(out, outOffset, at);
        long start = at - primitive.base;
        if (leftArray != null && rightArray != null && outArray != null && (start & (primitive.width - 1)) == 0) {
            kernel.apply(leftArray, rightArray, outArray, (int) (start >> primitive.shift), (int)
                    ((start + bytes) >> primitive.shift));
            return;
        }
        Object[] stage = Staging.borrow(primitive);
        for (long done = 0; done < bytes; done += stageBytes) {
            int step = (int) Math.min(stageBytes, bytes - done);
            left.read(leftOffset + done, stage[0], primitive.base, step);
            right.read(rightOffset + done, stage[1], primitive.base, step);
            kernel.apply(stage[0], stage[1], stage[0], 0, step >> primitive.shift);
            out.write(outOffset + done, stage[0], primitive.base, step);
        }
        Staging.giveBack(primitive, stage);
    }

    private @Nullable Object arrayAt(Region<?> region, long offset, long address) {
        Object base = region.base();
        return base != null
                        && base.getClass() == primitive.arrayType
                        && region.isContiguous()
                        && region.address() + offset == address
                ? base
                : null;
    }
}
