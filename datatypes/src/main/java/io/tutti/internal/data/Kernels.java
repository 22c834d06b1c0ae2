package io.tutti.internal.data;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.op.HalfFloat;
import io.tutti.op.Operator;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.util.Objects;
import java.util.function.DoubleBinaryOperator;
import java.util.function.IntBinaryOperator;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/** Defines each predefined operator on each element. Null means that the pair makes no sense. */
final class Kernels {
    private Kernels() {}

    static @Nullable Kernel predefined(Operator op, Element element) {
        if (op == Operator.REPLACE || op == Operator.NO_OP) {
            return (left, right, out, from, to) ->
                    System.arraycopy(op == Operator.REPLACE ? left : right, from, out, from, to - from);
        }
        return switch (element) {
            case DOUBLE -> specialise(doubles(op));
            case FLOAT -> specialise(floats(op));
            case FLOAT16 -> specialise(halves(floats(op), HalfFloat.FLOAT16));
            case BFLOAT16 -> specialise(halves(floats(op), HalfFloat.BFLOAT16));
            case LONG, ADDRESS -> specialise(longs(op));
            case UINT64 -> specialise(longs(unsigned(op)));
            case BYTE, SHORT, INT -> specialise(ints(op));
            case UINT8, UINT16, UINT32, CHAR -> specialise(ints(unsigned(op)));
            case BOOLEAN -> specialise(booleans(op));
            case FLOAT_COMPLEX, DOUBLE_COMPLEX -> complex(op, element);
            case PACKED, MIXED, OBJECT_BYTES -> null;
            default ->
                op == Operator.MAXLOC || op == Operator.MINLOC
                        ? PairKernels.location(element, op == Operator.MAXLOC)
                        : null;
        };
    }

    private static @Nullable DoubleBinaryOperator doubles(Operator op) {
        return switch (op) {
            case SUM -> (a, b) -> a + b;
            case PROD -> (a, b) -> a * b;
            case MAX -> Math::max;
            case MIN -> Math::min;
            case MAX_NUMBER -> (a, b) -> Double.isNaN(a) ? b : Double.isNaN(b) ? a : Math.max(a, b);
            case MIN_NUMBER -> (a, b) -> Double.isNaN(a) ? b : Double.isNaN(b) ? a : Math.min(a, b);
            default -> null;
        };
    }

    /** The JIT cancels these casts against the loop's own, which leaves pure float arithmetic. */
    private static @Nullable DoubleBinaryOperator floats(Operator op) {
        return switch (op) {
            case SUM -> (a, b) -> (float) a + (float) b;
            case PROD -> (a, b) -> (float) a * (float) b;
            case MAX -> (a, b) -> Math.max((float) a, (float) b);
            case MIN -> (a, b) -> Math.min((float) a, (float) b);
            default -> doubles(op);
        };
    }

    private static @Nullable IntBinaryOperator halves(@Nullable DoubleBinaryOperator f, HalfFloat format) {
        return f == null
                ? null
                : (a, b) ->
                        format.fromFloat((float) f.applyAsDouble(format.toFloat((short) a), format.toFloat((short) b)));
    }

    private static @Nullable LongBinaryOperator longs(Operator op) {
        return switch (op) {
            case SUM -> (a, b) -> a + b;
            case PROD -> (a, b) -> a * b;
            case MAX -> Kernels::max;
            case MIN -> Kernels::min;
            case UNSIGNED_MAX -> (a, b) -> max(a ^ Long.MIN_VALUE, b ^ Long.MIN_VALUE) ^ Long.MIN_VALUE;
            case UNSIGNED_MIN -> (a, b) -> min(a ^ Long.MIN_VALUE, b ^ Long.MIN_VALUE) ^ Long.MIN_VALUE;
            case BAND -> (a, b) -> a & b;
            case BOR -> (a, b) -> a | b;
            case BXOR -> (a, b) -> a ^ b;
            case LAND -> (a, b) -> truth(a) & truth(b);
            case LOR -> (a, b) -> truth(a | b);
            case LXOR -> (a, b) -> truth(a) ^ truth(b);
            default -> null;
        };
    }

