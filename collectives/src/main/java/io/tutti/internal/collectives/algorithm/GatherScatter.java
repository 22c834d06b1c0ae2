package io.tutti.internal.collectives.algorithm;

import io.tutti.internal.collectives.schedule.Blocks;
import io.tutti.internal.collectives.schedule.BufferRange;
import io.tutti.internal.collectives.schedule.Collective;
import java.util.function.BiConsumer;

/** Gathers and scatters, which mirror each other. Costs are for p blocks of n bytes, latency α and β per byte. */
final class GatherScatter {
    private GatherScatter() {}

    /** Each edge of a k-nomial tree carries the blocks of its subtree: log p α + β n (p - 1). */
    static void gatherTree(TeamCall call, Tree.Form form) {
        Team team = call.team().from(call.root());
        Tree tree = form.placeIn(team);
        Subtree subtree = new Subtree(call, team, tree, call.in(), call.out());
        tree.children().forEach(child -> team.startReceive(subtree.of(child), child));
        team.copy(call.in(), subtree.own());
        team.awaitAll();
        if (tree.isRoot()) {
            subtree.forWrapped(team::copy);
        } else {
            team.send(subtree.all, tree.parent());
        }
    }

    /** The gather backwards, at the same cost. */
    static void scatterTree(TeamCall call, Tree.Form form) {
        Team team = call.team().from(call.root());
        Tree tree = form.placeIn(team);
        Subtree subtree = new Subtree(call, team, tree, call.out(), call.in());
        if (tree.isRoot()) {
            subtree.forWrapped((staged, user) -> team.copy(user, staged));
        } else {
            team.receive(subtree.all, tree.parent());
        }
        tree.children().forEach(child -> team.startSend(subtree.of(child), child));
        team.copy(subtree.own(), call.out());
        team.awaitAll();
    }

    /** The root exchanges one message with each rank, also of a remote group: (p - 1)(α + β n). */
    static void linear(TeamCall call) {
        Collective collective = call.planKey().collective();
        boolean gathers = collective == Collective.GATHER || collective == Collective.GATHERV;
        Team team = call.team();
        BufferRange own = gathers ? call.in() : call.out();
        if (!call.isRoot()) {
            start(call, team, gathers, own, call.root());
        } else {
            Team peers = call.layout().isInter() ? call.remote() : team;
            Blocks blocks = gathers ? call.planKey().receive() : call.planKey().send();
            BufferRange all = gathers ? call.out() : call.in();
            for (int peer = 0; peer < peers.size(); peer++) {
                if (peer != peers.rank()) {
                    start(call, peers, !gathers, blocks.in(all, peer), peer);
                }
            }
            if (peers.includesMe()) {
                BufferRange place = blocks.in(all, team.rank());
                team.copy(gathers ? own : place, gathers ? place : own);
            }
        }
        team.awaitAll();
    }

    private static void start(TeamCall call, Team team, boolean sends, BufferRange block, int peer) {
        if (block.length() == 0 && call.planKey().collective().hasPrivateSizes()) {
            return;
        }
        if (sends) {
            team.startSend(block, peer);
        } else {
            team.startReceive(block, peer);
        }
    }

    /**
     * Where a rank keeps the blocks of its subtree. A leaf and the root use the user's buffer; the root stages only
     * the one subtree that wraps round from the last rank to rank 0.
     */
    private static final class Subtree {
        private final Tree tree;
        private final Blocks blocks;
        private final BufferRange all;
        private final int me;
        private final int shift;
        private final int wrap;
        private int wrappedChild = Team.OUTSIDE;
        private BufferRange staged = BufferRange.EMPTY;

        Subtree(TeamCall call, Team team, Tree tree, BufferRange block, BufferRange rootBuffer) {
            this.tree = tree;
            blocks = Blocks.each(block.length());
            me = team.rank();
            shift = tree.isRoot() ? call.root() : -me;
            wrap = tree.isRoot() ? team.size() - call.root() : team.size();
            if (tree.isRoot()) {
                all = rootBuffer;
            } else {
                all = tree.children().isEmpty() ? block : team.scratch(blocks.offset(tree.end() - me));
            }
            for (int child : tree.children()) {
                if (child < wrap && tree.endOf(child) > wrap) {
                    wrappedChild = child;
                    staged = team.scratch(blocks.offset(tree.endOf(child) - child));
                }
            }
        }

        BufferRange own() {
            return blocks.in(all, me + shift);
        }

        BufferRange of(int child) {
            return child == wrappedChild ? staged : range(child, tree.endOf(child));
        }

        /** Pairs the two halves of the staged subtree with their places in the user's buffer. */
        void forWrapped(BiConsumer<BufferRange, BufferRange> action) {
            if (wrappedChild != Team.OUTSIDE) {
                long cut = blocks.offset(wrap - wrappedChild);
                action.accept(staged.first(cut), range(wrappedChild, wrap));
                action.accept(staged.range(cut, staged.length()), range(wrap, tree.endOf(wrappedChild)));
            }
        }

        private BufferRange range(int from, int to) {
            int first = from < wrap ? from + shift : from - wrap;
            return blocks.in(all, first, first + to - from);
        }
    }
}
