package io.tutti.internal.data;

/** Receives the runs of a datatype in packed order. */
@FunctionalInterface
public interface RunVisitor {
    /**
     * Visits {@code length} adjacent bytes of one type of element, {@code offset} bytes from the first item's origin.
     */
    void run(long offset, long length, Element element);
}
