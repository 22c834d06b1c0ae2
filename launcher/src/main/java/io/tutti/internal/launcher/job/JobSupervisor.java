package io.tutti.internal.launcher.job;

import io.tutti.internal.control.Hub;
import io.tutti.internal.control.Placement;
import io.tutti.internal.control.diagnosis.StatusCollector;
import io.tutti.internal.control.net.Connection;
import io.tutti.internal.control.net.ControlServer;
import io.tutti.internal.control.protocol.ControlMessage;
import io.tutti.internal.control.protocol.ControlMessage.Kind;
import io.tutti.internal.control.protocol.ControlNode;
import io.tutti.internal.control.protocol.Departure;
import io.tutti.internal.control.protocol.Topology;
import io.tutti.internal.transport.Daemons;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Decides how the job ends, from what the hub hears of the ranks and from their exits. It knows nothing of processes
 * or machines.
 */
final class JobSupervisor implements Hub.Owner {
    /** How long the ranks behind a failure get to report it. Ending the job takes a moment more. */
    private static final long GRACE_NANOS = TimeUnit.MILLISECONDS.toNanos(1000);

    /** From then on a rank waits in {@code Mpi.init}, until all have called it. */
    final CompletableFuture<Void> firstJoin = new CompletableFuture<>();

    final Hub hub;
    final StatusCollector status;

    private final ControlServer server;
    private final List<RankState> ranks;
    private final JobPlan.OnFailure onFailure;
    private final Duration lastWords;
    private final IntConsumer killRank;

    // Guarded by this.
    private boolean hasStarted;
    private @Nullable RankState firstFailed;
    private @Nullable Outcome outcome;
    private List<String> warnings = List.of();

    /** @param lastWords how long the messages of a rank may trail the news of its exit */
    JobSupervisor(
            ControlServer server,
            List<Placement> placements,
            JobPlan.OnFailure onFailure,
            Duration lastWords,
            IntConsumer killRank) {
        this.server = server;
        this.lastWords = lastWords;
        this.onFailure = onFailure;
        this.killRank = killRank;
        ranks = placements.stream().map(RankState::new).toList();
        hub = new Hub(server, ranks.size(), null, this);
        status = new StatusCollector(
                ranks.size(), placements.stream().map(Placement::host).toList(), hub::ask, this::standingOf);
    }

    /** Takes a rank that joins, the agent of a rank that has thrown, or {@code tutti status}. */
    synchronized void onCall(Connection caller, int number, ControlMessage request) {
        RankState rank = ranks.get(number);
        switch (request.kind()) {
            case JOIN -> join(rank, caller);
            case THREW -> {
                rank.stackTrace = request.text();
                caller.send(ControlMessage.of(Kind.ANSWER));
                caller.close();
            }
            case STATUS -> {
                caller.setReceiver(nothing -> {});
                Daemons.named("tutti-status")
                        .newThread(() -> answerStatus(caller))
                        .start();
            }
            default -> throw new IllegalArgumentException("rank " + number + " has sent " + request.kind());
        }
        review();
    }

    private void join(RankState rank, Connection caller) {
        if (rank.joined) {
            caller.send(ControlMessage.of(Kind.REFUSED, rank + " has joined before, and can only once"));
            caller.close();
        } else {
            rank.joined = true;
            firstJoin.complete(null);
            hub.admit(caller, rank.placement.rank(), rank.placement);
        }
    }

    private void answerStatus(Connection caller) {
        ControlMessage answer = ControlMessage.of(Kind.ANSWER, status.describeJob());
        server.execute(() -> {
            caller.send(answer);
            caller.close();
        });
    }

    @Override
    public synchronized void onExchanged() {
        hasStarted = true;
    }

    @Override
    public synchronized boolean onDeparture(Departure departure) {
        RankState rank = ranks.get(departure.rank());
        if (!departure.isFailure()) {
            rank.left = true;
        } else if (departure.reporter() == Topology.HUB) {
            rank.hasHungUp = true;
        } else {
            rank.accusation = departure.detail();
        }
        review();
        // A job that ends for a failure has no use for the verdict, which would only bring follow-on errors.
        return !departure.isFailure() || rank.isGivenUp;
    }

    @Override
    public synchronized void onBlame(int rank, int culprit) {
        ranks.get(rank).blamed = ranks.get(culprit);
    }

    @Override
    public synchronized void onAbort(int number, int code, String reason) {
        RankState rank = ranks.get(number);
        // An exit status has eight bits, and 256 must not read as success.
        int exitStatus = code != 0 && (code & 0xFF) == 0 ? 1 : code & 0xFF;
        rank.aborted = new Outcome(exitStatus, rank + " aborted the job with code " + code + ": " + reason);
        review();
    }

