package io.tutti;

import io.tutti.attribute.Attributes;
import io.tutti.buffer.ObjectPolicy;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.api.Arguments;
import io.tutti.internal.api.CommunicatorFactory;
import io.tutti.internal.api.CommunicatorState;
import io.tutti.internal.api.Errors;
import io.tutti.internal.api.Topologies;
import io.tutti.internal.data.AttributeTable;
import io.tutti.internal.tracing.record.Location;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A group of ranks that talk to each other. Its own methods block; {@link #nonBlocking}, {@link #requests} and {@link
 * #persistent} offer the same calls in forms that return at once. Calls fail with an {@link MpiException}.
 *
 * <p>Calls that create a communicator are collective: all ranks make them in the same order. The new one inherits the
 * error handler and the object policy.
 */
public sealed class Communicator extends Collectives implements AutoCloseable
        permits Intercommunicator, CartesianCommunicator, GraphCommunicator {
    final Errors<Communicator> errors;
    private final NonBlocking nonBlocking = new NonBlocking(this);
    private final AttributeTable attributes = new AttributeTable(this);
    private final Streams streams;
    private volatile String name = "";
    private volatile Info info = Info.EMPTY;

    Communicator(CommunicatorState context) {
        super(context);
        errors = new Errors<>(context, this);
        context.reportTo(errors);
        context.instance().monitor().register(context, this);
        streams = new Streams(context, () -> name);
        label();
    }

    private void label() {
        context.instance().rank().labels().put(context.id(), toString(), context.addressees());
    }

    /** Returns this process's rank, from 0 up. */
    public final int rank() {
        return open("rank").rank();
    }

    /** Returns the number of ranks; in an intercommunicator, of the local group. */
    public final int size() {
        return open("size").size();
    }

    /** Returns the processes; in an intercommunicator, the local ones. */
    public final Group group() {
        return new Group(context.instance(), open("group").members());
    }

    /** Returns the calls that start an operation and return a request for it. */
    public final NonBlocking nonBlocking() {
        return nonBlocking;
    }

    /** Returns the calls that describe an operation, to be started many times. */
    public final Persistent persistent() {
        return new Persistent(this);
    }

    /** Returns the calls that make one-sided windows over these ranks. */
    public final Windows windows() {
        return new Windows(this);
    }

    /** Returns the calls that carry streams of objects between these ranks. */
    public final Streams streams() {
        return streams;
    }

    /** Returns the calls with which the ranks go on after some have failed. */
    public final Recovery recovery() {
        return new Recovery(this);
    }

    /** Opens a scope in which calls start operations, and whose close waits for them all. See {@link #withRequests}. */
    public final RequestScope requests() {
        return new RequestScope(this);
    }

    /** Runs {@code body} in a scope and waits for its operations. If it throws, they are cancelled instead. */
    public final void withRequests(Consumer<RequestScope> body) {
        RequestScope scope = requests();
        try {
            context.call("withRequests", () -> Arguments.present(body, "body")).accept(scope);
            scope.awaitAll();
        } finally {
            scope.cancel();
        }
    }

    /**
     * Returns a communicator with the same ranks and topology whose messages are kept apart from this one's. It gets
     * what the attributes' copy callbacks return, and no hints. No message is sent.
     */
    public Communicator duplicate() {
        return duplicateAs(Communicator::new);
    }

    final <C extends Communicator> C duplicateAs(Function<CommunicatorState, C> kind) {
        C duplicate = adopt(kind.apply(context.call("duplicate", context::duplicate)));
        attributes.copyTo(((Communicator) duplicate).attributes);
        return duplicate;
    }

    /**
     * Divides the ranks by color, and returns this rank's part, ordered by key and then by old rank. The parts of an
     * intercommunicator are intercommunicators, and each color must be on both its sides.
     *
     * @param color any number from 0 up
     */
    public Communicator split(int color, int key) {
        return split(OptionalInt.of(color), key)
                .orElseThrow(() -> context.report(
                        "split",
                        new MpiException(ErrorClass.ARG, "no rank of the remote group has the color " + color)));
    }

    /** Like {@link #split(int, int)}, but a rank with no color, or with one that the other side lacks, stays out. */
    public final Optional<Communicator> split(OptionalInt color, int key) {
        return context.call("split", () -> {
            if (Arguments.present(color, "color").orElse(0) < 0) {
                throw new MpiException(
                        ErrorClass.ARG, "the color is " + color.getAsInt() + ", but colors are not negative");
            }
            return CommunicatorFactory.split(context, color.orElse(CommunicatorFactory.NO_COLOR), key)
                    .map(this::wrap);
        });
    }

    /** Divides the ranks into those that can share memory, as {@link #split(int, int)} does. */
    public Communicator splitByNode(int key) {
        return split(CommunicatorFactory.node(context), key);
    }

    /**
     * Returns a communicator of a subgroup to its members, and nothing to the other ranks. All ranks call it; they may
     * name different groups if those are disjoint. In an intercommunicator each side names a subgroup of its own.
     */
    public final Optional<Communicator> create(Group group) {
        return context.call(
                "create",
                () -> CommunicatorFactory.subset(context, Group.membersOf(context.instance(), group), null)
                        .map(this::wrap));
    }

    /**
     * Returns a communicator of a subgroup. Only its members call this.
     *
     * @param tag keeps apart the calls that threads make at once for the same group
     */
    public final Communicator createAmong(Group group, String tag) {
        return context.call(
                "createAmong",
                () -> wrap(CommunicatorFactory.ofGroup(context, Group.membersOf(context.instance(), group), tag)));
    }

    /**
     * Joins this communicator to a disjoint one, whose ranks make the same call. The last three arguments matter only
     * on the rank {@code leader}.
     *
     * @param bridge a communicator that both leaders are in
     * @param remoteLeader the other leader's rank in the bridge
     * @param tag keeps apart the calls that cross one bridge at once; it does not disturb messages
     */
    public final Intercommunicator intercommunicator(
            int leader, @Nullable Communicator bridge, int remoteLeader, int tag) {
        return context.call(
                "intercommunicator",
                () -> adopt(new Intercommunicator(CommunicatorFactory.connect(
                        context, leader, bridge == null ? null : bridge.context, remoteLeader, tag))));
    }

    /** Lays the first ranks out as a grid, in their order. Those that it has no room for get nothing. */
    public final Optional<CartesianCommunicator> cartesian(Grid grid) {
        return context.call(
                "cartesian",
                () -> Topologies.ofFirst(
                                context,
                                Arguments.present(grid, "grid", ErrorClass.DIMS).size(),
                                rank -> Topologies.ofGrid(grid, rank))
                        .map(child -> adopt(new CartesianCommunicator(child, grid))));
    }

    /**
     * Lays the first ranks out as a graph that all ranks give whole. Those that it has no room for get nothing.
     *
     * @param neighbors the neighbors of each rank. For neighborhood collectives, each edge must have its reverse.
     */
    public final Optional<GraphCommunicator> graph(int[][] neighbors) {
        return context.call(
                "graph", () -> GraphCommunicator.whole(context, neighbors).map(this::adopt));
    }

    /** Lays the ranks out as a graph of which each gives its own edges. No message is sent. */
    public final GraphCommunicator distributedGraph(List<Edge> incoming, List<Edge> outgoing) {
        return context.call("distributedGraph", () -> adopt(GraphCommunicator.adjacent(context, incoming, outgoing)));
    }

    /** Lays the ranks out as the graph of all the edges that any of them gives. */
    public final GraphCommunicator distributedGraph(List<Edge> edges) {
        return context.call("distributedGraph", () -> adopt(GraphCommunicator.distributed(context, edges)));
    }

    /** Returns how alike this communicator and another are. For intercommunicators, both sides count. */
    public final Similarity compare(Communicator other) {
        return context.call("compare", () -> {
            CommunicatorState theirs = Arguments.present(other, "communicator", ErrorClass.COMM).context;
            theirs.checkOpen();
            if (theirs == context) {
                return Similarity.IDENTICAL;
            }
            // An intracommunicator addresses its own members, so it is unequal to any intercommunicator.
            return Collections.max(List.of(
                    Similarity.CONGRUENT,
                    group().compare(other.group()),
                    addressees().compare(other.addressees())));
        });
    }

    final Group addressees() {
        return new Group(context.instance(), context.addressees());
    }

    final Communicator wrap(CommunicatorState child) {
        return adopt(child.isInter() ? new Intercommunicator(child) : new Communicator(child));
    }

    final <C extends Communicator> C adopt(C child) {
        child.errors.setHandler(errors.handler());
        return child;
    }

    /** Returns the calls that spawn other jobs and connect to them. */
    public final Processes processes() {
        return new Processes(this);
    }

    /** Returns the calls that open files for these ranks. */
    public final ParallelFiles files() {
        return new ParallelFiles(open("files"));
    }

    /** Returns the name that {@link #setName} gave it on this rank, or an empty one. */
    public final String name() {
        open("name");
        return name;
    }

    /** Names the communicator on this rank. */
    public final void setName(String newName) {
        name = context.call("setName", () -> Arguments.present(newName, "name"));
        context.tracer().onNamed(newName);
        label();
    }

    /** Returns the hints. */
    public final Info info() {
        open("info");
        return info;
    }

    /** Adds hints, or replaces those with the same keys. */
    public final void setInfo(Info hints) {
        info = context.call("setInfo", () -> info.withAll(hints));
    }

    /** Returns the values that this rank keeps with the communicator. */
    public final Attributes attributes() {
        open("attributes");
        return attributes;
    }

    /** Returns the handler of failed calls. */
    public final ErrorHandler<? super Communicator> errorHandler() {
        return errors.handler();
    }

    /** Sets the handler of failed calls on this rank. */
    public final void setErrorHandler(ErrorHandler<? super Communicator> handler) {
        open("setErrorHandler");
        errors.setHandler(handler);
    }

    /** Hands an error to the handler, as a library on top of this communicator may want to. */
    public final void callErrorHandler(MpiException error) {
        errors.handle(context.call("callErrorHandler", () -> Arguments.present(error, "error")));
    }

    /** Returns which objects this rank accepts here. */
    public final ObjectPolicy objectPolicy() {
        return context.objectPolicy();
    }

    /** Sets which objects this rank accepts here, from the next receive on. */
    public final void setObjectPolicy(ObjectPolicy policy) {
        context.setObjectPolicy(context.call("setObjectPolicy", () -> Arguments.present(policy, "policy")));
    }

    /**
     * Deletes the attributes and frees the communicator on this rank, without waiting for the others. Operations under
     * way and persistent requests go on, and later calls fail. Closing twice is harmless; the world and self
     * communicators cannot be closed.
     */
    @Override
    public final void close() {
        if (context.instance().isPredefined(context)) {
            throw context.report("close", new MpiException(ErrorClass.COMM, this + " lasts until Mpi is closed"));
        }
        if (!context.isClosed()) {
            try {
                attributes.clear();
            } finally {
                try (Location at = context.tracer().enter("close")) {
                    context.close();
                    context.instance().monitor().unregister(context);
                    context.tracer().onClosed(at);
                }
            }
        }
    }

    /** The context, for a call that needs it open and cannot fail otherwise. */
    final CommunicatorState open(String call) {
        return context.isClosed() ? context.call(call, () -> context) : context;
    }

    @Override
    public String toString() {
        return name.isEmpty() ? "communicator " + Long.toHexString(context.id()) : name;
    }
}
