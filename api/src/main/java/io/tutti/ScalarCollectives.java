package io.tutti;

import io.tutti.buffer.Buffer;
import io.tutti.buffer.Datatype;
import io.tutti.internal.api.CommunicatorState;
import io.tutti.op.FloatOp;
import io.tutti.op.Op;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The blocking collectives on one number from each rank.
 *
 * <p>Java widens a {@code float} that is given to {@code broadcast}, {@code gather} or {@code allgather}, and they
 * return doubles. The forms that return floats say so in their names.
 */
public abstract sealed class ScalarCollectives extends ReducingCollectives permits Collectives {
    // One set of operands is enough, since a communicator's collectives are called one at a time.
    private final Cell<int[]> ints = new Cell<>(int[]::new, Datatype.INT);
    private final Cell<long[]> longs = new Cell<>(long[]::new, Datatype.LONG);
    private final Cell<float[]> floats = new Cell<>(float[]::new, Datatype.FLOAT);
    private final Cell<double[]> doubles = new Cell<>(double[]::new, Datatype.DOUBLE);
    private final Cell<boolean[]> booleans = new Cell<>(boolean[]::new, Datatype.BOOLEAN);

    ScalarCollectives(CommunicatorState context) {
        super(context);
    }

    /** Returns the root's value. */
    public final int broadcast(int value, int root) {
        broadcast(load(value), root);
        return ints.in[0];
    }

    /** Returns the root's value. */
    public final long broadcast(long value, int root) {
        broadcast(load(value), root);
        return longs.in[0];
    }

    /** Returns the root's value. */
    public final double broadcast(double value, int root) {
        broadcast(load(value), root);
        return doubles.in[0];
    }

    /** Returns the root's value. */
    public final boolean broadcast(boolean value, int root) {
        broadcast(load(value), root);
        return booleans.in[0];
    }

    /** Returns the root's value. */
    public final float broadcastFloat(float value, int root) {
        broadcast(load(value), root);
        return floats.in[0];
    }

    /** Returns the values of all ranks at the root, and an empty array elsewhere. */
    public final int[] gather(int value, int root) {
        int[] all = new int[blocksAt(root)];
        gather(load(value), Buffer.of(all), root);
        return all;
    }

    /** Returns the values of all ranks at the root, and an empty array elsewhere. */
    public final long[] gather(long value, int root) {
        long[] all = new long[blocksAt(root)];
        gather(load(value), Buffer.of(all), root);
        return all;
    }

    /** Returns the values of all ranks at the root, and an empty array elsewhere. */
    public final double[] gather(double value, int root) {
        double[] all = new double[blocksAt(root)];
        gather(load(value), Buffer.of(all), root);
        return all;
    }

    /** Returns the values of all ranks at the root, and an empty array elsewhere. */
    public final float[] gatherFloats(float value, int root) {
        float[] all = new float[blocksAt(root)];
        gather(load(value), Buffer.of(all), root);
        return all;
    }

    /** Returns this rank's one of the root's values. */
    public final int scatter(int @Nullable [] values, int root) {
        scatter(values == null ? null : Buffer.of(values), ints.output, root);
        return ints.out[0];
    }

    /** Returns this rank's one of the root's values. */
    public final long scatter(long @Nullable [] values, int root) {
        scatter(values == null ? null : Buffer.of(values), longs.output, root);
        return longs.out[0];
    }

    /** Returns this rank's one of the root's values. */
    public final float scatter(float @Nullable [] values, int root) {
        scatter(values == null ? null : Buffer.of(values), floats.output, root);
        return floats.out[0];
    }

    /** Returns this rank's one of the root's values. */
    public final double scatter(double @Nullable [] values, int root) {
        scatter(values == null ? null : Buffer.of(values), doubles.output, root);
        return doubles.out[0];
    }

    /** Returns the values of all ranks. */
    public final int[] allgather(int value) {
        int[] all = new int[context.addressees().size()];
        allgather(load(value), Buffer.of(all));
        return all;
    }

    /** Returns the values of all ranks. */
    public final long[] allgather(long value) {
        long[] all = new long[context.addressees().size()];
        allgather(load(value), Buffer.of(all));
        return all;
    }

    /** Returns the values of all ranks. */
    public final double[] allgather(double value) {
        double[] all = new double[context.addressees().size()];
        allgather(load(value), Buffer.of(all));
        return all;
    }

    /** Returns the values of all ranks. */
    public final float[] allgatherFloats(float value) {
        float[] all = new float[context.addressees().size()];
        allgather(load(value), Buffer.of(all));
        return all;
    }

    // The float forms of reduce, scan and exscan take a FloatOp. With any Op<float[]>, a call that gives a float and
    // Precision.exactSum() to the double form would be ambiguous.

