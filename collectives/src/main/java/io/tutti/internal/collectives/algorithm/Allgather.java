package io.tutti.internal.collectives.algorithm;

import io.tutti.internal.collectives.schedule.Blocks;
import io.tutti.internal.collectives.schedule.BufferRange;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/**
 * Allgathers, of equal blocks or not. Each starts with the own block at its place in {@code all}. Costs are for p
 * blocks of n bytes, latency α and time β per byte.
 */
final class Allgather {
    private Allgather() {}

    /** Bruck's: a list that starts with the own block grows k-fold each round: ⌈log p⌉ α + β n (p - 1). */
    static void bruck(Team team, BufferRange all, Blocks blocks, int k) {
        int size = team.size();
        int me = team.rank();
        Blocks entries = Blocks.of(size, entry -> blocks.size(team.ahead(entry)));
        BufferRange list = me == 0 ? all : team.scratchLike(all);
        team.copy(blocks.in(all, me), entries.in(list, 0));
        for (long held = 1; held < size; held *= k) {
            for (long distance = held; distance < Math.min(held * k, size); distance += held) {
                int count = (int) Math.min(held, size - distance);
                team.startSend(entries.in(list, 0, count), team.ahead(-distance));
                team.startReceive(entries.in(list, (int) distance, (int) distance + count), team.ahead(distance));
            }
            team.awaitAll();
        }
        team.copy(entries.in(list, 1, size - me), blocks.in(all, me + 1, size));
        team.copy(entries.in(list, size - me, size), blocks.in(all, 0, me));
    }

    /**
     * Swaps all blocks held with k - 1 partners per round: log p α + β n (p - 1), and two rounds more unless p is a
     * power of k. With {@code farFirst} the longest messages go to the nearest ranks, for one more round.
     */
    static void exchange(Team team, BufferRange all, Blocks blocks, int k, boolean farFirst) {
        Fold fold = new Fold(team, k);
        if (fold.sitsOut()) {
            team.send(blocks.in(all, team.rank()), fold.host());
        } else {
            fold.forGuests(guest -> team.startReceive(blocks.in(all, guest), guest));
            team.awaitAll();
            Blocks held = fold.coreBlocks(blocks);
            Team core = fold.core();
            int mirror = fold.mirror(core.rank());
            if (farFirst && mirror != core.rank()) {
                core.swap(held.in(all, core.rank()), held.in(all, mirror), mirror);
            }
            Team order = farFirst ? core.part(mirror, core.size(), fold::mirror) : core;
            int span = 1;
            for (Team group : fold.rounds(order)) {
                int width = span;
                span *= group.size();
                int base = order.rank() / span * span;
                spread(group, peer -> held.in(all, base + peer * width, base + (peer + 1) * width));
            }
        }
        fold.release(all);
    }

    /** One round in which every rank of a group sends its part to all others. */
    static void spread(Team group, IntFunction<BufferRange> part) {
        group.forOthers(peer -> group.startSend(part.apply(group.rank()), peer));
        group.forOthers(peer -> group.startReceive(part.apply(peer), peer));
        group.awaitAll();
    }

    /** Passes blocks round the ring, in pieces, so that one long block holds nobody up: (p - 1)(α + β n). */
    static void ring(Team team, BufferRange all, Blocks blocks, long pieceBytes) {
        List<BufferRange> sent = new ArrayList<>();
        List<BufferRange> received = new ArrayList<>();
        for (int step = 0; step < team.size() - 1; step++) {
            sent.addAll(blocks.in(all, team.ahead(-step)).chunks(pieceBytes));
            received.addAll(blocks.in(all, team.ahead(-step - 1L)).chunks(pieceBytes));
        }
        for (int piece = 0; piece < Math.max(sent.size(), received.size()); piece++) {
            if (piece < sent.size()) {
                team.startSend(sent.get(piece), team.ahead(1));
            }
            if (piece < received.size()) {
                team.startReceive(received.get(piece), team.ahead(-1));
            }
            team.awaitAll();
        }
    }
}
