package io.tutti.internal.collectives.algorithm;

import io.tutti.internal.collectives.schedule.BufferRange;
import java.util.List;

/** Reductions to a root. Costs are for p ranks, n bytes, latency α, and β to move and γ to combine a byte. */
final class Reduce {
    private Reduce() {}

    /**
     * Combines each of c chunks up a tree: (depth + c - 1)(α + k (β + γ) n/c), and lg p (α + (β + γ) n) for the
     * binomial tree. An operator that does not commute needs the top of the tree at rank 0, which forwards the result.
     */
    static void tree(TeamCall call, Tree.Form form, long chunkBytes, boolean bufferPerChild) {
        int top = call.planKey().commutative() ? call.root() : 0;
        Team team = call.team().from(top);
        Tree tree = form.placeIn(team);
        Team family = team.meAnd(tree.children().stream().sorted().toList());
        BufferRange home = call.in();
        if (family.size() > 1) {
            home = call.isRoot() ? call.out() : team.scratchLike(call.in());
        }
        Combiner combiner = new Combiner(bufferPerChild);
        List<BufferRange> own = call.in().chunks(chunkBytes);
        List<BufferRange> sums = home.chunks(chunkBytes);
        InFlightLimit sends = new InFlightLimit(team);
        for (int index = 0; index < own.size(); index++) {
            BufferRange sum = combiner.merge(family, own.get(index), sums.get(index));
            if (!tree.isRoot()) {
                sends.shrinkTo(1);
                sends.add(team.startSend(sum, tree.parent()));
            }
        }
        team.awaitAll();
        call.team().pass(home, top, call.out(), call.root());
    }

    /** Rabenseifner's: halves the vector, then gathers the pieces: 2 lg p α + (2 β + γ) n (p - 1)/p. */
    static void halveAndGather(TeamCall call) {
        // As the last rank, the root never sits out, and is the last of each of its groups.
        Team team = call.team().from((call.root() + 1) % call.team().size());
        Fold fold = new Fold(team, 2);
        Combiner combiner = new Combiner(false);
        BufferRange home = call.isRoot() || fold.sitsOut() ? call.out() : team.scratchLike(call.in());
        BufferRange value = fold.collect(combiner, call.in(), home);
        if (fold.sitsOut()) {
            return;
        }
        for (Allreduce.Cut cut : Allreduce.halve(
                team, fold, combiner, value, home, call.planKey().unit())) {
            cut.group().pass(cut.part(0), 0, cut.part(0), 1);
            if (cut.group().rank() == 0) {
                return;
            }
        }
    }
}
