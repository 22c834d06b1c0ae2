package io.tutti.internal.tracing.report;

/** How many there were of something, and their time or their bytes. */
final class Tally {
    long count;
    long amount;

    /** Adds one, or with a {@code sign} of -1 takes it back. */
    void add(int sign, long each) {
        count += sign;
        amount += sign * each;
    }
}
