package io.tutti.internal.tracing.report;

import io.tutti.internal.tracing.format.RankStatus.Need;
import io.tutti.internal.tracing.format.RankStatus.Wait;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds the waits whose partner never came: those of calls that were never left, and of calls that failed because a
 * rank died or in a deadlock. Events do not name such a partner, but the ranks' statuses do.
 */
final class UnendedWaits {
    private static final int NOBODY = -1;

    /** Busy ranks that are looked at one after the other may seem to wait for each other, but not for this long. */
    private static final long SHORTEST_DEADLOCK_NS = 100_000_000;

    /** The ranks of a job that is stopped end within this time of each other. */
    private static final long SAME_END_NS = 1_000_000_000;

    private final List<ThreadTimeline> timelines;
    private final Predicate<Span> waitsForAllMembers;
    private final Map<Span, Blocked> byCall = new LinkedHashMap<>();
    private final Map<Integer, List<Blocked>> byRank = new HashMap<>();
    private final Map<Integer, ThreadTimeline> firstThreads = new HashMap<>();
    private List<Integer> deadlock = List.of();

    /** A call that was seen waiting. */
    static final class Blocked {
        final Span call;
        final Wait wait;

        /** The ranks that it needed, each of them. */
        final BitSet all = new BitSet();

        /** The ranks of which any one would have done. */
        final BitSet any = new BitSet();

        int culprit = NOBODY;

        /** The culprit's own wait at the time. */
        @Nullable
        Blocked next;

        boolean isInDeadlock;

        private Blocked(Span call, Wait wait) {
            this.call = call;
            this.wait = wait;
        }

        private boolean gotItsPartners() {
            return call.hasMetAllMembers || call.waitedUntil >= wait.seen();
        }

        int rank() {
            return call.timeline.rank;
        }
    }

    /** {@code waitsForAllMembers} tells a call that is collective from one that waits for a lock or a signal. */
    UnendedWaits(List<ThreadTimeline> timelines, Predicate<Span> waitsForAllMembers) {
        this.timelines = timelines;
        this.waitsForAllMembers = waitsForAllMembers;
    }

    /** Takes each call when it is left. */
    void ended(Span call) {
        for (Wait wait : call.timeline.sampledWaits) {
            if (call.start <= wait.seen() && wait.seen() <= call.end) {
                byCall.put(call, new Blocked(call, wait));
            }
        }
    }

    /** Runs once the events have named all the partners that did come. */
    void finish(Waits waits) {
        timelines.forEach(timeline -> firstThreads.putIfAbsent(timeline.rank, timeline));
        byCall.values().removeIf(Blocked::gotItsPartners);
        for (Blocked blocked : byCall.values()) {
            byRank.computeIfAbsent(blocked.rank(), rank -> new ArrayList<>()).add(blocked);
        }
        byCall.values().forEach(this::findCulprit);
        byCall.values().forEach(this::findDeadlock);
        byCall.values().removeIf(blocked -> !neverEnded(blocked));
        for (Blocked blocked : byCall.values()) {
            ThreadTimeline late = blocked.next != null ? blocked.next.call.timeline : firstThreads.get(blocked.culprit);
            if (late != null) {
                waits.blameAbsent(blocked.call, late);
            }
        }
    }

    /** Null unless the call's wait never ended. */
    @Nullable
    Blocked of(Span call) {
        return byCall.get(call);
    }

    /** The calls that blame a rank that never came. */
    List<Span> calls() {
        return byCall.keySet().stream()
                .filter(call -> call.cause == Cause.NEVER_CAME)
                .toList();
    }

    /** Ranks of which each waited for the next, and the last for the first. Empty if there were none. */
    List<Integer> deadlock() {
        return deadlock;
    }

    /** The rank that waited for nobody at the start of this call's chain of waits, or -1 if the chain is a cycle. */
    int startOfChain(Span call) {
        Set<Blocked> chain = new LinkedHashSet<>();
        int start = NOBODY;
        for (Blocked link = of(call); link != null && link.call.cause == Cause.NEVER_CAME; link = link.next) {
            if (!chain.add(link)) {
                return NOBODY;
            }
            start = link.culprit;
        }
        return start;
    }

