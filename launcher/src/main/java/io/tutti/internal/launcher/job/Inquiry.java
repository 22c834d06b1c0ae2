package io.tutti.internal.launcher.job;

import io.tutti.internal.runtime.bootstrap.Placement;
import io.tutti.internal.runtime.control.ControlChannel;
import io.tutti.internal.runtime.control.ControlMessage;
import io.tutti.internal.runtime.control.ControlMessage.Kind;
import io.tutti.internal.runtime.control.ControlServer;
import io.tutti.internal.runtime.diagnosis.Farewell;
import io.tutti.internal.runtime.diagnosis.Phrases;
import io.tutti.internal.runtime.diagnosis.Snapshot;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Asks the ranks what they are doing, and keeps what they have left undone. The rest goes to the coordinator. */
final class Inquiry implements ControlServer.Listener {
    private static final long PATIENCE_SECONDS = 2;
    private static final int MAX_RANKS_SHOWN = 32;

    private final Coordinator coordinator;
    private final List<Placement> placements;
    private final IntConsumer onStall;
    private final AtomicInteger questions = new AtomicInteger();
    private final Map<Integer, CompletableFuture<Snapshot>> open = new ConcurrentHashMap<>();
    private final SortedMap<Integer, Farewell> farewells = new ConcurrentSkipListMap<>();

    Inquiry(Coordinator coordinator, List<Placement> placements, IntConsumer onStall) {
        this.coordinator = coordinator;
        this.placements = placements;
        this.onStall = onStall;
    }

    @Override
    public void onMessage(int rank, ControlChannel channel, ControlMessage message) {
        switch (message.kind()) {
            case STALLED -> onStall.accept(rank);
            case SNAPSHOT ->
                open.getOrDefault(message.number(), new CompletableFuture<>())
                        .complete(Snapshot.decode(message.text()));
            case FAREWELL -> farewells.put(rank, Farewell.decode(message.text()));
            case STATUS -> {
                askAll().forEach((each, snapshot) -> channel.sendIfOpen(
                        new ControlMessage(Kind.STATUS, each, ControlChannel.clip(describe(each, snapshot)))));
                channel.close();
            }
            default -> coordinator.onMessage(rank, channel, message);
        }
    }

    @Override
    public void onHangUp(int rank, ControlChannel channel) {
        coordinator.onHangUp(rank, channel);
    }

    SortedMap<Integer, Snapshot> askAll() {
        return ask(IntStream.range(0, placements.size()).boxed().toList());
    }

    SortedMap<Integer, Snapshot> ask(Collection<Integer> ranks) {
        Map<Integer, CompletableFuture<Snapshot>> answers = new HashMap<>();
        ranks.forEach(rank -> answers.put(rank, ask(rank)));
        SortedMap<Integer, Snapshot> snapshots = new TreeMap<>();
        answers.forEach((rank, answer) -> snapshots.put(rank, answer.join()));
        return snapshots;
    }

    private CompletableFuture<Snapshot> ask(int rank) {
        int question = questions.incrementAndGet();
        CompletableFuture<Snapshot> answer = new CompletableFuture<>();
        open.put(question, answer);
        coordinator
                .ask(rank, new ControlMessage(Kind.SNAPSHOT, question))
                .ifPresent(instead -> answer.complete(Snapshot.saying(instead)));
        Snapshot silence = Snapshot.saying("does not answer: it is stopped, out of reach, or short of CPU or memory");
        return answer.completeOnTimeout(silence, PATIENCE_SECONDS, TimeUnit.SECONDS)
                .whenComplete((snapshot, failure) -> open.remove(question));
    }

    /** The lines of the first few of these ranks. */
    String picture(Collection<Integer> ranks, Map<Integer, Snapshot> snapshots) {
        String shown = ranks.stream()
                .limit(MAX_RANKS_SHOWN)
                .map(rank -> describe(rank, Objects.requireNonNull(snapshots.get(rank))))
                .collect(Collectors.joining("\n"));
        return ranks.size() <= MAX_RANKS_SHOWN
                ? shown
                : shown + "\n  and "
                        + Phrases.ranks(ranks.stream().skip(MAX_RANKS_SHOWN).toList());
    }

    private String describe(int rank, Snapshot snapshot) {
        boolean spansHosts = placements.get(0).ranksOnHost() < placements.size();
        return snapshot.describe(
                "rank " + rank + (spansHosts ? " on " + placements.get(rank).host() : ""));
    }

    List<String> warnings() {
        return Farewell.warnings(farewells);
    }
}
