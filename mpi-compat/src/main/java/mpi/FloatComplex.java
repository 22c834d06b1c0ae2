package mpi;

import java.nio.ByteBuffer;
import java.nio.FloatBuffer;

/** A live view of one complex number: two neighbouring floats, the real part first. Indices count numbers. */
public final class FloatComplex {
    private final FloatBuffer parts;

    private FloatComplex(FloatBuffer all, int index) {
        parts = all.clear().position(Math.multiplyExact(2, index)).slice();
    }

    /** Returns the first number. */
    public static FloatComplex get(FloatBuffer buffer) {
        return get(buffer, 0);
    }

    /** Returns the number at an index. */
    public static FloatComplex get(FloatBuffer buffer, int index) {
        return new FloatComplex(buffer.duplicate(), index);
    }

    /** Returns the first number. */
    public static FloatComplex get(float[] array) {
        return get(array, 0);
    }

    /** Returns the number at an index. */
    public static FloatComplex get(float[] array, int index) {
        return new FloatComplex(FloatBuffer.wrap(array), index);
    }

    /** Returns the first number. */
    public static FloatComplex get(ByteBuffer buffer) {
        return get(buffer, 0);
    }

    /** Returns the number at an index. */
    public static FloatComplex get(ByteBuffer buffer, int index) {
        return new FloatComplex(buffer.duplicate().clear().order(buffer.order()).asFloatBuffer(), index);
    }

    /** Returns the real part. */
    public float getReal() {
        return parts.get(0);
    }

    /** Returns the imaginary part. */
    public float getImag() {
        return parts.get(1);
    }

    /** Sets the real part. */
    public void putReal(float real) {
        parts.put(0, real);
    }

    /** Sets the imaginary part. */
    public void putImag(float imag) {
        parts.put(1, imag);
    }

    /** Returns a view that starts at this number. */
    public FloatBuffer getBuffer() {
        return parts.duplicate();
    }
}
