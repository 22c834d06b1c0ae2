package mpi;

import io.tutti.Command;
import io.tutti.Communicator;
import io.tutti.Edge;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.util.Arrays;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A communicator of one group. A rank that a factory leaves out gets a {@linkplain #isNull null object} from Open MPI's
 * methods, and Java's null from the capitalised ones.
 */
public class Intracomm extends IntracommCollectives {

    Intracomm(@Nullable Communicator communicator) {
        super(communicator);
    }

    /** This process's rank in a topology of the first so many ranks. */
    final int placeAmong(int nodes) {
        if (nodes > comm().size()) {
            throw new MpiException(ErrorClass.ARG, "a topology of %d does not fit %d ranks".formatted(nodes, size));
        }
        return rank < nodes ? rank : MPI.UNDEFINED;
    }

    @Override
    Intracomm over(Communicator duplicate) {
        return new Intracomm(duplicate);
    }

    @Override
    public Intracomm clone() {
        return dup();
    }

    @Override
    public Intracomm dup() {
        return (Intracomm) super.dup();
    }

    @Override
    public Intracomm iDup() {
        return (Intracomm) super.iDup();
    }

    @Override
    public Intracomm dupWithInfo(Info info) {
        return (Intracomm) super.dupWithInfo(info);
    }

    private Intracomm part(Supplier<Optional<Communicator>> creation) {
        return adopt(new Intracomm(call(creation).orElse(null)));
    }

    private static <C extends Comm> @Nullable C orNull(C comm) {
        return comm.isNull() ? null : comm;
    }

    /** Divides the ranks by colour, ordered by key. Those with {@link MPI#UNDEFINED} stay out. */
    public Intracomm split(int colour, int key) {
        return part(() -> comm().split(colour == MPI.UNDEFINED ? OptionalInt.empty() : OptionalInt.of(colour), key));
    }

    /** Like {@link #split}. */
    public @Nullable Intracomm Split(int color, int key) {
        return orNull(split(color, key));
    }

    /** Divides the ranks by {@link #TYPE_SHARED}. Those with {@link MPI#UNDEFINED} stay out. */
    public Intracomm splitType(int splitType, int key, Info info) {
        return part(() -> switch (splitType) {
            case TYPE_SHARED -> Optional.of(comm().splitByNode(key));
            case MPI.UNDEFINED -> comm().split(OptionalInt.empty(), key);
            default -> throw new MpiException(ErrorClass.ARG, splitType + " is not a type to split by");
        });
    }

    /** Returns a communicator of a subgroup. All ranks call it. */
    public Intracomm create(Group group) {
        return part(() -> comm().create(Group.membersOf(group)));
    }

    /** Like {@link #create}, but as in MPJ Express only the members need call it. */
    public @Nullable Intracomm Create(Group group) {
        return orNull(among(group, "Create"));
    }

    /** Same as {@link #Create}, as mpiJava spells it. */
    public @Nullable Intracomm Creat(Group group) {
        return Create(group);
    }

    /** Returns a communicator of a subgroup. Only its members need call it. */
    public Intracomm createGroup(Group group, int tag) {
        return among(group, Integer.toString(tag));
    }

    private Intracomm among(Group group, String tag) {
        return part(() -> {
            Communicator all = comm();
            return Optional.of(Group.membersOf(group))
                    .filter(members -> members.rank() != MPI.UNDEFINED)
                    .map(members -> all.createAmong(members, tag));
        });
    }

    /** Lays the first ranks out as a grid, in their order. */
    public CartComm createCart(int[] dims, boolean[] periods, boolean reorder) {
        return adopt(new Cartcomm(
                call(() -> comm().cartesian(CartComm.gridOf(dims, periods))).orElse(null)));
    }

    /** Like {@link #createCart}. */
    public @Nullable Cartcomm Create_cart(int[] dims, boolean[] periods, boolean reorder) {
        return orNull((Cartcomm) createCart(dims, periods, reorder));
    }

    /** Lays the first ranks out as a graph. The edges of rank i end at {@code index[i]}. */
    public GraphComm createGraph(int[] index, int[] edges, boolean reorder) {
        return adopt(new Graphcomm(
                call(() -> comm().graph(GraphComm.neighborsOf(index, edges))).orElse(null), false));
    }

    /** Like {@link #createGraph}. */
    public @Nullable Graphcomm Create_graph(int[] index, int[] edges, boolean reorder) {
        return orNull((Graphcomm) createGraph(index, edges, reorder));
    }

    /** Lays the ranks out as the graph of all the edges that any of them gives. */
    public GraphComm createDistGraph(
            int[] sources, int[] degrees, int[] destinations, int @Nullable [] weights, Info info, boolean reorder) {
        return adopt(new Graphcomm(
                call(() -> comm().distributedGraph(GraphComm.edgesOf(sources, degrees, destinations, weights))),
                weights != null));
    }

    /** Like the other {@code createDistGraph}, without weights. */
    public GraphComm createDistGraph(int[] sources, int[] degrees, int[] destinations, Info info, boolean reorder) {
        return createDistGraph(sources, degrees, destinations, null, info, reorder);
    }

    /** Lays the ranks out as a graph of which each gives its own edges. */
    public GraphComm createDistGraphAdjacent(
            int[] sources,
            int @Nullable [] sourceWeights,
            int[] destinations,
            int @Nullable [] destWeights,
            Info info,
            boolean reorder) {
        return adopt(new Graphcomm(
                call(() -> comm().distributedGraph(
                                GraphComm.edgesOf(
                                        sources, sourceWeights, (other, weight) -> new Edge(other, rank, weight)),
                                GraphComm.edgesOf(
                                        destinations, destWeights, (other, weight) -> new Edge(rank, other, weight)))),
                sourceWeights != null || destWeights != null));
    }

    /** Like the other {@code createDistGraphAdjacent}, without weights. */
    public GraphComm createDistGraphAdjacent(int[] sources, int[] destinations, Info info, boolean reorder) {
        return createDistGraphAdjacent(sources, null, destinations, null, info, reorder);
    }

    /** Opens a port at which other jobs can connect, and returns its name. */
    public static String openPort() {
        return Job.call(Dynamic::openPort);
    }

    /** Same as the other {@code openPort}: no hint has an effect. */
    public static String openPort(Info info) {
        return openPort();
    }

    /** Closes a port of this rank. */
    public static void closePort(String name) {
        Job.run(() -> Dynamic.closePort(name));
    }

    /** Waits for a job that connects to the root's port. */
    public Intercomm accept(String port, int root) {
        return adopt(new Intercomm(
                call(() -> comm().processes().accept(rank == root ? Dynamic.port(port) : null, root))));
    }

    /** Same as the other {@code accept}: no hint has an effect. */
    public Intercomm accept(String port, Info info, int root) {
        return accept(port, root);
    }

    /** Joins the job that has the port which the root names. */
    public Intercomm connect(String port, int root) {
        return adopt(new Intercomm(call(() -> comm().processes().connect(port, root))));
    }

    /** Same as the other {@code connect}: no hint has an effect. */
    public Intercomm connect(String port, Info info, int root) {
        return connect(port, root);
    }

    /** Publishes a port of this rank under a service's name. */
    public static void publishName(String service, String port) {
        Job.run(() -> Dynamic.port(port).publish(service));
    }

    /** Same as the other {@code publishName}: no hint has an effect. */
    public static void publishName(String service, Info info, String port) {
        publishName(service, port);
    }

    /** Withdraws a published name. */
    public static void unpublishName(String service, String port) {
        Job.run(() -> Dynamic.port(port).unpublish(service));
    }

    /** Same as the other {@code unpublishName}: no hint has an effect. */
    public static void unpublishName(String service, Info info, String port) {
        unpublishName(service, port);
    }

    /** Returns the port that is published under a service's name. */
    public static String lookupName(String service) {
        return Job.call(() -> Dynamic.lookUp(service));
    }

    /** Same as the other {@code lookupName}: no hint has an effect. */
    public static String lookupName(String service, Info info) {
        return lookupName(service);
    }

    /** Starts a job on the hint's {@code host}, or else the root's. A {@code java} command inherits the class path. */
    public Intercomm spawn(
            String command, String @Nullable [] argv, int maxprocs, Info info, int root, int @Nullable [] errcodes) {
        return spawnMultiple(
                new String[] {command}, new String[][] {argv}, new int[] {maxprocs}, new Info[] {info}, root, errcodes);
    }

    /** Starts one job of several programs. It starts whole or throws, so each child's error code is a success. */
    public Intercomm spawnMultiple(
            String[] commands,
            String @Nullable [][] argv,
            int[] maxprocs,
            Info @Nullable [] info,
            int root,
            int @Nullable [] errcodes) {
        Intercomm children = adopt(new Intercomm(call(() -> comm().processes()
                .spawn(root, rank == root ? Dynamic.commands(commands, argv, maxprocs, info) : new Command[0]))));
        if (errcodes != null) {
            Arrays.fill(errcodes, 0, Math.min(errcodes.length, children.peers), MPI.SUCCESS);
        }
        return children;
    }
}
