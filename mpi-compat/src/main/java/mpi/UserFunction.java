package mpi;

import java.nio.ByteBuffer;

/** A reduction of the program's own. Override either method; each sets {@code inOut} to {@code in op inOut}. */
public abstract class UserFunction {

    /** Creates a function. */
    public UserFunction() {}

    /** Combines {@code count} items in arrays of the base type. */
    public void call(Object inVec, Object inOutVec, int count, Datatype datatype) {
        throw new UnsupportedOperationException(getClass().getName() + " does not override call on arrays");
    }

    /** Combines {@code count} items in native-order buffers. By default it hands copies to the other method. */
    public void call(ByteBuffer in, ByteBuffer inOut, int count, Datatype datatype) {
        Base base = datatype.openMpiBase;
        int bytes = inOut.capacity() / base.bytes * base.bytes;
        Object result = Views.copy(inOut, base.newArray(bytes), bytes);
        call(Views.copy(in, base.newArray(bytes), bytes), result, count, datatype);
        Views.copy(result, inOut, bytes);
    }
}
