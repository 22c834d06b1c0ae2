package io.tutti.internal.data;

import org.jspecify.annotations.Nullable;

/** Lends a thread pairs of arrays that fit its first-level cache together. They hold nothing between calls. */
final class Staging {
    static final int BYTES = 8192;

    private static final ThreadLocal<@Nullable Object[][]> IDLE =
            ThreadLocal.withInitial(() -> new Object[Primitive.values().length][]);

    private Staging() {}

    /** A pair is off the shelf while in use, because a user's operator may itself copy or reduce. */
    static Object[] borrow(Primitive primitive) {
        Object[][] shelf = IDLE.get();
        Object[] pair = shelf[primitive.index];
        shelf[primitive.index] = null;
        int length = BYTES >> primitive.shift;
        return pair != null ? pair : new Object[] {primitive.newArray(length), primitive.newArray(length)};
    }

    static void giveBack(Primitive primitive, Object[] pair) {
        IDLE.get()[primitive.index] = pair;
    }
}
