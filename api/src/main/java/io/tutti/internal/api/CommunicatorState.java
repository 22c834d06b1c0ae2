package io.tutti.internal.api;

import io.tutti.buffer.Buffer;
import io.tutti.buffer.ObjectPolicy;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.api.trace.CommunicatorTracer;
import io.tutti.internal.api.trace.Trace;
import io.tutti.internal.collectives.protocol.CollectiveCall;
import io.tutti.internal.collectives.protocol.CollectiveProtocol;
import io.tutti.internal.collectives.schedule.Collective;
import io.tutti.internal.collectives.schedule.RankLayout;
import io.tutti.internal.data.Region;
import io.tutti.internal.runtime.PeerTable;
import io.tutti.internal.runtime.messaging.Members;
import io.tutti.internal.runtime.messaging.Messaging;
import io.tutti.internal.runtime.messaging.PeerFailure;
import io.tutti.internal.runtime.progress.Operation;
import io.tutti.internal.runtime.progress.Progress;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A communicator without its methods: a group of ranks, and an id that keeps their messages apart from all others. */
public final class CommunicatorState implements ErrorReporter {
    final MpiInstance instance;
    final Progress progress;
    final Messaging messaging;
    final long id;
    final Members members;

    /** Whom ranks in calls name: the remote group of an intercommunicator, and else the members. */
    final Members addressees;

    final PartitionPairing pairings;

    private final int rank;
    private final @Nullable Trace trace;
    private final CommunicatorTracer tracer;
    private final @Nullable Members remote;
    private final @Nullable Neighbors neighbors;
    private final AtomicLong creations = new AtomicLong();
    private final AtomicLong agreements = new AtomicLong();
    private volatile ErrorReporter reporter;
    private volatile ObjectPolicy objectPolicy = ObjectPolicy.DEFAULT;
    private @Nullable CollectiveProtocol protocol;

    /** The communicator until it is closed, and its persistent requests. Guarded by the progress lock. */
    private int users = 1;

    /** Not volatile, since every send reads it. A call that races with the close may go either way. */
    private boolean isClosed;

    CommunicatorState(
            MpiInstance instance,
            @Nullable Trace trace,
            long id,
            Members members,
            @Nullable Members remote,
            @Nullable Neighbors neighbors) {
        this.instance = instance;
        this.trace = trace;
        this.id = id;
        this.members = members;
        this.remote = remote;
        this.neighbors = neighbors;
        addressees = remote == null ? members : remote;
        progress = instance.rank.progress();
        messaging = instance.rank.messaging();
        rank = members.rankOf(instance.rank.number());
        pairings = new PartitionPairing(id);
        reporter = this::errorOf;
        tracer = new CommunicatorTracer(trace, this);
        instance.rank.peerTable().connections().countCommunicator(bothGroups(), 1);
    }

    public MpiInstance instance() {
        return instance;
    }

    /** The same on all its ranks. It and the next three numbers belong to this context alone. */
    public long id() {
        return id;
    }

    public int rank() {
        return rank;
    }

    public int size() {
        return members.size();
    }

    /** The local group. */
    public Members members() {
        return members;
    }

    public Members addressees() {
        return addressees;
    }

    public boolean isInter() {
        return remote != null;
    }

    /** The size of the remote group; 0 in an intracommunicator. */
    public int remoteSize() {
        return remote == null ? 0 : remote.size();
    }

    /** Null without a topology. */
    public @Nullable Neighbors neighbors() {
        return neighbors;
    }

    public Progress progress() {
        return progress;
    }

    public CommunicatorTracer tracer() {
        return tracer;
    }

    public ObjectPolicy objectPolicy() {
        return objectPolicy;
    }

    public void setObjectPolicy(ObjectPolicy policy) {
        objectPolicy = policy;
    }

    /** A new context with the same ranks and topology. All ranks call it in the same order; it sends nothing. */
    public CommunicatorState duplicate() {
        return child(nextCreation(), members, remote, neighbors);
    }

    /** Like {@link #duplicate}, for Tutti's own use: no call on it or on its children is traced. */
    public CommunicatorState privateDuplicate() {
        return child(null, nextCreation(), members, remote, neighbors);
    }

    /** Makes its messages fail, like its collectives, as soon as any member has failed. */
    public CommunicatorState needingAll() {
        progress.enter();
        try {
            messaging.faults().needAll(id, members);
        } finally {
            progress.exit();
        }
        return this;
    }

    /**
     * Readies a new context in which a collective call on this one will do its work. The call then fails on all ranks
     * if this one is revoked before, and sends nothing to a rank that never makes it. A failure closes the child.
     */
    public void awaitAllHave(CommunicatorState child) {
        boolean allHaveIt = false;
        try {
            barrier();
            allHaveIt = true;
            barrier();
        } catch (MpiException e) {
            progress.enter();
            try {
                if (allHaveIt) {
                    // Some may have passed the second barrier.
                    messaging.faults().revoke(child.id + ContextIds.COLLECTIVE, child.members, e);
                }
            } finally {
                progress.exit();
                child.close();
            }
            throw e;
        }
    }

    private void barrier() {
        run(new CollectiveCall(protocol(), true)
                .of(Collective.BARRIER, Region.EMPTY, Region.EMPTY)
                .sized(0, 0));
    }

    /** Counts a creation. Every rank does, also one that is left out of the new communicator. */
    long nextCreation() {
        checkOpen();
        return ContextIds.inSeries(id, creations.incrementAndGet());
    }

    /** Agreements are counted apart, since after a failure the ranks may differ in how many creations they began. */
    long nextAgreement() {
        return ContextIds.derive(id + ContextIds.COLLECTIVE, agreements.incrementAndGet());
    }

