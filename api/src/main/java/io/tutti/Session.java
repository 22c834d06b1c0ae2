package io.tutti;

import io.tutti.buffer.ObjectPolicy;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.api.Arguments;
import io.tutti.internal.api.CommunicatorFactory;
import io.tutti.internal.api.Errors;
import io.tutti.internal.api.MpiInstance;
import io.tutti.internal.control.Placement;
import io.tutti.internal.runtime.messaging.Members;
import java.util.List;
import java.util.function.Supplier;

/**
 * A library's own way into the job: it makes communicators from named sets of processes, with no help from the
 * application's communicators. Opening and closing one is local.
 */
public final class Session implements AutoCloseable {
    /** The process set of all ranks of the job. */
    public static final String WORLD = "mpi://WORLD";

    /** The process set of this rank alone. */
    public static final String SELF = "mpi://SELF";

    /** The process set of the ranks that share memory with this one. */
    public static final String NODE = "tutti://NODE";

    private static final List<String> PROCESS_SETS = List.of(WORLD, SELF, NODE);

    private final MpiInstance instance;
    private final Info info;
    private final Errors<Session> errors;
    private final Runnable onClose;
    private volatile boolean isClosed;

    Session(MpiInstance instance, Info hints, Runnable onClose) {
        this.instance = instance;
        this.onClose = onClose;
        info = Info.EMPTY.withAll(hints).with("thread_level", "MPI_THREAD_MULTIPLE");
        errors = new Errors<>(instance.world(), this);
    }

    /**
     * Joins the job as {@link Mpi#init} does, for a program that wants no {@link Mpi}. Closing this session leaves the
     * job. A launched rank joins only once, so where there is an {@code Mpi}, use {@link Mpi#session()}.
     */
    public static Session open() {
        return Mpi.init().soleSession();
    }

    /** Returns the hints that it was opened with, and the {@code thread_level} provided. */
    public Info info() {
        return call("info", () -> info);
    }

    /** Returns the names of the process sets. */
    public List<String> processSets() {
        return call("processSets", () -> PROCESS_SETS);
    }

    /** Describes a process set: {@code mpi_size} is its size. */
    public Info info(String processSet) {
        return Info.of("mpi_size", Integer.toString(group(processSet).size()));
    }

    /** Returns the processes of a set, in the order of their ranks in the job. */
    public Group group(String processSet) {
        Placement placement = instance.rank().placement();
        return call(
                "group",
                () -> new Group(
                        instance,
                        switch (Arguments.present(processSet, "process set")) {
                            case WORLD -> instance.world().members();
                            case SELF -> instance.self().members();
                            case NODE ->
                                new Members(instance.world()
                                        .members()
                                        .peers()
                                        .filter(placement::sharesNodeWith)
                                        .toArray());
                            default ->
                                throw new MpiException(
                                        ErrorClass.ARG, "the process sets are " + PROCESS_SETS + ", not " + processSet);
                        }));
    }

    /**
     * Returns a new communicator of a group. Its members call this, and no one else.
     *
     * @param tag keeps apart the calls that threads make at once for the same group
     */
    public Communicator communicator(Group group, String tag) {
        return call(
                "communicator",
                () -> fresh(new Communicator(
                        CommunicatorFactory.ofGroup(instance, Group.membersOf(instance, group), tag))));
    }

    /** Returns a new intercommunicator. The members of both groups call this, each with its own as {@code local}. */
    public Intercommunicator intercommunicator(Group local, Group remote, String tag) {
        return call(
                "intercommunicator",
                () -> fresh(new Intercommunicator(CommunicatorFactory.connect(
                        instance.world(), Group.membersOf(instance, local), Group.membersOf(instance, remote), tag))));
    }

    /** What the application allows on its own communicators is not the library's choice. */
    private static <C extends Communicator> C fresh(C communicator) {
        communicator.setObjectPolicy(ObjectPolicy.DEFAULT);
        return communicator;
    }

    /** Returns the handler of failed calls. */
    public ErrorHandler<? super Session> errorHandler() {
        return errors.handler();
    }

    /** Sets the handler of this session's failed calls. Its communicators have their own. */
    public void setErrorHandler(ErrorHandler<? super Session> handler) {
        call("setErrorHandler", () -> errors).setHandler(handler);
    }

    /** Hands an error to the handler. */
    public void callErrorHandler(MpiException error) {
        errors.handle(call("callErrorHandler", () -> Arguments.present(error, "error")));
    }

    /** Makes later calls fail. Its communicators stay open until they are closed, or the rank leaves the job. */
    @Override
    public void close() {
        isClosed = true;
        onClose.run();
    }

    private <T> T call(String name, Supplier<T> body) {
        try {
            if (isClosed) {
                throw new MpiException(ErrorClass.SESSION, "the session is closed");
            }
            instance.world().checkOpen();
            return body.get();
        } catch (MpiException e) {
            throw errors.report(name, e);
        }
    }
}
