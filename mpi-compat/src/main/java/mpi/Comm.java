package mpi;

import io.tutti.CartesianCommunicator;
import io.tutti.Communicator;
import io.tutti.GraphCommunicator;
import io.tutti.Intercommunicator;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import org.jspecify.annotations.Nullable;

/**
 * A group of ranks that talk to each other, in both dialects: Open MPI's methods are in camel case, and those of
 * mpiJava and MPJ Express are capitalised. A buffer is a primitive array or an NIO buffer, in any call.
 */
public class Comm extends CommReductions implements Freeable, Cloneable {
    // The dialects put all their calls in this one class. Its package-private superclasses hold them by topic, from
    // CommHandle on.

    /** For {@link Intracomm#splitType}: by the memory that ranks can share. */
    public static final int TYPE_SHARED = 0;

    private @Nullable Request creation;

    Comm(@Nullable Communicator communicator) {
        super(communicator);
    }

    static Comm checked(@Nullable Comm comm) {
        Comm given = Arguments.present(comm, ErrorClass.COMM, "communicator");
        given.checkOpen();
        return given;
    }

    /** Returns the communicator beneath. Messages and collectives of the two match each other. */
    public Communicator tutti() {
        return call(this::comm);
    }

    final <C extends Comm> C adopt(C child) {
        child.handler = handler;
        return child;
    }

    /** A new object of this one's class. */
    Comm over(Communicator duplicate) {
        return new Comm(duplicate);
    }

    /** Returns a communicator with the same ranks, topology, attributes and hints, whose messages are kept apart. */
    public Comm dup() {
        return dupWithInfo(getInfo());
    }

    /** Like {@link #dup}, with other hints. */
    public Comm dupWithInfo(Info info) {
        return call(() -> {
            Comm duplicate = adopt(over(comm().duplicate()));
            duplicate.attributes.copyFrom(attributes);
            duplicate.comm().setInfo(Info.hintsOf(info));
            return duplicate;
        });
    }

    /** Like {@link #dup}. The duplicate's {@link #getRequest} completes the call. */
    public Comm iDup() {
        Comm duplicate = dup();
        // Duplicating never waits, so any request that has ended stands for it.
        duplicate.creation = duplicate.iSend(null, 0, MPI.BYTE, MPI.PROC_NULL, 0);
        return duplicate;
    }

    /** Same as {@link #dup}. */
    @Override
    public Comm clone() {
        return dup();
    }

    /** Returns the request of the {@link #iDup} that made this communicator, or null. */
    public @Nullable Request getRequest() {
        return creation;
    }

    /** Returns the number of ranks; in an intercommunicator, of the local group. */
    public int getSize() {
        tutti();
        return size;
    }

    /** Like {@link #getSize}, also after {@link MPI#Finalize}. */
    public int Size() {
        return communicator != null ? size : getSize();
    }

    /** Returns this process's rank. */
    public int getRank() {
        tutti();
        return rank;
    }

    /** Like {@link #getRank}, also after {@link MPI#Finalize}. */
    public int Rank() {
        return communicator != null ? rank : getRank();
    }

    /** Returns the processes; in an intercommunicator, the local ones. */
    public Group getGroup() {
        return new Group(call(() -> comm().group()), false);
    }

    /** Like {@link #getGroup}. */
    public Group Group() {
        return new Group(call(() -> comm().group()), true);
    }

    /** Returns {@link MPI#IDENT}, {@link MPI#CONGRUENT}, {@link MPI#SIMILAR} or {@link MPI#UNEQUAL}. */
    public static int compare(Comm comm1, Comm comm2) {
        return Group.codeOf(
                Job.call(() -> checked(comm1).comm().compare(checked(comm2).comm())));
    }

    /** Same as {@link #compare}. */
    public static int Compare(Comm comm1, Comm comm2) {
        return compare(comm1, comm2);
    }

    @Override
    public void free() {
        run(() -> {
            if (equals(MPI.COMM_WORLD) || equals(MPI.COMM_SELF)) {
                throw new MpiException(ErrorClass.COMM, comm() + " lasts until MPI.Finalize");
            }
            release(comm());
        });
        communicator = null;
    }

    /** Like {@link #free}, and harmless on a null communicator. */
    public void Free() {
        if (!isNull()) {
            free();
        }
    }

    /** Waits for all ranks, and frees the communicator. */
    public void disconnect() {
        barrier();
        free();
    }

