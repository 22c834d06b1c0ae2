package io.tutti.internal.runtime.diagnosis;

import java.nio.ByteBuffer;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Ranks of any jobs, by identity. Those of one job are consecutive, so each takes about a bit. */
final class RankSet {
    private final Map<Long, Long> words = new TreeMap<>();

    void add(long identity) {
        words.merge(identity & -Long.SIZE, 1L << identity, (some, more) -> some | more);
    }

    boolean contains(long identity) {
        return (words.getOrDefault(identity & -Long.SIZE, 0L) & 1L << identity) != 0;
    }

    LongStream without(RankSet other) {
        return words.entrySet().stream().flatMapToLong(word -> {
            long bits = word.getValue() & ~other.words.getOrDefault(word.getKey(), 0L);
            return IntStream.range(0, bits == 0 ? 0 : Long.SIZE)
                    .filter(bit -> (bits & 1L << bit) != 0)
                    .mapToLong(bit -> word.getKey() + bit);
        });
    }

    int encodedLength() {
        return Integer.BYTES + 2 * Long.BYTES * words.size();
    }

    void writeTo(ByteBuffer bytes) {
        bytes.putInt(words.size());
        words.forEach((first, bits) -> bytes.putLong(first).putLong(bits));
    }

    void readFrom(ByteBuffer bytes) {
        for (int left = bytes.getInt(); left > 0; left--) {
            words.put(bytes.getLong() & -Long.SIZE, bytes.getLong());
        }
    }
}
