package io.tutti.internal.control;

import io.tutti.internal.control.diagnosis.DeadlockDetector;
import io.tutti.internal.control.diagnosis.Snapshot;
import io.tutti.internal.control.diagnosis.StatusCollector;
import io.tutti.internal.control.net.Connection;
import io.tutti.internal.control.net.ControlAddress;
import io.tutti.internal.control.net.ControlServer;
import io.tutti.internal.control.protocol.Departure;
import io.tutti.internal.control.protocol.Topology;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;

/**
 * A job on this machine whose hub is in this JVM, as in a test. It goes on without a rank that is killed or accused,
 * and fails if one hangs up without leaving. Its warnings go to the logger.
 */
public final class LocalJob implements Hub.Owner, AutoCloseable {
    private static final Duration DEADLINE = Duration.ofSeconds(60);

    private final String name = UUID.randomUUID().toString();
    private final List<Integer> nodes;
    private final Path directory;
    private final Hub hub;
    private final StatusCollector status;
    private final JobEvents events = new JobEvents();
    private final Set<Integer> killed = ConcurrentHashMap.newKeySet();
    private final Deque<AutoCloseable> resources = new ConcurrentLinkedDeque<>();
    private @Nullable ControlAddress ownAddress;

    /**
     * A job with a server of its own, whose ranks each take their {@link #bootstrap} and join on a thread.
     *
     * @param nodes the node of each rank
     * @param directory where the ranks keep their shared memory; the caller removes it afterwards
     */
    public LocalJob(List<Integer> nodes, Path directory) {
        this(new ControlServer(), nodes, directory);
        resources.addLast(hub.server);
        ownAddress = hub.server.listenOnLoopback((caller, rank, join) -> admit(caller, rank));
    }

    /** A job on a server that others share, whose owner has it {@link #admit} its ranks. */
    public LocalJob(ControlServer server, List<Integer> nodes, Path directory) {
        this.nodes = List.copyOf(nodes);
        this.directory = directory;
        hub = new Hub(server, nodes.size(), null, this);
        resources.push(hub);
        status = new StatusCollector(nodes.size(), List.of(), hub::ask, events::standingOf);
    }

    public Bootstrap bootstrap(int rank) {
        return Bootstrap.ofLauncher(Objects.requireNonNull(ownAddress).environment(rank, nodes.size()), DEADLINE);
    }

    /** Only on the server's thread. */
    public void admit(Connection caller, int rank) {
        hub.admit(caller, rank, Placement.onLoopback(Objects.checkIndex(rank, nodes.size()), nodes, directory, name));
    }

    public void listen(JobListener listener) {
        events.listen(listener);
    }

    public void watchForDeadlocks(boolean aborts) {
        DeadlockDetector detector = new DeadlockDetector(
                status,
                aborts
                        ? hub::failJob
                        : deadlock -> Warnings.log(deadlock + DeadlockDetector.goesOn("The setting deadlock=abort")));
        resources.push(detector);
        hub.onStall(detector::onStall);
    }

    public CompletableFuture<Snapshot> snapshotOf(int rank) {
        return status.ask(rank);
    }

    /** See {@link Hub#pause}. */
    public Runnable pause(int rank) {
        return hub.pause(rank, DEADLINE);
    }

    /** Ends the job: every call on every rank fails with this cause. */
    public void fail(String cause) {
        hub.failJob(cause);
        hub.awaitDelivery();
    }

    /** Says that a rank is about to be killed, so that its hang-up does not end the job. */
    public void excuse(int rank) {
        killed.add(rank);
    }

    /** Fails one rank, while the job goes on. Its own calls fail, and nothing that it says counts any more. */
    public void kill(int rank, String cause) {
        excuse(rank);
        hub.declareFailed(rank, cause);
        hub.awaitDelivery();
    }

    @Override
    public boolean excusesHangUp(int rank) {
        return killed.contains(rank);
    }

    @Override
    public boolean onDeparture(Departure departure) {
        int rank = departure.rank();
        if (departure.reporter() == Topology.HUB && !killed.contains(rank)) {
            hub.failJob("rank " + rank + " failed");
            return false;
        }
        events.onDeparture(departure);
        return true;
    }

    @Override
    public void onAbort(int rank, int exitCode, String reason) {
        hub.failJob("rank %d aborted it with code %d: %s".formatted(rank, exitCode, reason));
    }

    @Override
    public void onAllDeparted(List<String> warnings) {
        warnings.forEach(Warnings::log);
    }

    @Override
    public void onJobFailed(String cause) {
        events.onJobFailed(cause);
    }

    @Override
    public void close() {
        CloseHelper.quietCloseAll(resources);
    }
}
