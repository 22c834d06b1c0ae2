package io.tutti.internal.collectives.schedule;

import java.util.Arrays;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The byte sizes of blocks that lie one after another: any number of equal ones, or a list. */
public final class Blocks {
    public static final Blocks NONE = each(0);

    private final long each;
    private final long @Nullable [] offsets;

    private Blocks(long each, long @Nullable [] offsets) {
        this.each = each;
        this.offsets = offsets;
    }

    /** Every block has this size. */
    public static Blocks each(long bytes) {
        return new Blocks(bytes, null);
    }

    /** The blocks of a v- or w-call. */
    public static Blocks of(long... sizes) {
        return of(sizes.length, block -> sizes[block]);
    }

    public static Blocks of(int count, IntToLongFunction size) {
        long[] offsets = new long[count + 1];
        for (int block = 0; block < count; block++) {
            offsets[block + 1] = Math.addExact(offsets[block], size.applyAsLong(block));
        }
        return new Blocks(0, offsets);
    }

    /** Whether this equals {@code each(bytes)}. */
    public boolean isEach(long bytes) {
        return offsets == null && each == bytes;
    }

    /** Cuts whole units into {@code count} pieces of one size, the last ones short or empty. */
    public static Blocks split(long bytes, int count, long unit) {
        long piece = (bytes / unit + count - 1) / count * unit;
        return of(count, index -> Math.max(0, Math.min(piece, bytes - index * piece)));
    }

    public long size(int block) {
        return offsets == null ? each : offsets[block + 1] - offsets[block];
    }

    /** The bytes of all blocks before this one, which may be the one past the last. */
    public long offset(int block) {
        return offsets == null ? Math.multiplyExact(each, block) : offsets[block];
    }

    /** One block of {@code all}. */
    public BufferRange in(BufferRange all, int block) {
        return in(all, block, block + 1);
    }

    /** The blocks {@code from} (inclusive) {@code to} (exclusive) of {@code all}. */
    public BufferRange in(BufferRange all, int from, int to) {
        return all.range(offset(from), offset(to));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Blocks that && each == that.each && Arrays.equals(offsets, that.offsets);
    }

    @Override
    public int hashCode() {
        return Long.hashCode(each) + Arrays.hashCode(offsets);
    }

    @Override
    public String toString() {
        return offsets == null
                ? "each " + each
                : Arrays.toString(IntStream.range(0, offsets.length - 1)
                        .mapToLong(this::size)
                        .toArray());
    }
}
