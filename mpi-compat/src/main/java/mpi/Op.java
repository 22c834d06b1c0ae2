package mpi;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.op.Operator;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An operator for reductions. Each works in both dialects. */
public final class Op implements Freeable {
    private final io.tutti.op.@Nullable Op<Object> predefined;
    private final @Nullable UserFunction function;
    private final @Nullable User_function mpjFunction;
    private final boolean isCommutative;
    private boolean isNull;

    Op(Operator operator) {
        this(operator.untyped(), null, null, operator.untyped().isCommutative());
    }

    /** Makes an operator of a function. Unless it commutes, it is applied in rank order. */
    public Op(UserFunction function, boolean commute) {
        this(null, function, null, commute);
    }

    /** Makes an operator of a function. Unless it commutes, it is applied in rank order. */
    public Op(User_function function, boolean commute) {
        this(null, null, function, commute);
    }

    private Op(
            io.tutti.op.@Nullable Op<Object> predefined,
            @Nullable UserFunction function,
            @Nullable User_function mpjFunction,
            boolean isCommutative) {
        this.predefined = predefined;
        this.function = function;
        this.mpjFunction = mpjFunction;
        this.isCommutative = isCommutative;
        isNull = predefined == null && function == null && mpjFunction == null;
    }

    private static Op checked(@Nullable Op op) {
        if (op == null || op.isNull) {
            throw new MpiException(ErrorClass.OP, "the operator is null or freed");
        }
        return op;
    }

    /** Tutti's operator, which hands the program's own datatype object to its function. */
    static io.tutti.op.Op<Object> on(Op op, Datatype type) {
        io.tutti.op.Op<Object> known = checked(op).predefined;
        return known != null
                ? known
                : io.tutti.op.Op.ofItems(
                        (in, inOut, count, layout) -> op.apply(in, inOut, count, type, layout), op.isCommutative);
    }

    /** The operator, if it can combine objects. */
    static Op onObjects(Op op) {
        if (checked(op).predefined != null) {
            throw new MpiException(ErrorClass.OP, op.predefined + " does not apply to MPI.OBJECT");
        }
        return op;
    }

    private void apply(Object in, Object inOut, int count, Datatype type, io.tutti.buffer.Datatype<Object> layout) {
        boolean takesArrays = mpjFunction != null || type.base == Base.BOOLEAN;
        if (takesArrays && in.getClass() == type.base.arrayType) {
            applyToArrays(in, inOut, count, type);
            return;
        }
        int bytes = Math.toIntExact(spanBytes(count, layout));
        Base base = takesArrays ? type.base : Base.BYTE;
        boolean isAsWanted = in.getClass() == base.arrayType;
        Object left = isAsWanted ? in : Views.copy(in, base.newArray(bytes), bytes);
        Object right = isAsWanted ? inOut : Views.copy(inOut, base.newArray(bytes), bytes);
        if (takesArrays) {
            applyToArrays(left, right, count, type);
        } else {
            Objects.requireNonNull(function).call(wrap(left, bytes), wrap(right, bytes), count, type);
        }
        if (!isAsWanted) {
            Views.copy(right, inOut, bytes);
        }
    }

    /** How much memory a function may look at: whole extents, and any data past the last. */
    static long spanBytes(int count, io.tutti.buffer.Datatype<?> layout) {
        long lastEnd = Math.max(layout.extent(), Math.max(0, layout.trueLowerBound()) + layout.trueExtent());
        return (count - 1) * layout.extent() + lastEnd;
    }

    private static ByteBuffer wrap(Object array, int bytes) {
        return ByteBuffer.wrap((byte[]) array, 0, bytes).slice().order(ByteOrder.nativeOrder());
    }

    void applyToArrays(Object in, Object inOut, int count, Datatype type) {
        if (mpjFunction != null) {
            mpjFunction.Call(in, 0, inOut, 0, count, type);
        } else {
            Objects.requireNonNull(function).call(in, inOut, count, type);
        }
    }

    /** Returns whether the operands may change places. */
    public boolean isCommutative() {
        return isCommutative;
    }

    /** Makes this object null. Predefined operators refuse. */
    @Override
    public void free() {
        if (mpjFunction == null) {
            Job.run(() -> {
                if (checked(this).predefined != null) {
                    throw new MpiException(ErrorClass.OP, predefined + " is predefined and cannot be freed");
                }
            });
        }
        isNull = true;
    }

    /** Returns whether it was freed. */
    public boolean isNull() {
        return isNull;
    }
}
