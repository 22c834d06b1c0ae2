package io.tutti.buffer;

import io.tutti.internal.data.Region;
import io.tutti.internal.data.Regions;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;

/**
 * An immutable, reusable view of some of the program's memory: {@link #count()} items of one {@link #datatype()}.
 * Wrapping copies nothing and checks all bounds. Programs do not implement this interface.
 *
 * <p>An NIO buffer may be on the heap or direct, in either byte order, and read-only if it is only sent. The view runs
 * from its position to its limit at the time of wrapping, and changes neither.
 *
 * @param <A> the type of array that holds such elements, such as {@code double[]}
 */
public interface Buffer<A> {
    /** Returns the number of items. */
    long count();

    /** Returns the type of each item. */
    Datatype<A> datatype();

    /** Returns a view of {@code count} items, from item {@code first} on. */
    Buffer<A> slice(long first, long count);

    /** Returns a buffer of no bytes, which matches any type. */
    static Buffer<byte[]> empty() {
        return Region.EMPTY;
    }

    /** Wraps a whole array. */
    static Buffer<byte[]> of(byte[] array) {
        return of(array, 0, Regions.present(array).length);
    }

    /** Wraps {@code count} elements, from index {@code offset} on. */
    static Buffer<byte[]> of(byte[] array, long offset, long count) {
        return Regions.ofElements(array, Regions.present(array).length, offset, count, Datatype.BYTE);
    }

    /** Wraps rows of any lengths as one sequence of elements. */
    static Buffer<byte[]> ofRows(byte[][] rows) {
        return ofRows(rows, Datatype.BYTE);
    }

    /** Wraps the remaining elements. */
    static Buffer<byte[]> of(ByteBuffer buffer) {
        return of(buffer, Regions.present(buffer).remaining(), Datatype.BYTE);
    }

    /** Wraps {@code count} items of any type, stored in the buffer's byte order from its position on. */
    static <A> Buffer<A> of(ByteBuffer buffer, long count, Datatype<A> type) {
        return Regions.ofNio(buffer, Regions.present(buffer).order(), count, type);
    }

    /** Wraps a whole array. */
    static Buffer<boolean[]> of(boolean[] array) {
        return of(array, 0, Regions.present(array).length);
    }

    /** Wraps {@code count} elements, from index {@code offset} on. */
    static Buffer<boolean[]> of(boolean[] array, long offset, long count) {
        return Regions.ofElements(array, Regions.present(array).length, offset, count, Datatype.BOOLEAN);
    }

    /** Wraps rows of any lengths as one sequence of elements. */
    static Buffer<boolean[]> ofRows(boolean[][] rows) {
        return ofRows(rows, Datatype.BOOLEAN);
    }

    /** Wraps a whole array. */
    static Buffer<char[]> of(char[] array) {
        return of(array, 0, Regions.present(array).length);
    }

    /** Wraps {@code count} elements, from index {@code offset} on. */
    static Buffer<char[]> of(char[] array, long offset, long count) {
        return Regions.ofElements(array, Regions.present(array).length, offset, count, Datatype.CHAR);
    }

    /** Wraps rows of any lengths as one sequence of elements. */
    static Buffer<char[]> ofRows(char[][] rows) {
        return ofRows(rows, Datatype.CHAR);
    }

    /** Wraps the remaining elements. */
    static Buffer<char[]> of(CharBuffer buffer) {
        return of(buffer, Regions.present(buffer).remaining(), Datatype.CHAR);
    }

    /** Wraps {@code count} items, the first at the buffer's position. */
    static Buffer<char[]> of(CharBuffer buffer, long count, Datatype<char[]> type) {
        return Regions.ofNio(buffer, Regions.present(buffer).order(), count, type);
    }

    /** Wraps a whole array. */
    static Buffer<short[]> of(short[] array) {
        return of(array, 0, Regions.present(array).length);
    }

    /** Wraps {@code count} elements, from index {@code offset} on. */
    static Buffer<short[]> of(short[] array, long offset, long count) {
        return Regions.ofElements(array, Regions.present(array).length, offset, count, Datatype.SHORT);
    }

    /** Wraps rows of any lengths as one sequence of elements. */
    static Buffer<short[]> ofRows(short[][] rows) {
        return ofRows(rows, Datatype.SHORT);
    }

    /** Wraps the remaining elements. */
    static Buffer<short[]> of(ShortBuffer buffer) {
        return of(buffer, Regions.present(buffer).remaining(), Datatype.SHORT);
    }

    /** Wraps {@code count} items, the first at the buffer's position. */
    static Buffer<short[]> of(ShortBuffer buffer, long count, Datatype<short[]> type) {
        return Regions.ofNio(buffer, Regions.present(buffer).order(), count, type);
    }

    /** Wraps a whole array. */
    static Buffer<int[]> of(int[] array) {
        return of(array, 0, Regions.present(array).length);
    }

    /** Wraps {@code count} elements, from index {@code offset} on. */
    static Buffer<int[]> of(int[] array, long offset, long count) {
        return Regions.ofElements(array, Regions.present(array).length, offset, count, Datatype.INT);
    }

    /** Wraps rows of any lengths as one sequence of elements. */
    static Buffer<int[]> ofRows(int[][] rows) {
        return ofRows(rows, Datatype.INT);
    }

    /** Wraps the remaining elements. */
    static Buffer<int[]> of(IntBuffer buffer) {
        return of(buffer, Regions.present(buffer).remaining(), Datatype.INT);
    }

