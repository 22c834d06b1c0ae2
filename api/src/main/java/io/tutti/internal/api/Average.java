package io.tutti.internal.api;

import io.tutti.buffer.Datatype;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.data.Division;
import io.tutti.internal.data.Region;
import io.tutti.op.Op;
import io.tutti.op.Operator;

/** A sum whose result each rank divides by the number of its terms. */
public record Average<A>(Op<A> sum) implements Op<A> {
    public Average {
        if (Arguments.present(sum, "operator", ErrorClass.OP).operator() != Operator.SUM) {
            throw new MpiException(ErrorClass.OP, "an average needs a sum, not " + sum);
        }
    }

    /** Returns what to run once the first so many bytes of {@code result} hold the sums. */
    Runnable division(Datatype<?> type, Region<?> result, long bytes, int terms) {
        Division division = Division.of(type);
        if (division == null) {
            throw new MpiException(ErrorClass.OP, "an average needs floating-point numbers, not " + type);
        }
        return () -> division.divide(result, bytes, terms);
    }

    /** Not {@code SUM}, so that a window or a local reduction, which would not divide, refuses it. */
    @Override
    public Operator operator() {
        return Operator.USER;
    }

    @Override
    public Class<?> arrayType() {
        return sum.arrayType();
    }

    @Override
    public String toString() {
        return "the average by " + sum;
    }
}
