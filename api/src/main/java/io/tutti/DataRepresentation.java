package io.tutti;

import io.tutti.buffer.Buffer;
import io.tutti.buffer.Datatype;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.io.RepresentationPacking;
import io.tutti.internal.io.StandardRepresentation;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Locale;

/**
 * How a file, or what {@link #pack} writes, stores the basic types. Implement it for a format of your own, and name the
 * object in a {@link FileView}; nothing needs registering. Any thread may call it, and what it throws becomes a {@code
 * CONVERSION} error.
 */
@SuppressWarnings("ClassInitializationDeadlock") // nothing but these constants initialises their class
public interface DataRepresentation {
    /** As in memory. */
    DataRepresentation NATIVE = new StandardRepresentation("native", ByteOrder.nativeOrder());

    /** MPI's portable form: big-endian and without padding. */
    DataRepresentation EXTERNAL32 = new StandardRepresentation("external32", ByteOrder.BIG_ENDIAN);

    /** Returns the representation that MPI calls {@code native}, {@code external32} or {@code internal}. */
    static DataRepresentation named(String name) {
        return switch (String.valueOf(name).toLowerCase(Locale.ROOT)) {
            case "native" -> NATIVE;
            case "external32", "internal" -> EXTERNAL32;
            default ->
                throw new MpiException(
                        ErrorClass.UNSUPPORTED_DATAREP,
                        "there is no representation '" + name + "', only native, internal and external32");
        };
    }

    /** Returns the name, which must be the same on all ranks of a file. */
    String name();

    /** Returns how many bytes, from 1 to 256, the file takes for a basic type such as {@link Datatype#INT}. */
    int bytesOf(Datatype<?> element);

    /** Converts all values in {@code memory}, which is in native order, into {@code file}, which is big-endian. */
    void write(Datatype<?> element, ByteBuffer memory, ByteBuffer file);

    /** The reverse of {@link #write}. */
    void read(Datatype<?> element, ByteBuffer file, ByteBuffer memory);

    /** Returns how many bytes {@link #pack} writes for the items, as {@code MPI_Pack_external_size} does. */
    default long packedBytes(Buffer<?> data) {
        return new RepresentationPacking(this, data).bytes();
    }

    /**
     * Converts the items into {@code packed}, from its byte {@code position} on, as {@code MPI_Pack_external} does.
     *
     * @return the position after them
     */
    default long pack(Buffer<?> data, Buffer<byte[]> packed, long position) {
        return new RepresentationPacking(this, data).move(true, packed, position);
    }

    /**
     * Fills the items from {@code packed}, from its byte {@code position} on, as {@code MPI_Unpack_external} does.
     *
     * @return the position after them
     */
    default long unpack(Buffer<byte[]> packed, long position, Buffer<?> into) {
        return new RepresentationPacking(this, into).move(false, packed, position);
    }
}
