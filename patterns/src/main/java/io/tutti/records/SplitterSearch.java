package io.tutti.records;

import io.tutti.Communicator;
import io.tutti.buffer.Buffer;
import io.tutti.buffer.ObjectType;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.op.LongOp;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Finds where each rank must cut its sorted items, so that every rank gets exactly its share. It is a quickselect for
 * all cuts at once, and takes O(log n) rounds of three small collectives. Equal items are ordered by rank and position,
 * so no two are alike.
 */
final class SplitterSearch<T> {
    /** One cut, which lies from {@code low} to {@code high} in this rank's items. */
    private static final class Cut {
        /** How many items of all ranks belong before it. */
        long target;

        int low;
        int high;
        long sumOfLows;
        long sumOfHighs;

        /** This rank's position of the round's pivot, or -1 if it is another rank's. */
        int pivot;

        boolean isFound() {
            return sumOfLows == target || sumOfHighs == target;
        }
    }

    private final Communicator ranks;
    private final List<T> sorted;
    private final Class<T> type;
    private final Comparator<? super T> order;
    private final Cut[] cuts;

    /** All ranks draw the same numbers. */
    private final SplittableRandom random = new SplittableRandom(0);

    SplitterSearch(Communicator ranks, List<T> sorted, Class<T> type, Comparator<? super T> order) {
        this.ranks = ranks;
        this.sorted = sorted;
        this.type = type;
        this.order = order;
        long total = ranks.allreduce((long) sorted.size(), LongOp.SUM);
        cuts = new Cut[ranks.size() + 1];
        for (int i = 0; i < cuts.length; i++) {
            cuts[i] = new Cut();
            cuts[i].target = Shares.start(total, i, ranks.size());
            cuts[i].high = sorted.size();
            cuts[i].sumOfHighs = total;
        }
    }

    /** Returns where the items for each rank start, and then their number. */
    int[] findCuts() {
        for (List<Cut> open = openCuts(); !open.isEmpty(); open = openCuts()) {
            narrow(open, positionsOf(choosePivots(open), open));
        }
        int[] positions = Arrays.stream(cuts)
                .mapToInt(cut -> cut.sumOfLows == cut.target ? cut.low : cut.high)
                .toArray();
        if (IntStream.range(1, positions.length).anyMatch(i -> positions[i - 1] > positions[i])) {
            throw new MpiException(
                    ErrorClass.ARG, "the comparator of the sort contradicts itself, or differs between the ranks");
        }
        return positions;
    }

    private List<Cut> openCuts() {
        return Arrays.stream(cuts).filter(cut -> !cut.isFound()).toList();
    }

    /** Picks one of each cut's candidates at random. Returns each rank's pivots, by the index of their cut. */
    private List<Map<Integer, T>> choosePivots(List<Cut> open) {
        long[] upToHere = open.stream().mapToLong(cut -> cut.high - cut.low).toArray();
        Buffer<long[]> counts = Buffer.of(upToHere);
        ranks.scan(counts, counts, LongOp.SUM);
        Map<Integer, T> own = new HashMap<>();
        for (int i = 0; i < open.size(); i++) {
            Cut cut = open.get(i);
            long position = cut.high - upToHere[i] + random.nextLong(cut.sumOfHighs - cut.sumOfLows);
            cut.pivot = position >= cut.low && position < cut.high ? (int) position : -1;
            if (cut.pivot >= 0) {
                own.put(i, sorted.get(cut.pivot));
            }
        }
        return ranks.allgatherObjectsAs(own, ObjectType.mapOf(Integer.class, type));
    }

    /** Returns how many of this rank's items come before each pivot. */
    private long[] positionsOf(List<Map<Integer, T>> pivots, List<Cut> open) {
        long[] positions = new long[open.size()];
        for (int owner = 0; owner < pivots.size(); owner++) {
            boolean equalsComeFirst = ranks.rank() < owner;
            pivots.get(owner).forEach((i, pivot) -> {
                Cut cut = open.get(i);
                positions[i] = cut.pivot >= 0 ? cut.pivot : search(cut, pivot, equalsComeFirst);
            });
        }
        return positions;
    }

    private int search(Cut cut, T pivot, boolean equalsComeFirst) {
        int low = cut.low;
        int high = cut.high;
        while (low < high) {
            int middle = (low + high) >>> 1;
            int sign = order.compare(sorted.get(middle), pivot);
            if (sign < 0 || (sign == 0 && equalsComeFirst)) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    /** Each cut loses at least its pivot as a candidate, so the search ends with any comparator. */
    private void narrow(List<Cut> open, long[] positions) {
        long[] sums = new long[positions.length];
        ranks.allreduce(Buffer.of(positions), Buffer.of(sums), LongOp.SUM);
        for (int i = 0; i < sums.length; i++) {
            Cut cut = open.get(i);
            if (sums[i] < cut.target) {
                cut.low = (int) positions[i] + (cut.pivot >= 0 ? 1 : 0);
                cut.sumOfLows = sums[i] + 1;
            } else {
                cut.high = (int) positions[i];
                cut.sumOfHighs = sums[i];
            }
        }
    }
}
