package mpi;

/** A reduction of the program's own, in the style of mpiJava. */
public abstract class User_function {

    /** Creates a function. */
    public User_function() {}

    /** Sets {@code count} items of {@code inoutvec} to {@code in op inout}. The arrays are of the base type. */
    public abstract void Call(
            Object invec, int inoffset, Object inoutvec, int inoutoffset, int count, Datatype datatype);
}