    /** Returns whether it stands for no communicator, or was freed. */
    public boolean isNull() {
        return communicator == null && !equals(MPI.COMM_WORLD) && !equals(MPI.COMM_SELF);
    }

    /** Same as {@link #isNull}. */
    public boolean Is_null() {
        return isNull();
    }

    /** Adds hints, or replaces those with the same keys. */
    public void setInfo(Info info) {
        run(() -> comm().setInfo(Info.hintsOf(info)));
    }

    /** Returns a copy of the hints. */
    public Info getInfo() {
        return new Info(call(() -> comm().info()));
    }

    /** Returns whether it is an intercommunicator. */
    public boolean isInter() {
        return tutti() instanceof Intercommunicator;
    }

    /** Same as {@link #isInter()}. */
    public boolean Test_inter() {
        return isInter();
    }

    /** Joins a local communicator to a disjoint one. This one holds both leaders, and matters only on them. */
    public Intercomm createIntercomm(Comm localComm, int localLeader, int remoteLeader, int tag) {
        return call(() -> checked(localComm)
                .adopt(new Intercomm(
                        localComm.comm().intercommunicator(localLeader, communicator, remoteLeader, tag))));
    }

    /** Same as {@link #createIntercomm}. */
    public Intercomm Create_intercomm(Comm localComm, int localLeader, int remoteLeader, int tag) {
        return createIntercomm(localComm, localLeader, remoteLeader, tag);
    }

    /** Returns {@link MPI#CART}, {@link MPI#GRAPH}, {@link MPI#DIST_GRAPH} or {@link MPI#UNDEFINED}. */
    public int getTopology() {
        if (tutti() instanceof GraphCommunicator graph) {
            return graph.adjacency().isPresent() ? MPI.GRAPH : MPI.DIST_GRAPH;
        }
        return tutti() instanceof CartesianCommunicator ? MPI.CART : MPI.UNDEFINED;
    }

    /** Same as {@link #getTopology}. */
    public int Topo_test() {
        return getTopology();
    }

    /** Returns a new attribute key. */
    public static int createKeyval() {
        return Attributes.createKey();
    }

    /** Frees an attribute key. */
    public static void freeKeyval(int keyval) {
        Attributes.freeKey(keyval);
    }

    /** Returns an integer attribute, which must be set. The predefined ones are set on every communicator. */
    public Integer Attr_get(int keyval) {
        Object own = getAttr(keyval);
        Object value = own == null && keyval <= MPI.UNIVERSE_SIZE ? MPI.COMM_WORLD.getAttr(keyval) : own;
        if (value instanceof Boolean flag) {
            return flag ? 1 : 0;
        }
        if (value instanceof Integer number) {
            return number;
        }
        throw handler.handle(
                new MpiException(ErrorClass.KEYVAL, "attribute " + keyval + " is " + value + ", not an integer"));
    }

    /** Same as {@link #deleteAttr}. */
    public void Attr_delete(int keyval) {
        deleteAttr(keyval);
    }

    /** Ends the whole job, which exits with this code. */
    public void abort(int errorcode) {
        Job.abort(errorcode, "the program called abort with code " + errorcode);
    }

    /** Same as {@link #abort}. */
    public void Abort(int errorcode) {
        abort(errorcode);
    }

    /** Same as {@link #setErrhandler}. */
    public void Errhandler_set(Errhandler errhandler) {
        setErrhandler(errhandler);
    }

    /** Same as {@link #getErrhandler}. */
    public Errhandler Errorhandler_get() {
        return getErrhandler();
    }

    /** Sets {@code inOutBuf} to {@code inBuf op inOutBuf}, within this process. */
    public static void reduceLocal(@Nullable Object inBuf, @Nullable Object inOutBuf, int count, Datatype type, Op op) {
        Job.run(() -> {
            if (Datatype.isObject(type)) {
                Op.onObjects(op)
                        .applyToArrays(
                                MPI.COMM_SELF.slots(inBuf, 0, count, type).array(),
                                MPI.COMM_SELF.slots(inOutBuf, 0, count, type).array(),
                                count,
                                type);
            } else {
                Op.on(op, type).reduce(Views.of(inBuf, count, type), Views.of(inOutBuf, count, type));
            }
        });
    }

    /** Names the communicator on this rank. */
    public void setName(String name) {
        run(() -> comm().setName(Arguments.name(name)));
    }

    /** Returns the name, which is empty for a new communicator. */
    public String getName() {
        return call(() -> comm().name());
    }
}
