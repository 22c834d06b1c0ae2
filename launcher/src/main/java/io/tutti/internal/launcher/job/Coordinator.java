package io.tutti.internal.launcher.job;

import io.tutti.internal.runtime.bootstrap.Placement;
import io.tutti.internal.runtime.control.ControlChannel;
import io.tutti.internal.runtime.control.ControlMessage;
import io.tutti.internal.runtime.control.ControlMessage.Kind;
import io.tutti.internal.runtime.control.ControlServer;
import io.tutti.internal.runtime.control.Welcome;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Introduces the ranks to each other and decides how the job ends. It knows nothing of processes or machines. */
final class Coordinator implements ControlServer.Listener {
    /** How long the ranks behind a failure get to report it. Ending the job takes a moment more. */
    private static final long GRACE_NANOS = TimeUnit.MILLISECONDS.toNanos(1000);

    /** From then on a rank waits in {@code Mpi.init}, until all have called it. */
    final CompletableFuture<Void> firstJoin = new CompletableFuture<>();

    private final List<RankState> ranks;
    private @Nullable RankState firstFailed;
    private @Nullable Outcome outcome;

    private final JobPlan.OnFailure onFailure;
    private final Duration lastWords;
    private final IntConsumer killRank;

    /** @param lastWords how long the messages of a rank may trail the news of its exit */
    Coordinator(List<Placement> placements, JobPlan.OnFailure onFailure, Duration lastWords, IntConsumer killRank) {
        this.lastWords = lastWords;
        this.onFailure = onFailure;
        this.killRank = killRank;
        ranks = placements.stream().map(RankState::new).toList();
    }

    @Override
    public synchronized void onMessage(int number, ControlChannel channel, ControlMessage message) {
        RankState rank = ranks.get(number);
        if (rank.isGivenUp) {
            channel.close();
            return;
        }
        switch (message.kind()) {
            case JOIN -> join(rank, channel);
            case CARD -> gather(rank, message.text());
            case BLAME -> {
                if (message.number() >= 0 && message.number() < ranks.size()) {
                    rank.blamed = ranks.get(message.number());
                }
            }
            case LOST -> {
                if (message.number() >= 0 && message.number() < ranks.size() && !rank.hasFailed()) {
                    ranks.get(message.number()).accuse(message.text());
                }
            }
            case ABORT -> {
                // An exit status has eight bits, and 256 must not read as success.
                int code = message.number();
                int status = code != 0 && (code & 0xFF) == 0 ? 1 : code & 0xFF;
                rank.aborted = new Outcome(status, rank + " aborted the job with code " + code + ": " + message.text());
            }
            case LEFT -> {
                rank.left = true;
                tellAllBut(rank, new ControlMessage(Kind.LEFT, number));
            }
            case THREW -> {
                rank.stackTrace = message.text();
                channel.sendIfOpen(new ControlMessage(Kind.FAILED, number));
            }
            default -> channel.close();
        }
        review();
    }

    @Override
    public synchronized void onHangUp(int number, ControlChannel channel) {
        RankState rank = ranks.get(number);
        if (rank.channel == channel) {
            rank.channel = null;
            review();
        }
    }

    synchronized void onExit(int number, int status) {
        RankState rank = ranks.get(number);
        rank.exitStatus = status;
        ControlChannel channel = rank.channel;
        if (channel != null) {
            // Its last words may still be on their way. But over a broken network, its hang-up would never come.
            CompletableFuture.delayedExecutor(lastWords.toMillis(), TimeUnit.MILLISECONDS)
                    .execute(channel::close);
        }
        review();
    }

    /** The host of a rank is out of reach, so no exit status will come. */
    synchronized void onUnreachable(int number, String cause) {
        RankState rank = ranks.get(number);
        if (rank.exitStatus == null) {
            rank.accusation = cause;
            review();
        }
    }

    /** Ends the job from outside, unless it has ended already. */
    synchronized void end(Outcome reason) {
        if (outcome == null) {
            outcome = reason;
            notifyAll();
        }
    }

    /** Sends a rank a question, or else returns why it cannot answer, such as {@code "has exited"}. */
    synchronized Optional<String> ask(int number, ControlMessage question) {
        RankState rank = ranks.get(number);
        if (rank.channel != null && !rank.isGivenUp) {
            rank.channel.sendIfOpen(question);
            return Optional.empty();
        }
        return Optional.of(rank.standing());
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
            outcome = FirstCause.behind(Objects.requireNonNull(firstFailed), left <= 0)
                    .orElse(null);
            if (outcome == null) {
                TimeUnit.NANOSECONDS.timedWait(this, left);
            }
        }
        return Optional.of(outcome);
    }

    private void join(RankState rank, ControlChannel channel) {
        if (rank.joined) {
            channel.sendIfOpen(new ControlMessage(Kind.FAILED, 0, rank + " has joined before, and can only once"));
            return;
        }
        rank.joined = true;
        firstJoin.complete(null);
        rank.channel = channel;
        channel.sendIfOpen(Welcome.encode(rank.placement));
        for (RankState other : ranks) {
            if (other.left) {
                channel.sendIfOpen(new ControlMessage(Kind.LEFT, other.placement.rank()));
            }
        }
    }

    private void gather(RankState rank, String card) {
        rank.card = card;
        if (ranks.stream().allMatch(each -> each.card != null)) {
            for (RankState each : ranks) {
                tellAllBut(
                        null, new ControlMessage(Kind.CARD, each.placement.rank(), Objects.requireNonNull(each.card)));
                each.card = null;
            }
        }
    }

    private void tellAllBut(@Nullable RankState excepted, ControlMessage message) {
        for (RankState rank : ranks) {
            if (rank != excepted && rank.channel != null) {
                rank.channel.sendIfOpen(message);
            }
        }
    }

    /** Draws the conclusions from whatever has changed. */
    private void review() {
        boolean gathering = ranks.stream().anyMatch(rank -> rank.card != null);
        for (RankState rank : ranks) {
            boolean missed = gathering && rank.card == null && (rank.left || rank.exitStatus != null);
            boolean isFatal = onFailure == JobPlan.OnFailure.ABORT || gathering || rank.aborted != null;
            if (firstFailed == null && (missed || (rank.hasFailed() && isFatal))) {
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
        String cause = Objects.requireNonNullElse(rank.accusation, "its process has ended");
        tellAllBut(rank, new ControlMessage(Kind.LOST, rank.placement.rank(), cause));
        if (rank.exitStatus == null) {
            killRank.accept(rank.placement.rank());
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
