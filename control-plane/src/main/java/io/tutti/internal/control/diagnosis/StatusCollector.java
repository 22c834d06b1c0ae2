package io.tutti.internal.control.diagnosis;

import io.tutti.internal.control.protocol.ControlMessage.Kind;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Asks the ranks of a job what they are doing, and puts that in words. */
public final class StatusCollector {
    private static final Duration PATIENCE = Duration.ofSeconds(2);
    private static final int MAX_RANKS_SHOWN = 32;
    private static final String SILENT = "does not answer: it is stopped, out of reach, or short of CPU or memory";

    /** Carries a question to a rank. The answer is empty if none comes. */
    public interface Asker {
        CompletableFuture<List<String>> ask(Kind question, int rank, Duration patience);
    }

    private final int size;
    private final List<String> hosts;
    private final Asker asker;
    private final IntFunction<Optional<String>> standing;

    /**
     * @param hosts that of each rank, or none
     * @param standing why a rank cannot answer, if that is known, such as {@code "has exited"}
     */
    public StatusCollector(int size, List<String> hosts, Asker asker, IntFunction<Optional<String>> standing) {
        this.size = size;
        this.hosts = new HashSet<>(hosts).size() > 1 ? hosts : List.of();
        this.asker = asker;
        this.standing = standing;
    }

    public SortedMap<Integer, Snapshot> askAll() {
        return ask(IntStream.range(0, size).boxed().toList());
    }

    SortedMap<Integer, Snapshot> ask(Collection<Integer> ranks) {
        Map<Integer, CompletableFuture<Snapshot>> answers = new HashMap<>();
        ranks.forEach(rank -> answers.put(rank, ask(rank)));
        SortedMap<Integer, Snapshot> snapshots = new TreeMap<>();
        answers.forEach((rank, answer) -> snapshots.put(rank, answer.join()));
        return snapshots;
    }

    public CompletableFuture<Snapshot> ask(int rank) {
        return asker.ask(Kind.SNAPSHOT, rank, PATIENCE)
                .thenApply(texts -> texts.isEmpty()
                        ? Snapshot.saying(standing.apply(rank).orElse(SILENT))
                        : Snapshot.decode(texts));
    }

    /** The lines of every rank, and a last one if they look deadlocked. */
    public String describeJob() {
        SortedMap<Integer, Snapshot> snapshots = askAll();
        String lines = snapshots.entrySet().stream()
                .map(rank -> describe(rank.getKey(), rank.getValue()))
                .collect(Collectors.joining("\n"));
        // One look cannot tell a short wait from a deadlock.
        snapshots.values().removeIf(snapshot -> !snapshot.isStalled());
        return lines
                + Deadlock.among(snapshots)
                        .map(found -> "\n  That looks like a " + found.headline())
                        .orElse("");
    }

    /** The lines of the first few of these ranks. */
    public String describe(Collection<Integer> ranks, Map<Integer, Snapshot> snapshots) {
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
        return snapshot.describe("rank " + rank + (hosts.isEmpty() ? "" : " on " + hosts.get(rank)));
    }
}
