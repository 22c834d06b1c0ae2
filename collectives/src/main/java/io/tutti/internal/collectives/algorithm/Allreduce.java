package io.tutti.internal.collectives.algorithm;

import io.tutti.internal.collectives.schedule.Blocks;
import io.tutti.internal.collectives.schedule.BufferRange;
import io.tutti.internal.collectives.schedule.Role;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/**
 * Reductions whose result all ranks get, bit for bit the same. Costs are for p ranks, n bytes, latency α, and β to
 * move and γ to combine a byte. Where p is no power of the radix, a {@link Fold} adds two rounds.
 */
final class Allreduce {
    private Allreduce() {}

    /** Swaps whole vectors with k - 1 partners per round: log p (α + (k - 1)(β + γ) n). Ordered. */
    static void exchange(TeamCall call, int k, boolean bufferPerPeer) {
        Fold fold = new Fold(call.team(), k);
        Combiner combiner = new Combiner(bufferPerPeer);
        BufferRange value = fold.collect(combiner, call.in(), call.out());
        if (!fold.sitsOut()) {
            for (Team group : fold.rounds()) {
                BufferRange sent = value;
                group.forOthers(peer -> group.startSend(sent, peer));
                value = combiner.merge(group, value, call.out());
            }
            call.team().copy(value, call.out());
        }
        fold.release(call.out());
    }

    /** Rabenseifner's: cuts the vector down to a piece per rank, and retraces: 2 log p α + (2 β + γ) n (p - 1)/p. */
    static void halveAndDouble(TeamCall call, int k) {
        Fold fold = new Fold(call.team(), k);
        Combiner combiner = new Combiner(true);
        BufferRange value = fold.collect(combiner, call.in(), call.out());
        if (!fold.sitsOut()) {
            for (Cut cut : halve(
                    call.team(),
                    fold,
                    combiner,
                    value,
                    call.out(),
                    call.planKey().unit())) {
                Allgather.spread(cut.group(), cut::part);
            }
        }
        fold.release(call.out());
    }

    /** How a group shared out a range of the result among its ranks. */
    record Cut(Team group, BufferRange range, Blocks parts) {
        BufferRange part(int rank) {
            return parts.in(range, rank);
        }
    }

    /** Leaves each core rank with one finished piece in {@code home}, and returns the cuts made, the last first. */
    static Deque<Cut> halve(Team team, Fold fold, Combiner combiner, BufferRange own, BufferRange home, long unit) {
        Deque<Cut> cuts = new ArrayDeque<>();
        BufferRange value = own;
        BufferRange range = home;
        for (Team group : fold.rounds()) {
            Cut cut = new Cut(group, range, Blocks.split(range.length(), group.size(), unit));
            range = cut.part(group.rank());
            value = ReduceScatter.round(group, combiner, value, cut.parts(), range);
            cuts.push(cut);
        }
        team.copy(value, range);
        return cuts;
    }

    /** Pieces go round the ring, once to be combined and once to be shared: 2 (p - 1) α + (2 β + γ) n (p - 1)/p. */
    static void ring(TeamCall call) {
        Team team = call.team();
        Blocks pieces =
                Blocks.split(call.in().length(), team.size(), call.planKey().unit());
        Team withPrevious = team.meAnd(List.of(team.ahead(-1)));
        Combiner combiner = new Combiner(false);
        BufferRange newest = pieces.in(call.in(), team.ahead(-1));
        for (int step = 0; step < team.size() - 1; step++) {
            int piece = team.ahead(-2L - step);
            team.startSend(newest, team.ahead(1));
            newest = combiner.merge(withPrevious, pieces.in(call.in(), piece), pieces.in(call.out(), piece));
        }
        team.copy(newest, pieces.in(call.out(), team.rank()));
        Allgather.ring(team, call.out(), pieces, Long.MAX_VALUE);
    }

    /** A reduce to rank 0 and a bcast, each with the algorithm that the rules choose, and at their cost. */
    static void reduceAndBcast(TeamCall call) {
        call.reduce(call.team(), 0, call.in(), call.out()).run(Role.WHOLE);
        call.bcast(call.team(), 0, call.out()).run(Role.WHOLE);
    }

    /** Pipelines c chunks up a tree and down again: 2 (depth + c - 1) α + k (2 β + γ) n (depth + c - 1)/c. */
    static void tree(TeamCall call, Tree.Form form, long chunkBytes, boolean bufferPerChild) {
        Reduce.tree(call.reduce(call.team(), 0, call.in(), call.out()), form, chunkBytes, bufferPerChild);
        Bcast.tree(call.team(), 0, call.out(), form, chunkBytes, false);
    }
}
