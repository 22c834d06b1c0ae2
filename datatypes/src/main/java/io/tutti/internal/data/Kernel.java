package io.tutti.internal.data;

/** The inner loop of a reduction, over three primitive arrays of one type. */
@FunctionalInterface
interface Kernel {
    /**
     * Sets {@code out[i] = left[i] op right[i]} for {@code from <= i < to}. The arrays share the index because the JIT
     * vectorises nothing else: with an offset each, it would have to assume that they overlap.
     */
    void apply(Object left, Object right, Object out, int from, int to);
}
