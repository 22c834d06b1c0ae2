package io.tutti.system.compat;

import static mpi.MPI.INT;
import static mpi.MPI.OBJECT;
import static mpi.MPI.PROC_NULL;
import static mpi.MPI.SUM;
import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.system.compat.BufferCall.Role;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mpi.Cartcomm;
import mpi.Comm;
import mpi.Count;
import mpi.Datatype;
import mpi.File;
import mpi.Freeable;
import mpi.GraphComm;
import mpi.Graphcomm;
import mpi.Group;
import mpi.Info;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Message;
import mpi.Prequest;
import mpi.Request;
import mpi.Status;
import mpi.Win;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The null, empty and wrong arguments of every method, found by reflection. Each rank takes a share of the methods. */
abstract class EveryCallCases extends OnEachRank {
    private static final Optional<Object> NULL = Optional.empty();

    /** What ends the job, starts processes or waits for another job, and what only Java's own rules bind. */
    private static final String UNSWEPT =
            "(?i)abort|init.*|spawn.*|slice|equals|hashCode|toString|getClass|notify.*|(?-i:wait)";

    @TempDir
    Path directory;

    /** A rank that is its own neighbor. */
    private static GraphComm loop() {
        return MPI.COMM_SELF.createDistGraphAdjacent(ints(0), ints(0), null, false);
    }

    private static Win lockedWindow() {
        Win win = new Win(direct(0, 0), 2, 1, null, loop());
        win.lockAll(0);
        return win;
    }

    private File file() {
        return new File(loop(), directory.resolve("file" + rank).toString(), MPI.MODE_CREATE | MPI.MODE_RDWR);
    }

