package io.tutti.internal.rma;

/**
 * The shape of one rank's part of a window.
 *
 * @param bytes its size; {@link Long#MAX_VALUE} in a dynamic window, where only the target knows what is attached
 * @param unit the bytes that a displacement counts
 */
public record PartGeometry(long bytes, long unit) {
    static final PartGeometry DYNAMIC = new PartGeometry(Long.MAX_VALUE, 1);

    boolean isDynamic() {
        return bytes == DYNAMIC.bytes;
    }
}
