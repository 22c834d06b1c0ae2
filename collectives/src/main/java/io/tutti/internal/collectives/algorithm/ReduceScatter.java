package io.tutti.internal.collectives.algorithm;

import io.tutti.internal.collectives.schedule.Blocks;
import io.tutti.internal.collectives.schedule.BufferArea;
import io.tutti.internal.collectives.schedule.BufferRange;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/**
 * Reductions that leave a block on each rank. Costs are for p ranks, n bytes in all, latency α, and β to move and γ
 * to combine a byte.
 */
final class ReduceScatter {
    private final Team team;
    private final Blocks blocks;
    private final BufferRange in;
    private final BufferRange out;
    private final BufferRange result;
    private final Combiner combiner = new Combiner(true);

    ReduceScatter(TeamCall call) {
        team = call.team();
        blocks = call.planKey().receive();
        in = call.in();
        out = call.out();
        // In place, the result would land on blocks that are still to be sent.
        result = in.overlaps(out) ? team.scratchLike(out) : out;
    }

    /** Sends each rank of a group its part of {@code value}, and combines the own parts in {@code home}. */
    static BufferRange round(Team group, Combiner combiner, BufferRange value, Blocks parts, BufferRange home) {
        group.forOthers(peer -> group.startSend(parts.in(value, peer), peer));
        return combiner.merge(group, parts.in(value, group.rank()), home);
    }

    /** Keeps one k-th of the blocks per round, farthest partners first: log p α + (β + γ) n (p - 1)/p. */
    void halving(int k) {
        Fold fold = new Fold(team, k);
        BufferRange value = fold.collect(combiner, in, fold.hasGuests() ? team.scratchLike(in) : in);
        if (fold.sitsOut()) {
            team.receive(out, fold.host());
            return;
        }
        List<Team> rounds = fold.rounds();
        Collections.reverse(rounds);
        BufferRange kept =
                narrow(rounds, value, fold.coreBlocks(blocks), fold.core().size(), !fold.hasGuests());
        long start = blocks.offset(team.rank() + 1) - kept.length();
        IntFunction<BufferRange> block =
                rank -> kept.range(blocks.offset(rank) - start, blocks.offset(rank + 1) - start);
        fold.forGuests(guest -> team.startSend(block.apply(guest), guest));
        finish(block.apply(team.rank()));
    }

    /** Halving with the nearest partner first, on blocks in bit-reversed order; the same cost. Ordered. */
    void mirrored() {
        Fold fold = new Fold(team, 2);
        BufferRange shuffled = team.scratchLike(in);
        for (int rank = 0; rank < team.size(); rank++) {
            team.copy(blocks.in(in, rank), blocks.in(shuffled, fold.mirror(rank)));
        }
        finish(narrow(fold.rounds(), shuffled, blocks, team.size(), true));
    }

    /** Runs rounds that narrow {@code count} pieces down to one, which lands in the result if it is all ours. */
    private BufferRange narrow(List<Team> rounds, BufferRange all, Blocks pieces, int count, boolean allOurs) {
        BufferRange value = all;
        int first = 0;
        int left = count;
        for (Team group : rounds) {
            int base = first;
            int span = left / group.size();
            Blocks parts = Blocks.of(
                    group.size(), peer -> pieces.offset(base + (peer + 1) * span) - pieces.offset(base + peer * span));
            BufferRange home = parts.in(value, group.rank());
            if (span == 1 && allOurs) {
                home = result;
            } else if (home.area() != BufferArea.SCRATCH) {
                home = team.scratchLike(home);
            }
            value = round(group, combiner, value, parts, home);
            first += group.rank() * span;
            left = span;
        }
        return value;
    }

    /** Sends each rank its block directly: (p - 1) α + (β + γ) n (p - 1)/p. */
    void pairwise() {
        BufferRange value = blocks.in(in, team.rank());
        for (int step = 1; step < team.size(); step++) {
            team.startSend(blocks.in(in, team.ahead(step)), team.ahead(step));
            value = combiner.merge(team.meAnd(List.of(team.ahead(-step))), value, result);
        }
        finish(value);
    }

    /**
     * Groups of 1, 2, 4... ranks swap their sums of all blocks but their own: lg p α + (β + γ) n (lg p - (p - 1)/p).
     * Ordered, for any p and any blocks.
     */
    void doubling() {
        int me = team.rank();
        int size = team.size();
        BufferRange value = in;
        BufferRange sums = team.scratchLike(in);
        BufferRange incoming = team.scratchLike(in);
        for (int width = 1; width < size; width *= 2) {
            int ours = me & -width;
            int theirs = ours ^ width;
            int partners = Math.min(width, size - theirs);
            if (partners <= 0) {
                continue;
            }
            int place = me - ours;
            int partner = me ^ width;
            List<BufferRange> news = outside(incoming, theirs, width);
            if (place < partners) {
                outside(value, ours, width).forEach(slot -> team.startSend(slot, partner));
                news.forEach(slot -> team.startReceive(slot, partner));
                team.awaitAll();
            }
            // Where the other group is short, those who have heard from it tell the rest of ours.
            for (int told = partners; told < Math.min(width, size - ours); told *= 2) {
                int from = ours + place % told;
                if (place < 2 * told && place % told + told < width) {
                    for (BufferRange slot : news) {
                        team.pass(slot, from, slot, from + told);
                    }
                }
            }
            BufferRange lower = theirs < ours ? incoming : value;
            BufferRange upper = theirs < ours ? value : incoming;
            int both = Math.min(ours, theirs);
            for (int[] kept : new int[][] {{0, both}, {me, me + 1}, {Math.min(both + 2 * width, size), size}}) {
                team.combine(
                        blocks.in(lower, kept[0], kept[1]),
                        blocks.in(upper, kept[0], kept[1]),
                        blocks.in(sums, kept[0], kept[1]));
            }
            value = sums;
        }
        finish(blocks.in(value, me));
    }

    /** The blocks before and after those of a group. */
    private List<BufferRange> outside(BufferRange all, int first, int width) {
        int size = team.size();
        return Stream.of(blocks.in(all, 0, first), blocks.in(all, Math.min(first + width, size), size))
                .filter(slot -> slot.length() > 0)
                .toList();
    }

    private void finish(BufferRange value) {
        team.copy(value, out);
        team.awaitAll();
    }
}