    /** Returns the values of all ranks, combined, at the root, and 0 elsewhere. */
    public final int reduce(int value, Op<int[]> op, int root) {
        reduce(load(value), ints.output, op, root);
        return ints.out[0];
    }

    /** Returns the values of all ranks, combined, at the root, and 0 elsewhere. */
    public final long reduce(long value, Op<long[]> op, int root) {
        reduce(load(value), longs.output, op, root);
        return longs.out[0];
    }

    /** Returns the values of all ranks, combined, at the root, and 0 elsewhere. */
    public final float reduce(float value, FloatOp op, int root) {
        reduce(load(value), floats.output, op, root);
        return floats.out[0];
    }

    /** Returns the values of all ranks, combined, at the root, and 0 elsewhere. */
    public final double reduce(double value, Op<double[]> op, int root) {
        reduce(load(value), doubles.output, op, root);
        return doubles.out[0];
    }

    /** Returns the values of all ranks, combined. */
    public final int allreduce(int value, Op<int[]> op) {
        allreduce(load(value), ints.output, op);
        return ints.out[0];
    }

    /** Returns the values of all ranks, combined. */
    public final long allreduce(long value, Op<long[]> op) {
        allreduce(load(value), longs.output, op);
        return longs.out[0];
    }

    /** Returns the values of all ranks, combined. */
    public final float allreduce(float value, Op<float[]> op) {
        allreduce(load(value), floats.output, op);
        return floats.out[0];
    }

    /** Returns the values of all ranks, combined. */
    public final double allreduce(double value, Op<double[]> op) {
        allreduce(load(value), doubles.output, op);
        return doubles.out[0];
    }

    /** Returns the values of all ranks, combined. */
    public final boolean allreduce(boolean value, Op<boolean[]> op) {
        allreduce(load(value), booleans.output, op);
        return booleans.out[0];
    }

    /** Returns the values of the ranks up to this one, combined. */
    public final int scan(int value, Op<int[]> op) {
        scan(load(value), ints.output, op);
        return ints.out[0];
    }

    /** Returns the values of the ranks up to this one, combined. */
    public final long scan(long value, Op<long[]> op) {
        scan(load(value), longs.output, op);
        return longs.out[0];
    }

    /** Returns the values of the ranks up to this one, combined. */
    public final float scan(float value, FloatOp op) {
        scan(load(value), floats.output, op);
        return floats.out[0];
    }

    /** Returns the values of the ranks up to this one, combined. */
    public final double scan(double value, Op<double[]> op) {
        scan(load(value), doubles.output, op);
        return doubles.out[0];
    }

    /** Returns the values of the ranks before this one, combined, and 0 on rank 0. */
    public final int exscan(int value, Op<int[]> op) {
        exscan(load(value), ints.output, op);
        return ints.out[0];
    }

    /** Returns the values of the ranks before this one, combined, and 0 on rank 0. */
    public final long exscan(long value, Op<long[]> op) {
        exscan(load(value), longs.output, op);
        return longs.out[0];
    }

    /** Returns the values of the ranks before this one, combined, and 0 on rank 0. */
    public final float exscan(float value, FloatOp op) {
        exscan(load(value), floats.output, op);
        return floats.out[0];
    }

    /** Returns the values of the ranks before this one, combined, and 0 on rank 0. */
    public final double exscan(double value, Op<double[]> op) {
        exscan(load(value), doubles.output, op);
        return doubles.out[0];
    }

    private int blocksAt(int root) {
        return root == (context.isInter() ? ROOT : context.rank())
                ? context.addressees().size()
                : 0;
    }

    private Buffer<int[]> load(int value) {
        ints.in[0] = value;
        ints.out[0] = 0;
        return ints.input;
    }

    private Buffer<long[]> load(long value) {
        longs.in[0] = value;
        longs.out[0] = 0;
        return longs.input;
    }

    private Buffer<float[]> load(float value) {
        floats.in[0] = value;
        floats.out[0] = 0;
        return floats.input;
    }

    private Buffer<double[]> load(double value) {
        doubles.in[0] = value;
        doubles.out[0] = 0;
        return doubles.input;
    }

    private Buffer<boolean[]> load(boolean value) {
        booleans.in[0] = value;
        booleans.out[0] = false;
        return booleans.input;
    }

    private static final class Cell<A> {
        final A in;
        final A out;
        final Buffer<A> input;
        final Buffer<A> output;

        Cell(IntFunction<A> newArray, Datatype<A> type) {
            in = newArray.apply(1);
            out = newArray.apply(1);
            input = Buffer.of(in, type);
            output = Buffer.of(out, type);
        }
    }
}
