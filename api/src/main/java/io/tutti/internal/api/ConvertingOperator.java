package io.tutti.internal.api;

import io.tutti.buffer.Buffer;
import io.tutti.buffer.Datatype;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.collectives.protocol.CollectiveCall;
import io.tutti.internal.collectives.schedule.Collective;
import io.tutti.internal.data.ExactSum;
import io.tutti.internal.data.HalfFloats;
import io.tutti.internal.data.Reducer;
import io.tutti.internal.data.Region;
import io.tutti.op.FloatOp;
import io.tutti.op.HalfFloat;
import io.tutti.op.Op;
import io.tutti.op.Operator;

/** An operator whose operands travel, and are combined, in another form than the user's. */
public abstract sealed class ConvertingOperator<A> implements Op<A> {
    private ConvertingOperator() {}

    abstract Reducer reducer(Datatype<?> type);

    /** Makes room for the other form of so many bytes. */
    abstract Region<?> allocate(Datatype<?> type, long bytes);

    abstract void encode(Region<?> values, Region<?> coded);

    abstract void decode(Region<?> coded, Region<?> values);

    /** Makes the call work on recoded copies of its buffers. {@code finish} runs once the result is decoded. */
    final CollectiveCall describe(
            CollectiveCall call,
            Collective collective,
            Datatype<?> type,
            Region<?> input,
            Region<?> result,
            boolean keepsResult,
            Runnable finish) {
        Reducer reducer = reducer(type);
        Region<?> codedInput = allocate(type, input.bytes());
        Region<?> codedResult = allocate(type, result.bytes());
        Runnable encode = input.bytes() == 0 ? () -> {} : () -> encode(input, codedInput);
        Runnable decode = result.bytes() == 0 || keepsResult
                ? () -> {}
                : () -> {
                    decode(codedResult, result);
                    finish.run();
                };
        return call.of(collective, codedInput, codedResult).reducing(reducer).converting(encode, decode);
    }

    private static <B> Region<?> newRegion(Datatype<B> type, long bytes) {
        return Region.of(Buffer.of(Operands.newArray(type, bytes / type.size()), type));
    }

    /** Sums in accumulators that never round. */
    public static final class Exact<A> extends ConvertingOperator<A> {
        private static final int BATCH = 64;

        /** Sums the terms of all ranks, in room that does not grow with their number. */
        public static double sum(CollectiveCalls calls, Buffer<double[]> terms) {
            Region<?> all = Operands.region(terms, "buffer of terms");
            ExactSum exact = ExactSum.of(Datatype.DOUBLE);
            long unit = exact.encodedBytes(Double.BYTES);
            Region<?> batch = newRegion(Datatype.LONG, BATCH * unit);
            Region<?> sums = newRegion(Datatype.LONG, BATCH * unit);
            Region<?> values = newRegion(Datatype.DOUBLE, BATCH * Double.BYTES);
            for (long done = 0; done < all.bytes(); done += values.bytes()) {
                long bytes = Math.min(values.bytes(), all.bytes() - done);
                Region.copy(all, done, values, 0, bytes);
                exact.encode(values.slice(0, bytes / Double.BYTES), batch);
                exact.reducer().combine(batch, 0, sums, 0, sums, 0, exact.encodedBytes(bytes));
            }
            for (int i = 1; i < BATCH; i++) {
                exact.reducer().combine(sums, i * unit, sums, 0, sums, 0, unit);
            }
            calls.run(calls.blocking()
                    .of(Collective.ALLREDUCE, sums, batch)
                    .sized(unit, unit)
                    .reducing(exact.reducer()));
            double[] sum = new double[1];
            exact.decode(batch, Region.of(Buffer.of(sum)));
            return sum[0];
        }

        @Override
        Reducer reducer(Datatype<?> type) {
            return ExactSum.of(type).reducer();
        }

        @Override
        Region<?> allocate(Datatype<?> type, long bytes) {
            return newRegion(Datatype.LONG, ExactSum.of(type).encodedBytes(bytes));
        }

        @Override
        void encode(Region<?> values, Region<?> coded) {
            ExactSum.of(values.datatype()).encode(values, coded);
        }

        @Override
        void decode(Region<?> coded, Region<?> values) {
            ExactSum.of(values.datatype()).decode(coded, values);
        }

        @Override
        public Operator operator() {
            return Operator.SUM;
        }

        @Override
        public Class<?> arrayType() {
            return Object.class;
        }

        @Override
        public String toString() {
            return "EXACT_SUM";
        }
    }

    /** Combines floats as 16-bit numbers. */
    public static final class Half extends ConvertingOperator<float[]> {
        private final FloatOp op;
        private final HalfFloat format;
        private final HalfFloat.Rounding rounding;

        public Half(FloatOp op, HalfFloat format, HalfFloat.Rounding rounding) {
            this.op = Arguments.present(op, "operator");
            this.format = Arguments.present(format, "format");
            this.rounding = Arguments.present(rounding, "rounding");
        }

        @Override
        Reducer reducer(Datatype<?> type) {
            if (Reducer.of(op, type).unitBytes() != Float.BYTES) {
                throw new MpiException(ErrorClass.OP, this + " does not apply to " + type);
            }
            return Reducer.of(op.operator().untyped(), format.datatype());
        }

        @Override
        Region<?> allocate(Datatype<?> type, long bytes) {
            return newRegion(format.datatype(), bytes / 2);
        }

        @Override
        void encode(Region<?> values, Region<?> coded) {
            HalfFloats.narrow(values, coded, format, rounding);
        }

        @Override
        void decode(Region<?> coded, Region<?> values) {
            HalfFloats.widen(coded, values, format);
        }

        @Override
        public Operator operator() {
            return op.operator();
        }

        @Override
        public Class<?> arrayType() {
            return float[].class;
        }

        @Override
        public String toString() {
            return op + " in " + format;
        }
    }
}
