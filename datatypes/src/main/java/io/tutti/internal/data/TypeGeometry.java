package io.tutti.internal.data;

import io.tutti.buffer.Distribution;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.util.Arrays;

/**
 * The geometry of a datatype, and the few operations from which all of MPI's constructors are built.
 *
 * @param unit the predefined type that the data consists of, which selects a reduction's kernel
 */
record TypeGeometry(Layout layout, Bounds bounds, Element unit) {
    static TypeGeometry of(Element element) {
        if (!element.isPair()) {
            return new TypeGeometry(
                    Layout.run(element, 1), Bounds.natural(element.size(), element.wordBytes()), element);
        }
        long indexAt = Math.max(element.value.size(), element.index.size());
        TypeGeometry pair = blocks(new TypeGeometry[] {of(element.value), of(element.index)}, new long[] {0, indexAt})
                .padded();
        return new TypeGeometry(pair.layout, pair.bounds, element);
    }

    static TypeGeometry blocks(TypeGeometry[] parts, long[] displacements) {
        Bounds bounds = Bounds.NONE;
        for (int i = 0; i < parts.length; i++) {
            bounds = bounds.union(parts[i].bounds.shift(displacements[i]));
        }
        Element unit = Arrays.stream(parts)
                .filter(part -> part.layout.size > 0)
                .map(TypeGeometry::unit)
                .reduce(Element::and)
                .orElse(parts.length > 0 ? parts[0].unit : Element.BYTE);
        return new TypeGeometry(
                Layout.blocks(Arrays.stream(parts).map(TypeGeometry::layout).toArray(Layout[]::new), displacements),
                bounds,
                unit);
    }

    TypeGeometry repeat(long count, long stride) {
        if (count < 0) {
            throw new MpiException(ErrorClass.COUNT, "a datatype cannot have a count or block length of " + count);
        }
        return new TypeGeometry(layout.repeat(count, stride), bounds.repeat(count, stride), unit);
    }

    TypeGeometry contiguous(long count) {
        return repeat(count, bounds.extent());
    }

    TypeGeometry shift(long by) {
        return blocks(new TypeGeometry[] {this}, new long[] {by});
    }

    TypeGeometry resized(long lowerBound, long extent) {
        return new TypeGeometry(layout, bounds.resized(lowerBound, extent), unit);
    }

    TypeGeometry padded() {
        return new TypeGeometry(layout, bounds.padded(), unit);
    }

    /** Returns the bytes that {@code items} extents span. */
    long extents(long items) {
        return Math.multiplyExact(items, bounds.extent());
    }

    /** Returns one dimension of a subarray: {@code length} of {@code size} items, from {@code start} on. */
    TypeGeometry window(long size, long start, long length) {
        if (size < 0 || length < 0 || start < 0 || (length > 0 && start > size - length)) {
            throw new MpiException(
                    ErrorClass.ARG,
                    "a subarray of %d items from %d does not fit a dimension of %d".formatted(length, start, size));
        }
        return contiguous(length).shift(extents(start)).resized(0, extents(size));
    }

    /** Returns one dimension of a darray: the blocks that one process is dealt, of which the last may be short. */
    TypeGeometry share(Distribution dimension, int process) {
        long block = Math.min(dimension.blockLength(), dimension.size());
        long period = Math.multiplyExact(block, dimension.processes());
        long first = block * process;
        long span = Math.max(0, dimension.size() - first);
        long whole = span / period + (span % period >= block ? 1 : 0);
        long rest = span % period < block ? span % period : 0;
        TypeGeometry[] parts = {contiguous(block).repeat(whole, extents(period)), contiguous(rest)};
        return blocks(parts, new long[] {extents(first), extents(first + whole * period)})
                .resized(0, extents(dimension.size()));
    }
}