    CommunicatorState child(long creation, Members local, @Nullable Members others, @Nullable Neighbors edges) {
        CommunicatorState child = child(trace, creation, local, others, edges);
        child.tracer.onCreated();
        return child;
    }

    private CommunicatorState child(
            @Nullable Trace traced, long creation, Members local, @Nullable Members others, @Nullable Neighbors edges) {
        // The parts of one split get different ids.
        PeerTable peerTable = instance.rank.peerTable();
        long own = peerTable.identityOf(local.peerAt(0));
        long first = others == null ? own : Math.min(own, peerTable.identityOf(others.peerAt(0)));
        CommunicatorState child =
                new CommunicatorState(instance, traced, creation + ContextIds.derive(0, first), local, others, edges);
        child.objectPolicy = objectPolicy;
        return child;
    }

    /** Opens the collectives on first use, so that a communicator that has none costs next to nothing. */
    synchronized CollectiveProtocol protocol() {
        checkOpen();
        if (protocol == null) {
            RankLayout layout = RankLayout.of(
                            rank,
                            members.peers()
                                    .map(instance.rank.peerTable()::nodeOf)
                                    .toArray())
                    .withRemoteSize(remoteSize());
            if (neighbors != null) {
                layout = layout.withNeighbors(neighbors.sources(), neighbors.destinations(), neighbors.cartesian());
            }
            protocol = instance.protocols.open(id + ContextIds.COLLECTIVE, bothGroups(), layout);
        }
        return protocol;
    }

    private Members bothGroups() {
        return remote == null ? members : join(members, remote);
    }

    static Members join(Members first, Members second) {
        return new Members(IntStream.concat(first.peers(), second.peers()).toArray());
    }

    public boolean isClosed() {
        return isClosed;
    }

    public void checkOpen() {
        if (isClosed) {
            throw new MpiException(ErrorClass.COMM, "the communicator is closed");
        }
        checkRankOpen();
    }

    public void checkRankOpen() {
        if (instance.isClosed) {
            throw new MpiException(ErrorClass.OTHER, "this rank is closed");
        }
    }

    /** Operations under way and persistent requests go on. It waits for no other rank. Closing twice is harmless. */
    public void close() {
        synchronized (this) {
            if (isClosed) {
                return;
            }
            isClosed = true;
        }
        progress.enter();
        try {
            instance.persistentRequests().closeDropped();
            release();
        } finally {
            progress.exit();
        }
    }

    /** Follows the close, and ends the connections to other jobs that this was the last to need. */
    public void disconnect() {
        progress.enter();
        try {
            instance.rank.peerTable().connections().disconnect(bothGroups());
        } finally {
            progress.exit();
        }
    }

    void retain() {
        checkOpen();
        users++;
    }

    /** With its last user, the context drops the messages that nothing has asked for. */
    void release() {
        if (--users > 0) {
            return;
        }
        instance.rank.peerTable().connections().countCommunicator(bothGroups(), -1);
        instance.rank.leftovers().onClosed(id, protocol != null && protocol.hasCallsUnderWay());
        messaging.retireContext(id);
        pairings.contexts().forEach(messaging::retireContext);
        messaging.retireContext(id + ContextIds.INTERNAL);
        if (protocol == null) {
            messaging.retireContext(id + ContextIds.COLLECTIVE);
        } else {
            protocol.close();
        }
    }

    /**
     * The exception that the user gets when a call fails. It is made on the caller's thread, for the stack trace. If
     * the fault lies with another rank the launcher is told, so that it reports that one.
     */
    public MpiException errorOf(String call, MpiException failure) {
        if (failure instanceof PeerFailure followOn && followOn.culprit() != instance.rank.number()) {
            instance.rank.bootstrap().blame(followOn.culprit());
        }
        return new MpiException(failure.errorClass(), new RankNames(this).describe(call, failure), failure.getCause());
    }

    /** Sends the failures of this context through the error handler of its owner. */
    public void reportTo(ErrorReporter owner) {
        reporter = owner;
    }

    @Override
    public MpiException report(String call, MpiException failure) {
        return reporter.report(call, failure);
    }

    /** Runs the body of a user's call that is off the hot path, if the context is open. It traces and reports it. */
    public <T extends @Nullable Object> T call(String name, Supplier<T> body) {
        try {
            checkOpen();
            return tracer.call(name, body);
        } catch (MpiException e) {
            throw report(name, e);
        }
    }

    /** Runs an operation to its end, and throws what went wrong. */
    public void run(Operation operation) {
        progress.enter();
        try {
            operation.start();
            finish(operation);
        } finally {
            progress.exit();
        }
    }

    /** Waits for a started operation, and throws what went wrong. Needs the progress lock. */
    void finish(Operation operation) {
        progress.finish(operation);
        MpiException failure = operation.isCancelled() ? interrupted() : operation.failure();
        if (failure != null) {
            throw failure;
        }
    }

    public static MpiException interrupted() {
        return new MpiException(ErrorClass.OTHER, "the thread was interrupted", new InterruptedException());
    }

    /** Checks a rank of the addressees that the user gave as the {@code role} of a call. */
    int checkRank(int candidate, String role, ErrorClass errorClass) {
        return Arguments.rank(candidate, addressees.size(), role, errorClass);
    }

    int peerOf(int addressee, String role) {
        return addressees.peerAt(checkRank(addressee, role, ErrorClass.RANK));
    }

    static Region<?> writable(Buffer<?> buffer) {
        Region<?> region = Region.of(buffer);
        if (!region.isWritable()) {
            throw new MpiException(ErrorClass.BUFFER, "cannot receive into " + region + ", which is read-only");
        }
        return region;
    }
}
