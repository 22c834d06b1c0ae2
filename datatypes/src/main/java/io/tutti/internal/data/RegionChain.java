package io.tutti.internal.data;

import io.tutti.buffer.Datatype;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The packed streams of several regions, end to end. */
final class RegionChain {
    final byte elementCode;
    private final Region<?>[] links;

    /** The packed offset of each link, and then the size. */
    private final long[] starts;

    private RegionChain(List<? extends Region<?>> regions, byte codeIfEmpty) {
        links = regions.stream().filter(region -> region.bytes() > 0).toArray(Region<?>[]::new);
        starts = new long[links.length + 1];
        byte code = links.length == 0 ? codeIfEmpty : links[0].elementCode();
        for (int i = 0; i < links.length; i++) {
            starts[i + 1] = starts[i] + links[i].bytes();
            if (starts[i + 1] < 0) {
                throw new MpiException(ErrorClass.COUNT, "the total size of these buffers does not fit a long");
            }
            code = links[i].elementCode() == code ? code : Element.PACKED.code;
        }
        elementCode = code;
    }

    static Region<?> concat(List<Region<?>> regions) {
        if (regions.isEmpty()) {
            return Region.EMPTY;
        }
        Datatype<?> first = regions.get(0).datatype();
        boolean alike = first.size() > 0 && regions.stream().allMatch(region -> first.equals(region.datatype()));
        return alike ? join(regions, TypeMap.of(first)) : join(regions, TypeMap.of(Datatype.PACKED));
    }

    /** Joins regions that each hold whole items of {@code type}. Neighbours in memory become one contiguous region. */
    static <A> Region<A> join(List<? extends Region<?>> regions, TypeMap<A> type) {
        RegionChain chain = new RegionChain(regions, type.layout.element.code);
        long count = chain.starts[chain.links.length] / Math.max(1, type.layout.size);
        boolean writable = Arrays.stream(chain.links).allMatch(Region::isWritable);
        if (type.gapless && chain.elementCode == type.layout.element.code && chain.isOneStretch()) {
            Region<?> first = chain.links[0];
            return new Region<>(
                    type, count, first.base(), first.address() - type.layout.low, chain.links, false, writable);
        }
        return new Region<>(type, count, null, 0, chain, false, writable);
    }

    @SuppressWarnings("ReferenceEquality") // the very same array
    private boolean isOneStretch() {
        return links.length > 0
                && IntStream.range(0, links.length)
                        .allMatch(i -> links[i].isContiguous()
                                && links[i].base() == links[0].base()
                                && links[i].address() == links[0].address() + starts[i]);
    }

    void move(boolean reading, long offset, @Nullable Object stream, long address, long length) {
        int i = Memory.pieceAt(starts, offset);
        for (long done = 0; done < length; i++) {
            long step = Math.min(starts[i + 1] - offset, length) - done;
            links[i].move(reading, offset + done - starts[i], stream, address + done, step);
            done += step;
        }
    }
}
