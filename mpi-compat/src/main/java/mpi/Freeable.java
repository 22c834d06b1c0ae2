package mpi;

/** A handle that the program frees. */
public interface Freeable {

    /** Frees the handle, which makes this object null. */
    void free();
}
