package io.tutti.internal.rma;

import io.tutti.buffer.Datatype;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.data.TypeMap;
import io.tutti.op.Operator;
import java.lang.ref.Reference;
import org.agrona.UnsafeApi;

/** The types of typed atomics. A value travels as its bits, sign-extended to a {@code long}. */
public enum AtomicType {
    INT,
    LONG,
    FLOAT,
    DOUBLE;

    TypeMap<?> type() {
        Datatype<?> type =
                switch (this) {
                    case INT -> Datatype.INT;
                    case LONG -> Datatype.LONG;
                    case FLOAT -> Datatype.FLOAT;
                    case DOUBLE -> Datatype.DOUBLE;
                };
        return TypeMap.of(type);
    }

    int bytes() {
        return this == LONG || this == DOUBLE ? Long.BYTES : Integer.BYTES;
    }

    /** Applies an operator atomically at an aligned address within {@code owner}, and returns the old value. */
    @SuppressWarnings("ReachabilityFenceUsage") // an access that throws has not touched memory
    long fetchAndOp(Object owner, long address, Operator operator, long operand) {
        long old;
        if (operator == Operator.SUM && this == LONG) {
            old = UnsafeApi.getAndAddLong(null, address, operand);
        } else if (operator == Operator.SUM && this == INT) {
            old = UnsafeApi.getAndAddInt(null, address, (int) operand);
        } else {
            old = update(address, operator, operand);
        }
        Reference.reachabilityFence(owner);
        return old;
    }

    private long update(long address, Operator operator, long operand) {
        long seen = Bits.load(null, address, bytes());
        if (operator == Operator.NO_OP) {
            return seen;
        }
        long expected;
        do {
            expected = seen;
            seen = Bits.compareAndExchange(address, bytes(), expected, combine(operator, operand, expected));
        } while (seen != expected);
        return seen;
    }

    private long combine(Operator operator, long left, long right) {
        if (operator == Operator.REPLACE) {
            return left;
        }
        return switch (this) {
            case INT, LONG -> ofIntegers(operator, left, right);
            case DOUBLE ->
                Double.doubleToRawLongBits(
                        ofReals(operator, Double.longBitsToDouble(left), Double.longBitsToDouble(right)));
            // A double has digits enough that rounding a sum twice gives the same float as rounding it once.
            case FLOAT ->
                Float.floatToRawIntBits(
                        (float) ofReals(operator, Float.intBitsToFloat((int) left), Float.intBitsToFloat((int) right)));
        };
    }

    private static long ofIntegers(Operator operator, long left, long right) {
        return switch (operator) {
            case BAND -> left & right;
            case BOR -> left | right;
            case BXOR -> left ^ right;
            case MAX -> Math.max(left, right);
            case MIN -> Math.min(left, right);
            case UNSIGNED_MAX -> Long.compareUnsigned(left, right) > 0 ? left : right;
            case UNSIGNED_MIN -> Long.compareUnsigned(left, right) < 0 ? left : right;
            default -> throw new MpiException(ErrorClass.OP, operator + " is not an atomic on integers");
        };
    }

    private static double ofReals(Operator operator, double left, double right) {
        return switch (operator) {
            case SUM -> left + right;
            case MAX -> Math.max(left, right);
            case MIN -> Math.min(left, right);
            default -> throw new MpiException(ErrorClass.OP, operator + " is not an atomic on floating-point numbers");
        };
    }
}
