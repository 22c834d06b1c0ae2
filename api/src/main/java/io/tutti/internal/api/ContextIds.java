package io.tutti.internal.api;

import java.util.stream.IntStream;

/**
 * Context ids are hashes of how a communicator came about, so its ranks agree on one without a message, and none is
 * used twice. Among a million live communicators of one rank, two collide with a chance of one in ten million.
 */
final class ContextIds {
    // The two low bits of an id tell a communicator's kinds of traffic apart. Plain messages have 0.
    static final int COLLECTIVE = 1;
    static final int PARTITIONED = 2;
    static final int INTERNAL = 3;

    /** The context in which the ranks of a traced job compare their clocks. */
    static final long CLOCKS = INTERNAL;

    private static final long KIND_BITS = 3;
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    private ContextIds() {}

    static long derive(long parent, long distinction) {
        return mix(mix(parent + GOLDEN_RATIO) + distinction) & ~KIND_BITS;
    }

    /** The n-th of a series of ids that follow each other, so that a set of them takes little room. */
    static long inSeries(long parent, long number) {
        return derive(parent, 0) + number * (KIND_BITS + 1);
    }

    static long derive(long parent, IntStream distinctions) {
        return distinctions.asLongStream().reduce(parent, ContextIds::derive);
    }

    /** The finalizer of SplitMix64: a bijection in which each bit of the input reaches all bits of the output. */
    private static long mix(long value) {
        long mixed = (value ^ (value >>> 30)) * 0xBF58476D1CE4E5B9L;
        mixed = (mixed ^ (mixed >>> 27)) * 0x94D049BB133111EBL;
        return mixed ^ (mixed >>> 31);
    }
}