    /** Serves the narrower integers too: sign extension keeps their unsigned order. */
    private static @Nullable IntBinaryOperator ints(Operator op) {
        return switch (op) {
            case SUM -> (a, b) -> a + b;
            case PROD -> (a, b) -> a * b;
            case MAX -> Kernels::max;
            case MIN -> Kernels::min;
            case UNSIGNED_MAX -> (a, b) -> max(a ^ Integer.MIN_VALUE, b ^ Integer.MIN_VALUE) ^ Integer.MIN_VALUE;
            case UNSIGNED_MIN -> (a, b) -> min(a ^ Integer.MIN_VALUE, b ^ Integer.MIN_VALUE) ^ Integer.MIN_VALUE;
            case BAND -> (a, b) -> a & b;
            case BOR -> (a, b) -> a | b;
            case BXOR -> (a, b) -> a ^ b;
            case LAND -> (a, b) -> truth(a) & truth(b);
            case LOR -> (a, b) -> truth(a | b);
            case LXOR -> (a, b) -> truth(a) ^ truth(b);
            default -> null;
        };
    }

    // Java 17 does not vectorise Math.max and Math.min on integers, but it does these.
    private static int max(int a, int b) {
        return a ^ ((a ^ b) & below(a, b));
    }

    private static int min(int a, int b) {
        return b ^ ((a ^ b) & below(a, b));
    }

    private static long max(long a, long b) {
        return a ^ ((a ^ b) & below(a, b));
    }

    private static long min(long a, long b) {
        return b ^ ((a ^ b) & below(a, b));
    }

    /** Returns all ones if {@code a < b}: the sign of the difference, or that of {@code a} where their signs differ. */
    private static int below(int a, int b) {
        return ((a - b) ^ ((a ^ b) & ((a - b) ^ a))) >> 31;
    }

    private static long below(long a, long b) {
        return ((a - b) ^ ((a ^ b) & ((a - b) ^ a))) >> 63;
    }

    /** Returns 0 for 0 and else 1, without a branch. */
    private static int truth(int value) {
        return (value | -value) >>> 31;
    }

    private static long truth(long value) {
        return (value | -value) >>> 63;
    }

    private static @Nullable IntBinaryOperator booleans(Operator op) {
        return op == Operator.LAND || op == Operator.LOR || op == Operator.LXOR ? ints(op) : null;
    }

    private static Operator unsigned(Operator op) {
        return op == Operator.MAX ? Operator.UNSIGNED_MAX : op == Operator.MIN ? Operator.UNSIGNED_MIN : op;
    }

    private static @Nullable Kernel complex(Operator op, Element element) {
        boolean single = element == Element.FLOAT_COMPLEX;
        return switch (op) {
            case SUM -> predefined(op, single ? Element.FLOAT : Element.DOUBLE);
            case PROD -> single ? PairKernels::multiplyFloats : PairKernels::multiplyDoubles;
            default -> null;
        };
    }

    /**
     * Gives a function a private copy of {@link Loops}. The JIT profiles by class: in shared loops it would see many
     * functions and call them, whereas in a copy it sees one, inlines it and vectorises the result.
     */
    private static @Nullable Kernel specialise(@Nullable Object function) {
        if (function == null) {
            return null;
        }
        try (InputStream code = Objects.requireNonNull(Loops.class.getResourceAsStream("Loops.class"))) {
            Class<?> copy = MethodHandles.lookup()
                    .defineHiddenClass(code.readAllBytes(), true)
                    .lookupClass();
            return (Kernel) copy.getDeclaredConstructor(Object.class).newInstance(function);
        } catch (IOException | ReflectiveOperationException failure) {
            throw new MpiException(ErrorClass.INTERN, "cannot load a reduction kernel", failure);
        }
    }
}
