package io.tutti.internal.collectives.algorithm;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/**
 * One rank's place in a tree whose root is rank 0.
 *
 * @param children in the order in which they are served
 * @param end in a k-nomial tree, the rank's subtree is the range from itself to {@code end} (exclusive)
 */
record Tree(int parent, List<Integer> children, int end) {
    /** A shape of tree, for any team. */
    @FunctionalInterface
    interface Form {
        Tree placeIn(Team team);
    }

    static final Form BINOMIAL = byLowestDigit(2);

    boolean isRoot() {
        return parent == Team.OUTSIDE;
    }

    /** The end of a child's subtree in a k-nomial tree, which is where the next one starts. */
    int endOf(int child) {
        int childEnd = end;
        for (int sibling : children) {
            childEnd = sibling > child ? Math.min(childEnd, sibling) : childEnd;
        }
        return childEnd;
    }

    /** The tree of a {@code tree_type}. If it must be {@code ordered}, each of its subtrees is a range of ranks. */
    static Form ofType(int type, int k, boolean ordered) {
        if (type == 2) {
            return byLowestDigit(k);
        }
        return type == 1 || (ordered && k > 1) ? largestFirst(k) : kary(k);
    }

    /** The children of v are vk + 1 to vk + k. */
    static Form kary(int k) {
        return team -> {
            int me = team.rank();
            long first = (long) me * k + 1;
            List<Integer> children = IntStream.range(
                            (int) Math.min(first, team.size()), (int) Math.min(first + k, team.size()))
                    .boxed()
                    .toList();
            return new Tree(me == 0 ? Team.OUTSIDE : (me - 1) / k, children, team.size());
        };
    }

    /** The k-nomial tree in which the owner of a range of ranks hands out the largest parts first. */
    static Form largestFirst(int k) {
        return team -> {
            int parent = Team.OUTSIDE;
            int owner = 0;
            long span = power(k, team.size());
            while (true) {
                List<Integer> children = new ArrayList<>();
                long next = owner + 1L;
                int heir = owner;
                long heirSpan = span;
                for (long part = span / k; part > 0; part /= k) {
                    for (int count = 1; count < k && next < team.size(); count++, next += part) {
                        children.add((int) next);
                        if (next <= team.rank()) {
                            heir = (int) next;
                            heirSpan = part;
                        }
                    }
                }
                if (owner == team.rank()) {
                    return new Tree(parent, children, (int) Math.min(owner + span, team.size()));
                }
                parent = owner;
                owner = heir;
                span = heirSpan;
            }
        };
    }

    /** The k-nomial tree in which the parent is the rank with its lowest non-zero base-k digit cleared. */
    static Form byLowestDigit(int k) {
        return team -> {
            int me = team.rank();
            List<Integer> children = new ArrayList<>();
            long weight = 1;
            for (; weight < team.size() && me / weight % k == 0; weight *= k) {
                for (long digit = 1; digit < k && me + digit * weight < team.size(); digit++) {
                    children.add((int) (me + digit * weight));
                }
            }
            Collections.reverse(children);
            int parent = me == 0 ? Team.OUTSIDE : (int) (me - me % (weight * k));
            return new Tree(parent, children, (int) Math.min(me + weight, team.size()));
        };
    }

    /** The least power of k that is not below {@code size}. */
    private static long power(int k, int size) {
        long power = 1;
        while (power < size) {
            power *= k;
        }
        return power;
    }
}
