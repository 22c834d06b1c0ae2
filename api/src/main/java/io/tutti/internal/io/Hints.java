package io.tutti.internal.io;

import io.tutti.Info;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;

/** The hints that files act on. docs/files.md describes them. */
record Hints(
        int bufferBytes,
        int aggregators,
        boolean aggregates,
        boolean sievesWrites,
        boolean locksRanges,
        boolean syncsOnClose) {
    static final String LOCK_RANGES = "lock_ranges";
    static final Info LOCKING = Info.of(LOCK_RANGES, "true");

    private static final String BUFFER_SIZE = "cb_buffer_size";
    private static final String NODES = "cb_nodes";
    private static final String BUFFERING = "collective_buffering";
    private static final String SIEVE_WRITES = "sieve_writes";
    private static final String SYNC_ON_CLOSE = "sync_on_close";

    private static final int MAX_BUFFER_BYTES = 16 << 20;
    private static final int MAX_AGGREGATORS = 64;

    /** A hint is a wish, so a number beyond its limit gets the limit. */
    static Hints of(Info info, int ranks, boolean mayReadBack) {
        return new Hints(
                number(info, BUFFER_SIZE, 1 << 20, MAX_BUFFER_BYTES),
                number(info, NODES, 8, Math.min(ranks, MAX_AGGREGATORS)),
                flag(info, BUFFERING, true),
                flag(info, SIEVE_WRITES, false) && mayReadBack,
                flag(info, LOCK_RANGES, false),
                flag(info, SYNC_ON_CLOSE, false));
    }

    Info asInfo() {
        return Info.of(BUFFER_SIZE, String.valueOf(bufferBytes))
                .with(NODES, String.valueOf(aggregators))
                .with(BUFFERING, String.valueOf(aggregates))
                .with(SIEVE_WRITES, String.valueOf(sievesWrites))
                .with(LOCK_RANGES, String.valueOf(locksRanges))
                .with(SYNC_ON_CLOSE, String.valueOf(syncsOnClose));
    }

    private static int number(Info info, String key, int usual, int limit) {
        String text = info.get(key).orElse(String.valueOf(usual)).strip();
        if (!text.matches("0*[1-9][0-9]{0,17}")) {
            throw new MpiException(ErrorClass.INFO_VALUE, key + " must be a positive whole number, not '" + text + "'");
        }
        return (int) Math.min(limit, Long.parseLong(text));
    }

    private static boolean flag(Info info, String key, boolean usual) {
        String text = info.get(key).orElse(String.valueOf(usual)).strip();
        if (!text.matches("(?i)true|false")) {
            throw new MpiException(ErrorClass.INFO_VALUE, key + " must be true or false, not '" + text + "'");
        }
        return Boolean.parseBoolean(text);
    }
}
