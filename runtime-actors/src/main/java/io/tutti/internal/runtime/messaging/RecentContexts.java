package io.tutti.internal.runtime.messaging;

import org.agrona.collections.Long2LongHashMap;

/**
 * A set of context ids that takes bounded memory, by forgetting the oldest. Ids that lie close together share a word of
 * 64 bits, so it holds at least the latest 4,096 communicators, and 65,536 that were made one after another.
 */
public final class RecentContexts {
    private static final int WORDS_PER_GENERATION = 4096;
    private static final int BITS_OF_INDEX = 6;

    private Long2LongHashMap young = new Long2LongHashMap(0);
    private Long2LongHashMap old = new Long2LongHashMap(0);

    public void add(long context) {
        long word = context >>> BITS_OF_INDEX;
        if (young.size() == WORDS_PER_GENERATION && !young.containsKey(word)) {
            old = young;
            young = new Long2LongHashMap(0);
        }
        young.put(word, young.get(word) | 1L << context);
    }

    public boolean contains(long context) {
        long word = context >>> BITS_OF_INDEX;
        return ((young.get(word) | old.get(word)) & 1L << context) != 0;
    }
}
