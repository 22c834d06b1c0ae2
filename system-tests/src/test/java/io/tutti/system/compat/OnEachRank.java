package io.tutti.system.compat;

import static mpi.MPI.INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.lang.reflect.Array;
import java.nio.IntBuffer;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import mpi.Datatype;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Op;
import mpi.User_function;
import org.junit.jupiter.api.function.Executable;

/** What the cases of package {@code mpi} share. Each test has a communicator of its own. */
abstract class OnEachRank {
    final Intracomm comm = MPI.COMM_WORLD.dup();
    final int rank = comm.getRank();
    final int size = comm.getSize();
    final int next = (rank + 1) % size;
    final int previous = (rank + size - 1) % size;
    final int last = size - 1;

    /** The sum of all ranks' numbers. */
    final int total = size * last / 2;

    final int[] ones = each(i -> 1);
    final int[] reversed = each(i -> last - i);

    /** Rank 0 in one group, and the rest in the other. */
    Intercomm firstAndRest() {
        return comm.Create_intercomm(comm.split(rank == 0 ? 0 : 1, 0), 0, rank == 0 ? 1 : 0, 7);
    }

    int[] each(IntUnaryOperator value) {
        return IntStream.range(0, size).map(value).toArray();
    }

    static MPIException fails(int errorClass, Executable call) {
        MPIException error = assertThrows(MPIException.class, call);
        assertThat(ints(error.getErrorClass(), error.getErrorCode()))
                .as("the class of %s", error)
                .containsOnly(errorClass);
        return error;
    }

    static int[] ints(int... values) {
        return values;
    }

    /** An array for {@code MPI.INT} or for {@code MPI.OBJECT}. */
    static Object array(Datatype type, int... values) {
        return type == INT ? values.clone() : IntStream.of(values).boxed().toArray(Integer[]::new);
    }

    static IntBuffer direct(int... values) {
        return MPI.newIntBuffer(values.length).put(values);
    }

    static int[] contents(IntBuffer buffer) {
        return IntStream.range(0, buffer.capacity())
                .map(buffer.duplicate().clear()::get)
                .toArray();
    }

    /** A sum that works on ints and on Integers. */
    static Op userSum() {
        return new Op(
                new User_function() {
                    @Override
                    public void Call(Object in, int inAt, Object inOut, int inOutAt, int count, Datatype type) {
                        for (int i = 0; i < count; i++) {
                            Array.set(
                                    inOut,
                                    inOutAt + i,
                                    (int) Array.get(in, inAt + i) + (int) Array.get(inOut, inOutAt + i));
                        }
                    }
                },
                true);
    }
}
