package io.tutti.records;

/** Divides a count among ranks so that the shares differ by at most one. */
final class Shares {
    private Shares() {}

    /** Returns how many the ranks before this one get. */
    static long start(long count, int rank, int ranks) {
        return rank * (count / ranks) + Math.min(rank, count % ranks);
    }
}
