package io.tutti.internal.api;

import io.tutti.buffer.Buffer;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.collectives.schedule.Blocks;
import io.tutti.internal.data.Region;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A buffer divided into blocks.
 *
 * @param stream the blocks end to end, as schedules address them
 */
public record DividedBuffer(List<Region<?>> blocks, Region<?> stream, Blocks sizes) {
    static final DividedBuffer NONE = new DividedBuffer(List.of(), Region.EMPTY, Blocks.NONE);

    public static DividedBuffer of(List<? extends Buffer<?>> buffers) {
        List<Region<?>> blocks = Arguments.present(buffers, "list of blocks").stream()
                .<Region<?>>map(block -> Operands.region(block, "block"))
                .toList();
        return of(blocks, Region.concat(blocks));
    }

    /** Without displacements, each block follows the one before it. */
    public static DividedBuffer of(Buffer<?> buffer, long[] counts, long @Nullable [] displacements) {
        Region<?> all = Operands.region(buffer, "buffer to divide");
        if (displacements != null && displacements.length != counts.length) {
            throw new MpiException(
                    ErrorClass.ARG,
                    "there are %d counts, but %d displacements".formatted(counts.length, displacements.length));
        }
        List<Region<?>> blocks = new ArrayList<>(counts.length);
        boolean isGapless = true;
        long end = 0;
        for (int i = 0; i < counts.length; i++) {
            long first = displacements == null ? end : displacements[i];
            // An empty block lies nowhere, so its displacement may be anything.
            blocks.add(all.slice(counts[i] == 0 ? 0 : first, counts[i]));
            isGapless &= counts[i] == 0 || first == end;
            end += counts[i];
        }
        return of(blocks, isGapless ? all.slice(0, end) : Region.concat(blocks));
    }

    private static DividedBuffer of(List<Region<?>> blocks, Region<?> stream) {
        return new DividedBuffer(
                blocks, stream, Blocks.of(blocks.size(), i -> blocks.get(i).bytes()));
    }

    /** The one block of a rank, which has {@code bytes} even where it lies in place in another buffer. */
    static DividedBuffer single(Region<?> block, long bytes) {
        return new DividedBuffer(List.of(block), block, Blocks.each(bytes));
    }

    /** Empties the blocks of null neighbors, which nothing touches and which may therefore lie anywhere. */
    DividedBuffer withoutNull(List<Integer> neighbors) {
        if (neighbors.stream().allMatch(rank -> rank >= 0)) {
            return this;
        }
        return of(IntStream.range(0, blocks.size())
                .mapToObj(i -> neighbors.get(i) < 0 ? blocks.get(i).slice(0, 0) : blocks.get(i))
                .toList());
    }

    /** What to check for overlaps. */
    List<Region<?>> pieces() {
        return stream.isContiguous() ? List.of(stream) : blocks;
    }

    boolean isSameAs(DividedBuffer other) {
        return equals(other)
                || (stream.bytes() > 0
                        && sizes.equals(other.sizes)
                        && IntStream.range(0, blocks.size())
                                .allMatch(i ->
                                        sizes.size(i) == 0 || Aliasing.isSame(blocks.get(i), other.blocks.get(i))));
    }

    boolean mayShareABlockWith(DividedBuffer other) {
        return IntStream.range(0, Math.min(blocks.size(), other.blocks.size()))
                .anyMatch(i -> Aliasing.mayBeSame(blocks.get(i), other.blocks.get(i)));
    }
}
