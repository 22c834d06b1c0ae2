package io.tutti.buffer;

import java.io.IOException;
import java.io.ObjectInput;
import java.io.ObjectOutput;

/**
 * Encodes the objects of one type in the program's own way. Sender and receiver both name it in {@link
 * ObjectPolicy#withCodec}. Several threads may call it at once.
 *
 * <p>Objects that it writes with {@code writeObject} travel like any others, within the receiver's policy.
 *
 * @param <T> the type of the objects
 */
public interface Codec<T> {
    /** Writes an object, which is never null. */
    void write(T value, ObjectOutput out) throws IOException;

    /** Reads all that {@link #write} wrote, in the same order. */
    T read(ObjectInput in) throws IOException, ClassNotFoundException;
}
