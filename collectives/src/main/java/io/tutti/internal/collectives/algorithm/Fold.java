package io.tutti.internal.collectives.algorithm;

import io.tutti.internal.collectives.schedule.Blocks;
import io.tutti.internal.collectives.schedule.BufferRange;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/**
 * Shrinks a team to a core of a power of k, for recursive exchange. Each core rank is the host of up to k - 1 guests
 * just below it, which hand it their data and sit out. So a core rank stands for a range of ranks, and order is kept.
 */
final class Fold {
    private final Team team;
    private final int radix;
    private final int coreSize;
    private final int number;

    Fold(Team team, int k) {
        this.team = team;
        radix = Math.min(k, Math.max(team.size(), 2));
        int power = 1;
        while (power <= team.size() / radix) {
            power *= radix;
        }
        coreSize = power;
        number = Math.max(team.rank() / radix, team.rank() - (team.size() - coreSize));
    }

    /** The first of the ranks that a core rank stands for. */
    private int first(int coreRank) {
        return coreRank + (int) Math.min((long) coreRank * (radix - 1), team.size() - coreSize);
    }

    int host() {
        return first(number + 1) - 1;
    }

    boolean sitsOut() {
        return team.rank() != host();
    }

    boolean hasGuests() {
        return !sitsOut() && first(number) < host();
    }

    void forGuests(IntConsumer action) {
        IntStream.range(first(number), host()).forEach(action);
    }

    Team core() {
        return team.part(number, coreSize, coreRank -> first(coreRank + 1) - 1);
    }

    /** Joins the blocks of the ranks that each core rank stands for. */
    Blocks coreBlocks(Blocks blocks) {
        return coreSize == team.size()
                ? blocks
                : Blocks.of(coreSize, rank -> blocks.offset(first(rank + 1)) - blocks.offset(first(rank)));
    }

    /** For each base-k digit, lowest first, the k ranks of {@code core} that differ from this one only there. */
    List<Team> rounds(Team core) {
        List<Team> rounds = new ArrayList<>();
        for (int power = 1; power < coreSize; power *= radix) {
            int weight = power;
            int digit = core.rank() / weight % radix;
            rounds.add(core.part(digit, radix, other -> core.rank() + (other - digit) * weight));
        }
        return rounds;
    }

    List<Team> rounds() {
        return rounds(core());
    }

    /** The core rank with the same digits in the opposite order. */
    int mirror(int coreRank) {
        int mirror = 0;
        for (int weight = 1; weight < coreSize; weight *= radix) {
            mirror = mirror * radix + coreRank / weight % radix;
        }
        return mirror;
    }

    /** Guests hand in their vectors. Returns where a host's combined vector lies: {@code own} or {@code home}. */
    BufferRange collect(Combiner combiner, BufferRange own, BufferRange home) {
        if (sitsOut()) {
            team.send(own, host());
            return own;
        }
        int guests = host() - first(number);
        return combiner.merge(team.part(guests, guests + 1, index -> first(number) + index), own, home);
    }

    /** Hosts give their guests a copy of the result. */
    void release(BufferRange result) {
        if (sitsOut()) {
            team.receive(result, host());
        } else {
            forGuests(guest -> team.startSend(result, guest));
            team.awaitAll();
        }
    }
}
