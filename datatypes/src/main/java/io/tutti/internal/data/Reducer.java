package io.tutti.internal.data;

import io.tutti.buffer.Datatype;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.op.Op;
import io.tutti.op.Operator;
import java.util.List;

/** An operator bound to a datatype. It combines packed streams, and is thread-safe. */
public abstract class Reducer {
    private static final List<Operator> OPERATORS = List.of(Operator.values());
    static final int USER = OPERATORS.indexOf(Operator.USER);
    static final int EXACT_SUM = 63;

    private final int code;
    private final int unitBytes;
    private final boolean commutative;

    Reducer(int code, int unitBytes, boolean commutative) {
        this.code = code;
        this.unitBytes = unitBytes;
        this.commutative = commutative;
    }

    /** Binds an operator, or throws {@code OP} if it does not apply to the type. */
    public static Reducer of(Op<?> op, Datatype<?> type) {
        if (op == null) {
            throw new MpiException(ErrorClass.OP, "the operator is null");
        }
        TypeMap<?> map = TypeMap.of(type);
        Class<?> arrayType = op.arrayType();
        Reducer reducer = null;
        if (op instanceof UserOp<?> user) {
            reducer = user.function() instanceof Op.ItemFunction<?> function
                    ? ItemReducer.of(function, map, user.commutative())
                    : ElementReducer.user(user, map.unit());
        } else if (arrayType == map.primitive.arrayType
                || arrayType == map.unit().primitive.arrayType
                || arrayType == Object.class) {
            reducer = ElementReducer.predefined(op.operator(), map.unit());
        }
        if (reducer == null) {
            String on = arrayType == Object.class ? "" : " on " + arrayType.getSimpleName();
            throw new MpiException(ErrorClass.OP, op + on + " does not apply to " + type);
        }
        return reducer;
    }

    public static void reduceLocal(Op<?> op, Region<?> in, Region<?> inOut) {
        if (TypeMap.of(in.datatype()).unit() != TypeMap.of(inOut.datatype()).unit()) {
            throw new MpiException(ErrorClass.TYPE, "cannot reduce " + in + " into " + inOut);
        }
        if (in.bytes() != inOut.bytes()) {
            throw new MpiException(ErrorClass.COUNT, "cannot reduce " + in + " into " + inOut);
        }
        of(op, inOut.datatype()).combine(in, 0, inOut, 0, inOut, 0, in.bytes());
    }

    /** Names any {@link #code()}, also one that is not valid. */
    public static String name(int code) {
        if (code == EXACT_SUM) {
            return "EXACT_SUM";
        }
        return code >= 0 && code < OPERATORS.size() ? OPERATORS.get(code).name() : "unknown operator " + code;
    }

    /** Returns the predefined operator that a peer named by its codes, or throws {@code OP} if there is none. */
    public static Reducer ofCodes(int code, byte unitCode) {
        boolean known = code >= 0 && code < OPERATORS.size() && unitCode >= 0 && unitCode < Element.ALL.size();
        Reducer reducer = known ? ElementReducer.predefined(OPERATORS.get(code), Element.ALL.get(unitCode)) : null;
        if (reducer == null) {
            throw new MpiException(ErrorClass.OP, name(code) + " does not apply to " + Elements.name(unitCode));
        }
        return reducer;
    }

    /** Returns a number from 0 to 63 that is the same on all ranks. All user operators share one. */
    public final int code() {
        return code;
    }

    public final boolean isCommutative() {
        return commutative;
    }

    public final boolean isPredefined() {
        return code != USER;
    }

    /** Returns the packed size of the smallest piece that can be combined alone. */
    public final int unitBytes() {
        return unitBytes;
    }

    /**
     * Sets {@code out = left op right} over {@code bytes}, a multiple of the unit, at packed offsets. The output may be
     * the very range of either operand, but must not overlap them otherwise.
     */
    public final void combine(
            Region<?> left,
            long leftOffset,
            Region<?> right,
            long rightOffset,
            Region<?> out,
            long outOffset,
            long bytes) {
        left.checkRange(leftOffset, bytes);
        right.checkRange(rightOffset, bytes);
        out.checkWrite(outOffset, bytes);
        // Most units are powers of two, which spares the division.
        if ((Integer.bitCount(unitBytes) == 1 ? bytes & (unitBytes - 1) : bytes % unitBytes) != 0) {
            throw new MpiException(ErrorClass.COUNT, bytes + " bytes are not whole units of " + unitBytes);
        }
        if (bytes > 0) {
            apply(left, leftOffset, right, rightOffset, out, outOffset, bytes);
        }
    }

    abstract void apply(
            Region<?> left,
            long leftOffset,
            Region<?> right,
            long rightOffset,
            Region<?> out,
            long outOffset,
            long bytes);
}
