package io.tutti.internal.tracing.report;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Charges each moment of waiting to the thread at the start of its chain: while the rank that a call waits for is
 * waiting itself, the time passes on to the rank that this one waits for. Time in a cycle is charged to nobody.
 */
final class WaitChains {
    private final List<Node> nodes;
    private final long[] byRank;

    /** Threads whose wait would close a cycle. They stay without a parent until it opens. */
    private final List<Node> closers = new ArrayList<>();

    /** A thread, in the forest of those that wait for each other at one moment. */
    private static final class Node {
        final int rank;

        @Nullable
        Node parent;

        @Nullable
        Span call;

        /** How many threads wait for it, directly or not. */
        int followers;

        long chargedUntil;

        Node(int rank) {
            this.rank = rank;
        }
    }

    private WaitChains(List<ThreadTimeline> timelines, int ranks) {
        nodes = timelines.stream().map(timeline -> new Node(timeline.rank)).toList();
        byRank = new long[ranks];
    }

    /** The waiting that each rank caused. Waits that are not among {@code calls} stay with their direct culprits. */
    static long[] causedByRank(List<ThreadTimeline> timelines, int ranks, Waits waits, Collection<Span> calls) {
        WaitChains chains = new WaitChains(timelines, ranks);
        waits.totals().forEach((key, tally) -> chains.byRank[key.culprit()] += tally.amount);
        Queue<Span> waiting = new PriorityQueue<>(Comparator.comparingLong(WaitChains::endOf));
        calls.stream()
                .filter(call -> call.waited() > 0)
                .sorted(Comparator.comparingLong(call -> call.start))
                .forEachOrdered(call -> {
                    while (!waiting.isEmpty() && endOf(waiting.element()) <= call.start) {
                        chains.end(waiting.remove());
                    }
                    chains.begin(call);
                    waiting.add(call);
                });
        while (!waiting.isEmpty()) {
            chains.end(waiting.remove());
        }
        return chains.byRank;
    }

    private static long endOf(Span call) {
        return call.start + call.waited();
    }

    private void begin(Span call) {
        Node node = nodes.get(call.timeline.index);
        byRank[call.culprit] -= call.waited();
        charge(node, call.start);
        node.call = call;
        if (!link(node, call.start)) {
            closers.add(node);
        }
    }

    private void end(Span call) {
        Node node = nodes.get(call.timeline.index);
        long now = endOf(call);
        if (node.parent == null) {
            closers.remove(node);
        } else {
            addFollowers(node.parent, -(node.followers + 1), now);
        }
        node.parent = null;
        node.call = null;
        node.chargedUntil = now;
        closers.removeIf(closer -> link(closer, now));
    }

    /** Returns false, and does nothing, if that would close a cycle. */
    private boolean link(Node node, long now) {
        Span call = node.call;
        if (call == null || rootOf(nodes.get(call.culpritLane)) == node) {
            return false;
        }
        node.parent = nodes.get(call.culpritLane);
        addFollowers(node.parent, node.followers + 1, now);
        return true;
    }

    private void addFollowers(Node first, int count, long now) {
        charge(rootOf(first), now);
        for (Node node = first; node != null; node = node.parent) {
            node.followers += count;
        }
    }

    private void charge(Node root, long now) {
        if (root.call == null) {
            byRank[root.rank] += root.followers * (now - root.chargedUntil);
        }
        root.chargedUntil = now;
    }

    private static Node rootOf(Node first) {
        Node node = first;
        while (node.parent != null) {
            node = node.parent;
        }
        return node;
    }
}
