package io.tutti.internal.data;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Where the bytes of one item lie: an immutable tree of runs, regular repeats and lists of blocks. Only the empty
 * layout has an empty node, so a traversal costs no more than the bytes that it covers. Construction throws {@link
 * ArithmeticException} on overflow; traversals check nothing.
 */
abstract sealed class Layout {
    static final Layout EMPTY = new Run(Element.BYTE, 0);

    final long size;
    final long elements;

    /** The data lies within {@code [low, high)}. */
    final long low;

    final long high;

    final Element element;

    /** Whether the packed stream is just the memory from {@code low} to {@code high}. */
    final boolean dense;

    final int depth;

    private Layout(long size, long elements, long low, long high, Element element, boolean dense, int depth) {
        this.size = size;
        this.elements = elements;
        this.low = low;
        this.high = Math.addExact(low, Math.subtractExact(high, low)); // throws unless the span fits a long
        this.element = element;
        this.dense = dense;
        this.depth = depth;
    }

    static Layout run(Element element, long count) {
        return count == 0 ? EMPTY : new Run(element, count);
    }

    Layout repeat(long count, long stride) {
        if (count == 0 || size == 0) {
            return EMPTY;
        }
        if (count == 1) {
            return this;
        }
        if (this instanceof Run && stride == size) {
            return new Run(element, Math.multiplyExact(elements, count));
        }
        return new Repeat(this, count, stride, Math.multiplyExact(count - 1, stride));
    }

    /** Places each part at its displacement, dropping empty parts and merging runs that touch. */
    static Layout blocks(Layout[] parts, long[] displacements) {
        Layout[] kept = new Layout[parts.length];
        long[] at = new long[parts.length];
        int n = 0;
        for (int i = 0; i < parts.length; i++) {
            Layout part = parts[i];
            if (part.size == 0) {
                continue;
            }
            if (n > 0
                    && part instanceof Run
                    && kept[n - 1] instanceof Run last
                    && last.element == part.element
                    && Math.addExact(at[n - 1], last.size) == displacements[i]) {
                kept[n - 1] = new Run(last.element, Math.addExact(last.elements, part.elements));
            } else {
                kept[n] = part;
                at[n++] = displacements[i];
            }
        }
        if (n == 0) {
            return EMPTY;
        }
        return n == 1 && at[0] == 0 ? kept[0] : Blocks.of(Arrays.copyOf(kept, n), Arrays.copyOf(at, n));
    }

    /** Moves packed bytes {@code [skip, skip + length)} of the item at {@code origin} to or from a stream. */
    final void move(
            boolean reading,
            boolean swapped,
            @Nullable Object memory,
            long origin,
            long skip,
            @Nullable Object stream,
            long address,
            long length) {
        if (!dense || (swapped && element == Element.MIXED)) {
            moveParts(reading, swapped, memory, origin, skip, stream, address, length);
        } else if (swapped && element.wordBytes() > 1) {
            Memory.moveSwapped(reading, element.wordBytes(), memory, origin + low, skip, stream, address, length);
        } else {
            Memory.move(reading, memory, origin + low + skip, stream, address, length);
        }
    }

    /** Like {@link #move}, over as many items, {@code stride} apart, as the range covers. */
    final void moveItems(
            long stride,
            boolean reading,
            boolean swapped,
            @Nullable Object memory,
            long origin,
            long skip,
            @Nullable Object stream,
            long address,
            long length) {
        long item = origin + skip / size * stride;
        long within = skip % size;
        for (long done = 0; done < length; item += stride) {
            long step = Math.min(size - within, length - done);
            move(reading, swapped, memory, item, within, stream, address + done, step);
            done += step;
            within = 0;
        }
    }

    private void moveParts(
            boolean reading,
            boolean swapped,
            @Nullable Object memory,
            long origin,
            long skip,
            @Nullable Object stream,
            long address,
            long length) {
        if (this instanceof Repeat repeat) {
            repeat.part.moveItems(repeat.stride, reading, swapped, memory, origin, skip, stream, address, length);
            return;
        }
        Blocks blocks = (Blocks) this;
        int i = skip == 0 ? 0 : Memory.pieceAt(blocks.starts, skip);
        for (long done = 0; done < length; i++) {
            long within = skip + done - blocks.starts[i];
            long step = Math.min(blocks.parts[i].size - within, length - done);
            blocks.parts[i].move(
                    reading, swapped, memory, origin + blocks.displacements[i], within, stream, address + done, step);
            done += step;
        }
    }

    /** Visits the runs that hold packed bytes {@code [skip, skip + length)} of items that lie {@code stride} apart. */
    final void walkItems(long stride, long origin, long skip, long length, RunVisitor visitor) {
        if (dense && stride == size && element != Element.MIXED) {
            visitor.run(origin + low + skip, length, element);
            return;
        }
        for (long at = skip, end = skip + length; at < end; ) {
            long step = Math.min(size - at % size, end - at);
            walk(origin + at / size * stride, at % size, step, visitor);
            at += step;
        }
    }

