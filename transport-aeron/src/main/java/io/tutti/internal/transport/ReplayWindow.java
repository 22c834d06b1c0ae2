package io.tutti.internal.transport;

/** Which packet numbers have been seen, of the latest 1024. Any older one counts as seen. */
final class ReplayWindow {
    private static final int WORDS = 17;

    private final long[] seen = new long[WORDS];
    private long newestWord;

    boolean hasSeen(long number) {
        long word = number >> 6;
        return number < 0
                || word <= newestWord - WORDS
                || (word <= newestWord && (seen[(int) (word % WORDS)] & (1L << number)) != 0);
    }

    /** Only for a number that has not been seen, and whose packet is authentic. */
    void add(long number) {
        long word = number >> 6;
        for (long stale = Math.max(newestWord, word - WORDS) + 1; stale <= word; stale++) {
            seen[(int) (stale % WORDS)] = 0;
        }
        newestWord = Math.max(newestWord, word);
        seen[(int) (word % WORDS)] |= 1L << number;
    }
}