    /** Makes a call to its end, and returns the class of its error, or the exception that it has no class for. */
    private static Object outcome(Method method, Object handle, Object[] arguments) {
        try {
            try {
                Object result = method.invoke(handle, arguments);
                if (result instanceof Prequest described) {
                    described.start();
                }
                if (result instanceof Request request) {
                    request.waitFor();
                }
                if (method.getName().endsWith("Begin")) {
                    ((File) handle).readAllEnd(null);
                }
                return MPI.SUCCESS;
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
        } catch (Throwable e) {
            return e instanceof MPIException error ? error.getErrorClass() : e.toString();
        }
    }

    private Object outcomeOnNewHandle(Method method, Object[] arguments) {
        Object handle = newHandle(method.getDeclaringClass());
        Object outcome = outcome(method, handle, arguments);
        if (handle instanceof Win win) {
            win.unlockAll();
            win.free();
        } else if (handle instanceof File file) {
            file.close();
        }
        return outcome;
    }

    private Object newHandle(Class<?> type) {
        return switch (type.getSimpleName()) {
            case "Comm", "Intracomm", "GraphComm", "Graphcomm" -> loop();
            case "CartComm", "Cartcomm" -> MPI.COMM_SELF.createCart(ints(1), new boolean[1], false);
            case "Win" -> lockedWindow();
            case "File" -> file();
            case "Group" -> comm.getGroup();
            case "Datatype" -> INT.dup();
            case "Info" -> new Info();
            case "Message" -> new Message();
            case "Status" -> new Status();
            default -> null;
        };
    }

    private <T> Stream<T> share(Stream<T> all) {
        return all.filter(item -> Math.floorMod(item.toString().hashCode(), size) == rank);
    }

    private void expect(int errorClass, Predicate<BufferCall> applies, Map<Role, Optional<Object>> changes) {
        List<BufferCall> calls = BufferCall.all().stream()
                .filter(call -> changes.isEmpty() || !Collections.disjoint(call.roles(), changes.keySet()))
                .filter(applies)
                .toList();
        assertThat(calls).isNotEmpty();
        assertThat(share(calls.stream())
                        .map(call -> Map.entry(call, outcomeOnNewHandle(call.method(), call.arguments(changes))))
                        .filter(seen -> !seen.getValue().equals(errorClass)))
                .as("calls that do not end with class %d", errorClass)
                .isEmpty();
    }

    private void expect(int errorClass, Map<Role, Optional<Object>> changes) {
        expect(errorClass, call -> true, changes);
    }

    private static Map<Role, Optional<Object>> counts(int count) {
        return new HashMap<>(Map.of(Role.COUNT, Optional.of(count), Role.COUNTS, Optional.of(ints(count))));
    }

    @Test
    void validArgumentsSucceed() {
        assertThat(BufferCall.all()).hasSizeGreaterThan(130);
        expect(MPI.SUCCESS, Map.of());
        expect(MPI.SUCCESS, Map.of(Role.BUFFER, Optional.of(new double[1])));
    }

    @Test
    void anEmptyCallNeedsNoBuffer() {
        Map<Role, Optional<Object>> changes = counts(0);
        changes.put(Role.BUFFER, NULL);
        expect(MPI.SUCCESS, call -> !call.is("fetchAndOp|compareAndSwap"), changes);
        changes.put(Role.TYPE, Optional.of(OBJECT));
        changes.put(Role.OPERATOR, Optional.of(userSum()));
        expect(MPI.SUCCESS, call -> call.belongsTo(Intracomm.class), changes);
    }

    @Test
    void badBuffers() {
        expect(MPI.ERR_BUFFER, Map.of(Role.BUFFER, NULL));
        expect(MPI.ERR_BUFFER, Map.of(Role.BUFFER, Optional.of(new int[0])));
        expect(MPI.ERR_BUFFER, Map.of(Role.OFFSET, Optional.of(-1)));
        expect(MPI.ERR_BUFFER, Map.of(Role.OFFSET, Optional.of(1)));
        expect(MPI.ERR_BUFFER, Map.of(Role.BUFFER, Optional.of(new short[1])));
        expect(MPI.ERR_TYPE, Map.of(Role.BUFFER, Optional.of(new boolean[4])));
        expect(MPI.ERR_TYPE, Map.of(Role.BUFFER, Optional.of(new Integer[1])));
        expect(MPI.ERR_TYPE, Map.of(Role.BUFFER, Optional.of("no array")));
    }

    @Test
    void badCounts() {
        expect(MPI.ERR_COUNT, counts(-1));
        Predicate<BufferCall> onlyReceives = call -> call.is("(?i)i?recv(_?init)?");
        expect(MPI.ERR_BUFFER, onlyReceives.negate(), counts(Integer.MAX_VALUE));
        expect(MPI.SUCCESS, onlyReceives, counts(Integer.MAX_VALUE));
        for (Role array : List.of(Role.COUNTS, Role.DISPLACEMENTS)) {
            expect(MPI.ERR_ARG, Map.of(array, NULL));
            expect(MPI.ERR_ARG, Map.of(array, Optional.of(ints())));
        }
    }

    @Test
    void badArgumentsWithObjects() {
        Map.of(MPI.ERR_COUNT, counts(-1), MPI.ERR_BUFFER, counts(2)).forEach((errorClass, changes) -> {
            changes.putAll(Map.of(
                    Role.TYPE,
                    Optional.of(OBJECT),
                    Role.BUFFER,
                    Optional.of(new Integer[1]),
                    Role.OPERATOR,
                    Optional.of(userSum())));
            expect(errorClass, call -> call.belongsTo(Intracomm.class) && !call.is(".*Allw"), changes);
        });
    }

    @Test
    void badTypesAndOperators() {
        expect(MPI.ERR_TYPE, Map.of(Role.TYPE, NULL, Role.TYPES, NULL));
        expect(
                MPI.ERR_TYPE,
                Map.of(Role.TYPE, Optional.of(MPI.DATATYPE_NULL), Role.TYPES, Optional.of(new Datatype[1])));
        expect(MPI.ERR_OP, Map.of(Role.OPERATOR, NULL));
        expect(MPI.ERR_OP, Map.of(Role.OPERATOR, Optional.of(MPI.MAXLOC)));
    }

    @Test
    void badRanksTagsAndPlaces() {
        for (int outside : ints(1, -99)) {
            Map<Role, Optional<Object>> changes = Map.of(Role.RANK, Optional.of(outside));
            expect(MPI.ERR_RANK, call -> call.isMessage() || call.belongsTo(Win.class), changes);
            expect(MPI.ERR_ROOT, call -> !call.isMessage() && !call.belongsTo(Win.class), changes);
        }
        expect(MPI.SUCCESS, call -> call.belongsTo(Win.class), Map.of(Role.RANK, Optional.of(PROC_NULL)));
        expect(MPI.ERR_TAG, BufferCall::isMessage, Map.of(Role.TAG_OR_DISPLACEMENT, Optional.of(-99)));
        expect(MPI.ERR_DISP, call -> !call.isMessage(), Map.of(Role.TAG_OR_DISPLACEMENT, Optional.of(-99)));
        expect(MPI.ERR_ARG, Map.of(Role.POSITION, Optional.of(-1L)));
    }

    private Stream<Method> methodsOf(Class<?> type) {
        return share(
                Stream.of(type.getMethods()).filter(method -> !method.getName().matches(UNSWEPT)));
    }

    private static Object[] plausibleArguments(Method method) {
        return Stream.of(method.getParameterTypes())
                .map(type -> switch (type.getSimpleName()) {
                    case "int" -> 0;
                    case "long" -> 0L;
                    case "boolean" -> false;
                    case "Object" -> ints(0);
                    case "String" -> "native";
                    case "Datatype" -> INT;
                    case "Op" -> SUM;
                    case "Comm" -> MPI.COMM_SELF;
                    case "Group" -> MPI.GROUP_EMPTY;
                    case "Info" -> MPI.INFO_NULL;
                    case "Errhandler" -> MPI.ERRORS_RETURN;
                    case "Count" -> new Count(0);
                    case "Buffer" -> direct();
                    default -> type.isArray() ? Array.newInstance(type.getComponentType(), 1) : null;
                })
                .toArray();
    }

    private void refusesEveryCall(Object freed, int errorClass, String exceptions) {
        assertThat(methodsOf(freed.getClass())
                        .filter(method -> !Modifier.isStatic(method.getModifiers())
                                && !method.getName().matches(exceptions))
                        .map(method -> Map.entry(method, outcome(method, freed, plausibleArguments(method))))
                        .filter(seen -> !seen.getValue().equals(errorClass)))
                .as("calls that do not end with class %d", errorClass)
                .isEmpty();
    }

    @Test
    void freedHandlesRefuseEveryCall() {
        List<Comm> comms = List.of(loop(), comm.createCart(ints(size), new boolean[1], false), firstAndRest());
        comms.forEach(Comm::free);
        for (Comm freed : comms) {
            // Only the leaders need the communicator through which they create an intercommunicator.
            refusesEveryCall(freed, MPI.ERR_COMM, "isNull|Is_null|Free|getRequest|(?i)create_?intercomm");
        }
        Win win = new Win(null, loop());
        File file = file();
        Group group = comm.getGroup();
        Datatype type = INT.dup();
        Info info = new Info();
        Stream.<Freeable>of(win, group, type, info).forEach(Freeable::free);
        file.close();
        refusesEveryCall(win, MPI.ERR_WIN, "");
        refusesEveryCall(file, MPI.ERR_FILE, "");
        refusesEveryCall(group, MPI.ERR_GROUP, "isNull");
        refusesEveryCall(type, MPI.ERR_TYPE, "isNull|getType");
        refusesEveryCall(info, MPI.ERR_INFO, "isNull");
    }

    @Test
    void aNullArgumentIsAcceptedOrHasAnErrorClass() {
        List<String> faults = new ArrayList<>();
        Stream.of(
                        Graphcomm.class,
                        Cartcomm.class,
                        Win.class,
                        File.class,
                        Group.class,
                        Datatype.class,
                        Info.class,
                        Message.class,
                        Status.class,
                        Prequest.class,
                        MPI.class)
                .flatMap(this::methodsOf)
                .distinct()
                // A receive would wait for rank 0. The tests of buffers cover these.
                .filter(method -> !method.getName().matches("(?i).*(send|recv).*"))
                .forEach(method -> IntStream.range(0, method.getParameterCount())
                        .filter(i -> !method.getParameterTypes()[i].isPrimitive())
                        .forEach(i -> {
                            Object[] arguments = plausibleArguments(method);
                            arguments[i] = null;
                            if (outcomeOnNewHandle(method, arguments) instanceof String unclassified) {
                                faults.add(method + ", argument " + i + ": " + unclassified);
                            }
                        }));
        assertThat(faults).isEmpty();
    }
}