    /** Wraps {@code count} items, the first at the buffer's position. */
    static Buffer<int[]> of(IntBuffer buffer, long count, Datatype<int[]> type) {
        return Regions.ofNio(buffer, Regions.present(buffer).order(), count, type);
    }

    /** Wraps a whole array. */
    static Buffer<long[]> of(long[] array) {
        return of(array, 0, Regions.present(array).length);
    }

    /** Wraps {@code count} elements, from index {@code offset} on. */
    static Buffer<long[]> of(long[] array, long offset, long count) {
        return Regions.ofElements(array, Regions.present(array).length, offset, count, Datatype.LONG);
    }

    /** Wraps rows of any lengths as one sequence of elements. */
    static Buffer<long[]> ofRows(long[][] rows) {
        return ofRows(rows, Datatype.LONG);
    }

    /** Wraps the remaining elements. */
    static Buffer<long[]> of(LongBuffer buffer) {
        return of(buffer, Regions.present(buffer).remaining(), Datatype.LONG);
    }

    /** Wraps {@code count} items, the first at the buffer's position. */
    static Buffer<long[]> of(LongBuffer buffer, long count, Datatype<long[]> type) {
        return Regions.ofNio(buffer, Regions.present(buffer).order(), count, type);
    }

    /** Wraps a whole array. */
    static Buffer<float[]> of(float[] array) {
        return of(array, 0, Regions.present(array).length);
    }

    /** Wraps {@code count} elements, from index {@code offset} on. */
    static Buffer<float[]> of(float[] array, long offset, long count) {
        return Regions.ofElements(array, Regions.present(array).length, offset, count, Datatype.FLOAT);
    }

    /** Wraps rows of any lengths as one sequence of elements. */
    static Buffer<float[]> ofRows(float[][] rows) {
        return ofRows(rows, Datatype.FLOAT);
    }

    /** Wraps the remaining elements. */
    static Buffer<float[]> of(FloatBuffer buffer) {
        return of(buffer, Regions.present(buffer).remaining(), Datatype.FLOAT);
    }

    /** Wraps {@code count} items, the first at the buffer's position. */
    static Buffer<float[]> of(FloatBuffer buffer, long count, Datatype<float[]> type) {
        return Regions.ofNio(buffer, Regions.present(buffer).order(), count, type);
    }

    /** Wraps a whole array. */
    static Buffer<double[]> of(double[] array) {
        return of(array, 0, Regions.present(array).length);
    }

    /** Wraps {@code count} elements, from index {@code offset} on. */
    static Buffer<double[]> of(double[] array, long offset, long count) {
        return Regions.ofElements(array, Regions.present(array).length, offset, count, Datatype.DOUBLE);
    }

    /** Wraps rows of any lengths as one sequence of elements. */
    static Buffer<double[]> ofRows(double[][] rows) {
        return ofRows(rows, Datatype.DOUBLE);
    }

    /** Wraps the remaining elements. */
    static Buffer<double[]> of(DoubleBuffer buffer) {
        return of(buffer, Regions.present(buffer).remaining(), Datatype.DOUBLE);
    }

    /** Wraps {@code count} items, the first at the buffer's position. */
    static Buffer<double[]> of(DoubleBuffer buffer, long count, Datatype<double[]> type) {
        return Regions.ofNio(buffer, Regions.present(buffer).order(), count, type);
    }

    /** Wraps a whole array as items of {@code type}. Its length must be a multiple of the type's extent. */
    static <A> Buffer<A> of(A array, Datatype<A> type) {
        return Regions.ofWholeArray(array, type);
    }

    /** Wraps {@code count} items of {@code type}, the first at index {@code offset} of the array. */
    static <A> Buffer<A> of(A array, long offset, long count, Datatype<A> type) {
        return Regions.ofArray(array, offset, count, type);
    }

    /** Wraps rows, each a whole number of items of {@code type}, as one sequence of items. */
    static <A> Buffer<A> ofRows(A[] rows, Datatype<A> type) {
        return Regions.ofRows(rows, type);
    }

    /**
     * Wraps any primitive array or NIO buffer as plain memory in native byte order, with the first of {@code count}
     * items at {@code byteOffset}. An NIO buffer counts from index 0 to its capacity, whatever its position, limit and
     * order.
     */
    static <A> Buffer<A> untyped(Object memory, long byteOffset, long count, Datatype<A> type) {
        return Regions.untyped(memory, byteOffset, count, type);
    }

    /**
     * Like {@link #untyped}, but the items may also lie before index 0 of a slice, as far back as the start of the
     * array or direct buffer that it was cut from. That memory must be the caller's too.
     */
    static <A> Buffer<A> untypedAround(java.nio.Buffer slice, long byteOffset, long count, Datatype<A> type) {
        return Regions.untypedAround(slice, byteOffset, count, type);
    }

    /** Returns the number of bytes that the items take in a message, or when packed. */
    long bytes();

    /**
     * Packs the items into {@code packed}, from its byte {@code position} on, as {@code MPI_Pack} does.
     *
     * @return the position after them
     */
    long packInto(Buffer<byte[]> packed, long position);

    /**
     * Fills the items from {@code packed}, from its byte {@code position} on, as {@code MPI_Unpack} does.
     *
     * @return the position after them
     */
    long unpackFrom(Buffer<byte[]> packed, long position);
}
