package io.tutti.internal.control.diagnosis;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Ranks that can never go on, since each needs another of them.
 *
 * @param cycle some that wait for each other in a ring, in its order, from the lowest rank on
 * @param stuck those and all that wait for them
 */
public record Deadlock(List<Integer> cycle, SortedSet<Integer> stuck) {

    /**
     * Looks for one among the ranks that have stalled. The ranks were not asked at one instant, so it takes two rounds
     * of snapshots: a rank that is the same in both stood still at the moment between them.
     */
    public static Optional<Deadlock> between(Map<Integer, Snapshot> earlier, Map<Integer, Snapshot> later) {
        Map<Integer, Snapshot> still = new HashMap<>(later);
        still.entrySet().removeIf(rank -> {
            Snapshot before = earlier.get(rank.getKey());
            return before == null
                    || !before.isStalled()
                    || before.activity() != rank.getValue().activity();
        });
        // What was on its way may end the receiver's wait.
        later.values().forEach(sender -> sender.inTransit().forEach(still::remove));
        return among(still);
    }

    /** Takes every rank without a snapshot for one that may still act, and then every rank that these could free. */
    public static Optional<Deadlock> among(Map<Integer, Snapshot> snapshots) {
        SortedSet<Integer> stuck = new TreeSet<>(snapshots.keySet());
        for (int before = -1; before != stuck.size(); ) {
            before = stuck.size();
            snapshots.forEach((rank, snapshot) -> {
                if (snapshot.waits().isEmpty()
                        || snapshot.waits().stream()
                                .anyMatch(wait -> hopeless(wait, stuck).isEmpty())) {
                    stuck.remove(rank);
                }
            });
        }
        return stuck.isEmpty() ? Optional.empty() : Optional.of(new Deadlock(cycle(snapshots, stuck), stuck));
    }

    private static Optional<List<Integer>> hopeless(List<List<Integer>> wait, Set<Integer> stuck) {
        return wait.stream()
                .filter(helpers -> !helpers.isEmpty() && stuck.containsAll(helpers))
                .findFirst();
    }

    private static List<Integer> cycle(Map<Integer, Snapshot> snapshots, SortedSet<Integer> stuck) {
        List<Integer> path = new ArrayList<>();
        int rank = stuck.first();
        while (!path.contains(rank)) {
            path.add(rank);
            List<Integer> helpers = hopeless(
                            Objects.requireNonNull(snapshots.get(rank)).waits().get(0), stuck)
                    .orElseThrow();
            // A receive from any source could also take a message from its own rank, which is the least likely.
            rank = helpers.get(helpers.get(0) == rank ? helpers.size() - 1 : 0);
        }
        List<Integer> cycle = path.subList(path.indexOf(rank), path.size());
        Collections.rotate(cycle, -cycle.indexOf(Collections.min(cycle)));
        return List.copyOf(cycle);
    }

    /** Such as {@code "deadlock: rank 0 waits for rank 1, which waits for rank 0"}. */
    public String headline() {
        if (cycle.size() > 4) {
            return "deadlock: " + Phrases.ranks(cycle) + " each wait for the next, and the last for the first";
        }
        return "deadlock: rank " + cycle.get(0) + " waits for "
                + Stream.concat(cycle.stream().skip(1), Stream.of(cycle.get(0)))
                        .map(rank -> cycle.size() == 1 ? "itself" : "rank " + rank)
                        .collect(Collectors.joining(", which waits for "));
    }
}
