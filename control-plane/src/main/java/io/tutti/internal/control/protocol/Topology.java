package io.tutti.internal.control.protocol;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * Who keeps a connection to whom. The nodes are the ranks, and the hub if there is one. They form a tree, which is a
 * function of the ranks that are gone, so nodes with the same news agree on it.
 */
public sealed interface Topology {
    /** The hub's node number. As the target of a message, it means whichever node is the root. */
    int HUB = -1;

    int NONE = -2;

    /** How many ranks the job began with. */
    int size();

    /** Returns {@link #NONE} for the root. A rank that is gone itself has a parent for as long as any rank is not. */
    int parent(int node, BitSet gone);

    /** The children that a node connects to by itself. */
    List<Integer> childrenToCall(int node, BitSet gone);

    /** How many ranks are in a node's subtree while none is gone. They are consecutive. */
    int subtreeSize(int node);

    /** The neighbor through which a message gets from one node to another. */
    default int nextHop(int node, int target, BitSet gone) {
        for (int hop = target; hop >= 0; ) {
            int above = parent(hop, gone);
            if (above == node) {
                return hop;
            }
            hop = above;
        }
        return parent(node, gone);
    }

    /** Every rank is a child of the hub. */
    record Star(int size) implements Topology {
        @Override
        public int parent(int node, BitSet gone) {
            return node == HUB ? NONE : HUB;
        }

        @Override
        public List<Integer> childrenToCall(int node, BitSet gone) {
            return List.of();
        }

        @Override
        public int subtreeSize(int node) {
            return node == HUB ? size : 1;
        }
    }

    /**
     * A binomial tree that keeps its shape as ranks go. Ranks are grouped in aligned blocks of 2, 4, 8 and so on, and
     * the lowest rank that is left in a block leads it. A rank's parent leads the smallest of its blocks that it does
     * not lead itself. So the lowest rank is the root, a rank has at most one child for each size of block, and an edge
     * lasts for as long as both its ranks.
     */
    record Tree(int size) implements Topology {
        @Override
        public int parent(int node, BitSet gone) {
            for (int width = 2; width / 2 < size; width *= 2) {
                int leader = leader(node & -width, width, gone);
                if (leader != NONE && leader != node) {
                    return leader;
                }
            }
            return NONE;
        }

        @Override
        public List<Integer> childrenToCall(int node, BitSet gone) {
            List<Integer> children = new ArrayList<>();
            for (int width = 1; width < size; width *= 2) {
                int leader = leader((node & -width) ^ width, width, gone);
                if (leader != NONE && parent(leader, gone) == node) {
                    children.add(leader);
                }
            }
            return children;
        }

        @Override
        public int subtreeSize(int node) {
            return node == 0 ? size : Math.min(Integer.lowestOneBit(node), size - node);
        }

        private int leader(int first, int width, BitSet gone) {
            int lowest = gone.nextClearBit(first);
            return lowest < Math.min(first + width, size) ? lowest : NONE;
        }
    }
}
