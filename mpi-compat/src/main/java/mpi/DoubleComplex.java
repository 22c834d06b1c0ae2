package mpi;

import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;

/** A live view of one complex number: two neighbouring doubles, the real part first. Indices count numbers. */
public final class DoubleComplex {
    private final DoubleBuffer parts;

    private DoubleComplex(DoubleBuffer all, int index) {
        parts = all.clear().position(Math.multiplyExact(2, index)).slice();
    }

    /** Returns the first number. */
    public static DoubleComplex get(DoubleBuffer buffer) {
        return get(buffer, 0);
    }

    /** Returns the number at an index. */
    public static DoubleComplex get(DoubleBuffer buffer, int index) {
        return new DoubleComplex(buffer.duplicate(), index);
    }

    /** Returns the first number. */
    public static DoubleComplex get(double[] array) {
        return get(array, 0);
    }

    /** Returns the number at an index. */
    public static DoubleComplex get(double[] array, int index) {
        return new DoubleComplex(DoubleBuffer.wrap(array), index);
    }

    /** Returns the first number. */
    public static DoubleComplex get(ByteBuffer buffer) {
        return get(buffer, 0);
    }

    /** Returns the number at an index. */
    public static DoubleComplex get(ByteBuffer buffer, int index) {
        return new DoubleComplex(
                buffer.duplicate().clear().order(buffer.order()).asDoubleBuffer(), index);
    }

    /** Returns the real part. */
    public double getReal() {
        return parts.get(0);
    }

    /** Returns the imaginary part. */
    public double getImag() {
        return parts.get(1);
    }

    /** Sets the real part. */
    public void putReal(double real) {
        parts.put(0, real);
    }

    /** Sets the imaginary part. */
    public void putImag(double imag) {
        parts.put(1, imag);
    }

    /** Returns a view that starts at this number. */
    public DoubleBuffer getBuffer() {
        return parts.duplicate();
    }
}