    private void findCulprit(Blocked blocked) {
        for (Need need : blocked.wait.needs()) {
            // A rank of another job has a number past those of this one.
            if (need.ranks().length() <= firstThreads.size()) {
                BitSet ranks = missingFrom(blocked, need);
                boolean isAnyOf = need.ranks().cardinality() > 1 && ranks.cardinality() > 1;
                (isAnyOf ? blocked.any : blocked.all).or(ranks);
            }
        }
        // Of several, the best is one that had died, and then one that did not wait itself.
        blocked.culprit = blocked.all.stream()
                .boxed()
                .min(Comparator.comparing((Integer rank) -> !hadDied(rank, blocked))
                        .thenComparing(rank -> waitOf(rank, blocked, other -> true) != null))
                .orElse(NOBODY);
        blocked.next = waitOf(blocked.culprit, blocked, other -> true);
    }

    /** A member of a collective waits for its neighbors in the algorithm. The missing ranks are behind those. */
    private BitSet missingFrom(Blocked blocked, Need need) {
        boolean isCollective = !need.collective().isEmpty() && waitsForAllMembers.test(blocked.call);
        BitSet missing = new BitSet();
        BitSet visited = new BitSet();
        visited.set(blocked.rank());
        Deque<Need> pending = new ArrayDeque<>(List.of(need));
        while (!pending.isEmpty()) {
            BitSet ranks = (BitSet) pending.remove().ranks().clone();
            ranks.andNot(visited);
            visited.or(ranks);
            for (int rank = ranks.nextSetBit(0); rank >= 0; rank = ranks.nextSetBit(rank + 1)) {
                Blocked member = isCollective
                        ? waitOf(rank, blocked, other -> !partOf(other, need).isEmpty())
                        : null;
                if (member == null || hadDied(rank, blocked)) {
                    missing.set(rank, rank < firstThreads.size());
                } else {
                    pending.addAll(partOf(member, need));
                }
            }
        }
        return missing;
    }

    private static List<Need> partOf(Blocked member, Need collective) {
        return member.wait.needs().stream()
                .filter(need -> need.collective().equals(collective.collective()))
                .toList();
    }

    /** The last wait of a rank that was under way at some time during another. */
    private @Nullable Blocked waitOf(int rank, Blocked during, Predicate<Blocked> test) {
        Blocked found = null;
        for (Blocked other : byRank.getOrDefault(rank, List.of())) {
            boolean isAtOnce = other.call.start <= during.call.end && during.call.start <= other.call.end;
            // What a rank waited for earlier, and got, does not explain why it is missing at the end.
            boolean isCurrent = other.call.isNeverLeft || !during.call.isNeverLeft;
            found = isAtOnce && isCurrent && test.test(other) ? other : found;
        }
        return found;
    }

    private void findDeadlock(Blocked first) {
        Set<Blocked> chain = new LinkedHashSet<>();
        long since = Long.MIN_VALUE;
        long seen = Long.MAX_VALUE;
        Blocked link = first;
        for (; link != null && chain.add(link); link = link.next) {
            since = Math.max(since, link.wait.since());
            seen = Math.min(seen, link.wait.seen());
        }
        if (link != null && seen - since >= SHORTEST_DEADLOCK_NS) {
            first.isInDeadlock = true;
            if (deadlock.isEmpty() && link == first) {
                deadlock = chain.stream().map(Blocked::rank).toList();
            }
        }
    }

    private boolean neverEnded(Blocked blocked) {
        return blocked.call.isNeverLeft || blocked.isInDeadlock || endOf(blocked.culprit) <= blocked.call.end;
    }

    /** Whether a rank ended before a wait began, or well before it was last seen. */
    private boolean hadDied(int rank, Blocked blocked) {
        return endOf(rank) < Math.max(blocked.wait.since(), blocked.wait.seen() - SAME_END_NS);
    }

    /** When a rank ended early, if it did. */
    private long endOf(int rank) {
        RankEnd end = rank == NOBODY ? null : Objects.requireNonNull(firstThreads.get(rank)).rankEnd;
        return end != null && end.isEarly() ? end.time() : Long.MAX_VALUE;
    }
}