    abstract void walk(long origin, long skip, long length, RunVisitor visitor);

    /** Returns the elements in the first {@code bytes} of successive items, or -1 if that splits one. */
    final long elementsIn(long bytes) {
        long rest = bytes % size == 0 ? 0 : elementsInPrefix(bytes % size);
        return rest < 0 ? -1 : bytes / size * elements + rest;
    }

    abstract long elementsInPrefix(long bytes);

    /** Returns the OR of all strides and displacements. A power of two that divides it divides each run's offset. */
    abstract long offsetBits();

    /** Adjacent elements of one type, from offset 0 on. */
    static final class Run extends Layout {
        private Run(Element element, long count) {
            super(Math.multiplyExact(count, element.size()), count, 0, count * element.size(), element, true, 0);
        }

        @Override
        void walk(long origin, long skip, long length, RunVisitor visitor) {
            visitor.run(origin + skip, length, element);
        }

        @Override
        long elementsInPrefix(long bytes) {
            return bytes % element.size() == 0 ? bytes / element.size() : -1;
        }

        @Override
        long offsetBits() {
            return 0;
        }
    }

    /** One part at regular intervals. */
    static final class Repeat extends Layout {
        final Layout part;
        final long count;
        final long stride;

        private Repeat(Layout part, long count, long stride, long last) {
            super(
                    Math.multiplyExact(count, part.size),
                    count * part.elements,
                    Math.addExact(part.low, Math.min(0, last)),
                    Math.addExact(part.high, Math.max(0, last)),
                    part.element,
                    part.dense && stride == part.size,
                    part.depth + 1);
            this.part = part;
            this.count = count;
            this.stride = stride;
        }

        @Override
        void walk(long origin, long skip, long length, RunVisitor visitor) {
            part.walkItems(stride, origin, skip, length, visitor);
        }

        @Override
        long elementsInPrefix(long bytes) {
            return part.elementsIn(bytes);
        }

        @Override
        long offsetBits() {
            return stride | part.offsetBits();
        }
    }

    /** Any parts at any displacements. */
    static final class Blocks extends Layout {
        final Layout[] parts;
        final long[] displacements;

        /** The packed offset of each part, and then the size. */
        private final long[] starts;

        private final long offsetBits;

        private Blocks(
                Layout[] parts,
                long[] displacements,
                long[] starts,
                long low,
                long high,
                Element element,
                boolean dense) {
            super(
                    starts[parts.length],
                    Arrays.stream(parts).mapToLong(part -> part.elements).sum(),
                    low,
                    high,
                    element,
                    dense,
                    Arrays.stream(parts).mapToInt(part -> part.depth).max().orElseThrow() + 1);
            this.parts = parts;
            this.displacements = displacements;
            this.starts = starts;
            this.offsetBits = IntStream.range(0, parts.length)
                    .mapToLong(i -> displacements[i] | parts[i].offsetBits())
                    .reduce(0, (a, b) -> a | b);
        }

        private static Blocks of(Layout[] parts, long[] displacements) {
            long[] starts = new long[parts.length + 1];
            long low = Long.MAX_VALUE;
            long high = Long.MIN_VALUE;
            Element element = parts[0].element;
            boolean dense = true;
            for (int i = 0; i < parts.length; i++) {
                long first = Math.addExact(displacements[i], parts[i].low);
                dense &= parts[i].dense && (i == 0 || first == high);
                low = Math.min(low, first);
                high = Math.max(high, Math.addExact(displacements[i], parts[i].high));
                element = element.and(parts[i].element);
                starts[i + 1] = Math.addExact(starts[i], parts[i].size);
            }
            return new Blocks(parts, displacements, starts, low, high, element, dense);
        }

        @Override
        void walk(long origin, long skip, long length, RunVisitor visitor) {
            long end = skip + length;
            for (int i = Memory.pieceAt(starts, skip); starts[i] < end; i++) {
                long from = Math.max(skip, starts[i]);
                parts[i].walk(
                        origin + displacements[i], from - starts[i], Math.min(end, starts[i + 1]) - from, visitor);
            }
        }

        @Override
        long elementsInPrefix(long bytes) {
            int last = Memory.pieceAt(starts, bytes);
            long rest = parts[last].elementsIn(bytes - starts[last]);
            return rest < 0
                    ? -1
                    : rest
                            + Arrays.stream(parts, 0, last)
                                    .mapToLong(part -> part.elements)
                                    .sum();
        }

        @Override
        long offsetBits() {
            return offsetBits;
        }
    }
}
