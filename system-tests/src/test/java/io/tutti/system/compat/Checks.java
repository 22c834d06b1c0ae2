package io.tutti.system.compat;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;

/**
 * Checks of package {@code mpi}, which has static state and so needs a process for each rank. All ranks run each public
 * method of each subclass, on a communicator of its own, and print the names of those that fail.
 */
public abstract class Checks {
    final Intracomm comm = MPI.COMM_WORLD.dup();
    final int rank = comm.getRank();
    final int size = comm.getSize();
    final int next = (rank + 1) % size;
    final int previous = (rank + size - 1) % size;
    final int last = size - 1;

    /** The sum of all ranks' numbers. */
    final int total = size * last / 2;

    public static void main(String[] args) throws Exception {
        same(List.of(MPI.isInitialized(), MPI.Initialized(), MPI.isFinalized()), List.of(false, false, false));
        fails(MPI.ERR_OTHER, MPI.COMM_WORLD::getRank);
        fails(MPI.ERR_OTHER, MPI.INT::getSize);
        same(MPI.getVersion().getVersion() * 10 + MPI.getVersion().getSubVersion(), 31);
        same(MPI.getLibVersion().startsWith("Tutti"), true);
        same(MPI.Init(args), args);
        fails(MPI.ERR_OTHER, () -> MPI.InitThread(args, MPI.THREAD_SINGLE));
        int rank = MPI.COMM_WORLD.getRank();
        int checks = 0;
        for (Class<?> topic : List.of(
                MessageChecks.class,
                CollectiveChecks.class,
                TypeChecks.class,
                CommChecks.class,
                MpjChecks.class,
                WinAndFileChecks.class)) {
            Method[] methods = topic.getDeclaredMethods();
            Arrays.sort(methods, Comparator.comparing(Method::getName));
            for (Method method : methods) {
                if (Modifier.isPublic(method.getModifiers())) {
                    run(method, rank);
                    checks++;
                }
            }
        }
        MPI.Finalize();
        same(List.of(MPI.isInitialized(), MPI.Initialized(), MPI.isFinalized()), List.of(true, false, true));
        same(MPI.COMM_WORLD.Rank(), rank);
        fails(MPI.ERR_OTHER, MPI.COMM_WORLD::barrier);
        fails(MPI.ERR_OTHER, () -> MPI.Init(args));
        System.out.println(checks + " checks");
    }

    private static void run(Method check, int rank) throws ReflectiveOperationException {
        try {
            check.invoke(check.getDeclaringClass().getDeclaredConstructor().newInstance());
        } catch (InvocationTargetException e) {
            Object place = Stream.of(e.getCause().getStackTrace())
                    .filter(frame -> frame.getMethodName().equals(check.getName()))
                    .findFirst()
                    .orElse(null);
            System.out.printf("rank %d, %s: %s%n", rank, place, e.getCause());
        }
    }

    static void same(Object actual, Object expected) {
        if (!Objects.deepEquals(actual, expected)) {
            throw new AssertionError("got and expected " + Arrays.deepToString(new Object[] {actual, expected}));
        }
    }

    static <E extends Throwable> E thrown(Class<E> type, Runnable call) {
        try {
            call.run();
        } catch (RuntimeException e) {
            if (type.isInstance(e)) {
                return type.cast(e);
            }
            throw e;
        }
        throw new AssertionError("no " + type.getSimpleName());
    }

    static void fails(int errorClass, Runnable call) {
        MPIException error = thrown(MPIException.class, call);
        same(ints(error.getErrorClass(), error.getErrorCode()), ints(errorClass, errorClass));
    }

    static int[] ints(int... values) {
        return values;
    }

    static IntBuffer direct(int... values) {
        return MPI.newIntBuffer(values.length).put(values);
    }

    static int[] contents(IntBuffer buffer) {
        return IntStream.range(0, buffer.capacity())
                .map(buffer.duplicate().clear()::get)
                .toArray();
    }

    int[] each(IntUnaryOperator value) {
        return IntStream.range(0, size).map(value).toArray();
    }

    /** Checks that a call in its blocking and its non-blocking form turns {@code start} into {@code expected}. */
    static void both(int[] start, int[] expected, Consumer<int[]> blocking, Function<IntBuffer, Request> started) {
        int[] array = start.clone();
        blocking.accept(array);
        same(array, expected);
        IntBuffer buffer = direct(start);
        started.apply(buffer).waitFor();
        same(contents(buffer), expected);
    }
}