    @Override
    public synchronized void onAllDeparted(List<String> workLeftUndone) {
        warnings = workLeftUndone;
    }

    @Override
    public synchronized void onJobFailed(String cause) {
        if (firstFailed == null) {
            end(new Outcome(1, cause));
        }
    }

    synchronized void onExit(int number, int exitStatus) {
        RankState rank = ranks.get(number);
        rank.exitStatus = exitStatus;
        if (rank.isInJob()) {
            // Its last words may still be on their way. But over a broken network, its hang-up would never come.
            server.execute(() -> server.schedule(lastWords, () -> hub.accuse(number, ControlNode.HUNG_UP)));
        }
        review();
    }

    /** The host of a rank is out of reach, so no exit status will come. */
    synchronized void onUnreachable(int number, String cause) {
        RankState rank = ranks.get(number);
        if (rank.exitStatus == null) {
            rank.accusation = cause;
            review();
            hub.accuse(number, cause);
        }
    }

    /** Ends the job from outside, unless it has ended already. */
    synchronized void end(Outcome reason) {
        if (outcome == null) {
            outcome = reason;
            notifyAll();
        }
    }

    synchronized boolean hasStarted() {
        return hasStarted;
    }

    /** What the ranks have left undone, once all have closed. */
    synchronized List<String> warnings() {
        return warnings;
    }

    private synchronized Optional<String> standingOf(int number) {
        return ranks.get(number).standing();
    }

    /** The ranks that have not joined, unless the job is ending anyway. */
    synchronized List<Integer> latecomers() {
        return outcome != null || firstFailed != null
                ? List.of()
                : ranks.stream()
                        .filter(rank -> !rank.joined)
                        .map(rank -> rank.placement.rank())
                        .toList();
    }

    /** Returns nothing when the time is up. */
    synchronized Optional<Outcome> awaitOutcome(Optional<Duration> timeout) throws InterruptedException {
        long start = System.nanoTime();
        long limit = timeout.map(Duration::toNanos).orElse(Long.MAX_VALUE);
        while (outcome == null && firstFailed == null) {
            long left = limit - (System.nanoTime() - start);
            if (left <= 0) {
                return Optional.empty();
            }
            TimeUnit.NANOSECONDS.timedWait(this, left);
        }
        long failedAt = System.nanoTime();
        while (outcome == null) {
            long left = GRACE_NANOS - (System.nanoTime() - failedAt);
            outcome = FirstCause.behind(Objects.requireNonNull(firstFailed), ranks, left <= 0)
                    .orElse(null);
            if (outcome == null) {
                TimeUnit.NANOSECONDS.timedWait(this, left);
            }
        }
        return Optional.of(outcome);
    }

    /** Draws the conclusions from whatever has changed. */
    private void review() {
        boolean isJoining = firstJoin.isDone() && !hasStarted;
        for (RankState rank : ranks) {
            boolean isMissed = isJoining && !rank.joined && rank.exitStatus != null;
            boolean isFatal = onFailure == JobPlan.OnFailure.ABORT || isJoining || rank.aborted != null;
            if (firstFailed == null && (isMissed || (rank.hasFailed() && isFatal))) {
                firstFailed = rank;
            } else if (firstFailed == null && rank.hasDied() && !rank.isGivenUp) {
                giveUp(rank);
            }
        }
        if (firstFailed == null && ranks.stream().allMatch(RankState::hasEnded)) {
            conclude();
        }
        notifyAll();
    }

    private void giveUp(RankState rank) {
        rank.isGivenUp = true;
        if (rank.left && rank.stackTrace != null) {
            // It has closed only because its exception unwound.
            hub.declareFailed(
                    rank.placement.rank(),
                    "it threw " + rank.stackTrace.lines().findFirst().orElse(""));
        } else if (rank.exitStatus == null && rank.stackTrace == null) {
            // Not on this thread, since it may take a write to a host that is out of reach.
            Daemons.named("tutti-kill")
                    .newThread(() -> killRank.accept(rank.placement.rank()))
                    .start();
        }
    }

    /** The survivors decide the status, if there are any. */
    private void conclude() {
        List<RankState> dead = ranks.stream().filter(rank -> rank.isGivenUp).toList();
        firstFailed = ranks.stream()
                .filter(rank -> rank.hasFailed() && (!rank.isGivenUp || dead.size() == ranks.size()))
                .findFirst()
                .orElse(null);
        if (firstFailed == null) {
            end(new Outcome(
                    0,
                    dead.stream()
                            .map(rank -> "the job went on after "
                                    + FirstCause.describe(rank).message())
                            .collect(Collectors.joining("\n"))));
        }
    }
}
