package io.tutti.op;

/** What an {@link Op} computes, apart from the type of its elements. The buffer's datatype decides how. */
public enum Operator {
    /** The greater, compared as unsigned for unsigned types. NaN propagates, and 0.0 is above -0.0. */
    MAX,
    /** The lesser, by the rules of {@link #MAX}. */
    MIN,
    /** The sum. Integers wrap around. */
    SUM,
    /** The product. Integers wrap around. */
    PROD,
    /** Logical and. An integer is true unless it is 0, and the result is 0 or 1. */
    LAND,
    /** Logical or. */
    LOR,
    /** Logical exclusive or. */
    LXOR,
    /** Bitwise and. */
    BAND,
    /** Bitwise or. */
    BOR,
    /** Bitwise exclusive or. */
    BXOR,
    /** The greater of two integers, compared as unsigned whatever their type. */
    UNSIGNED_MAX,
    /** The lesser of two integers, compared as unsigned whatever their type. */
    UNSIGNED_MIN,
    /** The greater floating-point number, ignoring NaN unless both are NaN. */
    MAX_NUMBER,
    /** The lesser floating-point number, ignoring NaN unless both are NaN. */
    MIN_NUMBER,
    /** The value-index pair with the greater value. NaN wins, and a tie goes to the lower index. */
    MAXLOC,
    /** The value-index pair with the lesser value. NaN wins, and a tie goes to the lower index. */
    MINLOC,
    /** The left operand: in an accumulate, the origin's value. */
    REPLACE,
    /** The right operand: in an accumulate, the target's value. */
    NO_OP,
    /** A function of the program's own. */
    USER;

    private record Untyped<A>(Operator operator) implements Op<A> {
        @Override
        public Class<?> arrayType() {
            return Object.class;
        }

        @Override
        public String toString() {
            return operator.name();
        }
    }

    /** Returns this operator for code that learns its element type only at run time, when the type is then checked. */
    public <A> Op<A> untyped() {
        return new Untyped<>(this);
    }
}
