package io.tutti;

import io.tutti.buffer.Datatype;

/**
 * The part of a file that a rank sees: the data of {@code filetype}, repeated without end, and none of its gaps.
 *
 * @param displacement the byte of the file at which the first filetype starts
 * @param elementType what offsets and pointers count. Every access is a whole number of these
 * @param filetype made of the element type, at offsets that never decrease
 * @param representation how values are stored
 */
public record FileView(
        long displacement, Datatype<?> elementType, Datatype<?> filetype, DataRepresentation representation) {
    /** As a displacement: where the shared pointer is. */
    public static final long CURRENT_DISPLACEMENT = Long.MIN_VALUE;

    /** The view that a file starts with: all its bytes. */
    public static final FileView BYTES = new FileView(0, Datatype.BYTE, Datatype.BYTE);

    /** Creates a view in the native representation. */
    public FileView(long displacement, Datatype<?> elementType, Datatype<?> filetype) {
        this(displacement, elementType, filetype, DataRepresentation.NATIVE);
    }
}
