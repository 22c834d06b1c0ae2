package io.tutti.array;

/** Which ghost cells an exchange fills. */
public enum Stencil {
    /** Those that lie outside the block in exactly one dimension: its faces. */
    STAR,
    /** All: the edges and corners too. */
    BOX
}
