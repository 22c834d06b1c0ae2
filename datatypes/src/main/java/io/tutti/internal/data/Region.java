package io.tutti.internal.data;

import io.tutti.buffer.Buffer;
import io.tutti.buffer.Datatype;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.lang.ref.Reference;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The one implementation of {@link Buffer}: memory seen as the packed stream of its items, in native byte order. Access
 * is stateless, may start and end at any byte, and is checked on this side; the other side is an unchecked (base,
 * address) pair.
 */
@SuppressWarnings("ReachabilityFenceUsage") // an access that throws has not touched memory
public final class Region<A> implements Buffer<A> {
    public static final Region<byte[]> EMPTY = allocate(0);

    private final TypeMap<A> type;
    private final long count;
    private final long bytes;
    private final @Nullable Object base;

    /** The origin of the first item, or the packed offset into {@link #owner} if that is a {@link RegionChain}. */
    private final long origin;

    /** The NIO buffer or mapping that must stay reachable, or the chain that holds the data. */
    private final @Nullable Object owner;

    private final long address;
    private final byte elementCode;
    private final boolean contiguous;
    private final boolean swapped;
    private final boolean writable;

    /** Trusts its arguments: {@link Regions} checks them. */
    Region(
            TypeMap<A> type,
            long count,
            @Nullable Object base,
            long origin,
            @Nullable Object owner,
            boolean swapped,
            boolean writable) {
        Layout layout = type.layout;
        this.type = type;
        this.count = count;
        this.bytes = count * layout.size;
        this.base = base;
        this.origin = origin;
        this.owner = owner;
        this.address = origin + layout.low;
        this.swapped = swapped;
        this.writable = writable;
        if (owner instanceof RegionChain chain) {
            this.elementCode = chain.elementCode;
            this.contiguous = false;
        } else {
            this.elementCode = layout.element.code;
            this.contiguous = !swapped && (type.gapless || (layout.dense && count == 1));
        }
    }

    public static Region<?> of(Buffer<?> buffer) {
        if (buffer instanceof Region<?> region) {
            return region;
        }
        throw new MpiException(ErrorClass.BUFFER, "not a buffer made by Buffer.of: " + buffer);
    }

    /** Returns one packed stream of several. Its items are theirs if they share a datatype, and else packed bytes. */
    public static Region<?> concat(List<Region<?>> regions) {
        return regions.size() == 1 ? regions.get(0) : RegionChain.concat(regions);
    }

    /** Returns zeroed scratch space, which is contiguous up to 1 GiB. */
    public static Region<byte[]> allocate(long bytes) {
        return Regions.allocate(TypeMap.of(Datatype.BYTE), bytes);
    }

    /**
     * Returns scratch space for so many packed bytes of {@code type}, in the kind of array that its kernels work on.
     */
    public static Region<?> allocate(Datatype<?> type, long bytes) {
        TypeMap<?> scratch = Regions.SCRATCH_TYPES.get(TypeMap.of(type).unit().primitive.index);
        return bytes % scratch.extent == 0 ? Regions.allocate(scratch, bytes) : allocate(bytes);
    }

    /** Wraps memory that the caller vouches for, such as a mapping, and keeps {@code owner} reachable. */
    public static Region<byte[]> ofMemory(@Nullable Object base, long address, long bytes, @Nullable Object owner) {
        return new Region<>(TypeMap.of(Datatype.BYTE), bytes, base, address, owner, false, true);
    }

    @Override
    public long count() {
        return count;
    }

    @Override
    public Datatype<A> datatype() {
        return type;
    }

    @Override
    public long bytes() {
        return bytes;
    }

    public byte elementCode() {
        return elementCode;
    }

    public boolean isWritable() {
        return writable;
    }

    /** Returns whether the packed stream is the memory at {@link #base()} and {@link #address()}. */
    public boolean isContiguous() {
        return contiguous;
    }

    /** Returns the array of a contiguous region, or null if it is direct. */
    public @Nullable Object base() {
        return base;
    }

    /** Returns where a contiguous region starts. Keep the region reachable while using it. */
    public long address() {
        return address;
    }

    @Override
    public Region<A> slice(long first, long items) {
        if ((first | items) < 0 || items > count - first) {
            throw new MpiException(
                    items < 0 ? ErrorClass.COUNT : ErrorClass.BUFFER,
                    "%d items from %d are not within %s".formatted(items, first, this));
        }
        long step = owner instanceof RegionChain ? type.layout.size : type.extent;
        return new Region<>(type, items, base, origin + first * step, owner, swapped, writable);
    }

    /** Lays items over this region's memory, as a window's target does, and checks that they stay within it. */
    public <B> Region<B> view(long byteOffset, long items, Datatype<B> itemType) {
        if (owner instanceof RegionChain || !type.gapless) {
            throw new MpiException(ErrorClass.BUFFER, this + " is not one stretch of memory");
        }
        TypeMap<B> map = TypeMap.of(itemType);
        Regions.checkFit(bytes, byteOffset, items, map);
        return new Region<>(map, items, base, address + byteOffset, owner, swapped, writable);
    }

    public void read(long packedOffset, @Nullable Object toBase, long toAddress, long length) {
        checkRange(packedOffset, length);
        if (contiguous) {
            Memory.copy(base, address + packedOffset, toBase, toAddress, length);
        } else {
            move(true, packedOffset, toBase, toAddress, length);
        }
        Reference.reachabilityFence(this);
    }

    public void write(long packedOffset, @Nullable Object fromBase, long fromAddress, long length) {
        checkWrite(packedOffset, length);
        if (contiguous) {
            Memory.copy(fromBase, fromAddress, base, address + packedOffset, length);
        } else {
            move(false, packedOffset, fromBase, fromAddress, length);
        }
        Reference.reachabilityFence(this);
    }

    void move(boolean reading, long offset, @Nullable Object stream, long streamAddress, long length) {
        if (length == 0) {
            return;
        }
        if (owner instanceof RegionChain chain) {
            chain.move(reading, origin + offset, stream, streamAddress, length);
        } else if (type.gapless && (!swapped || type.layout.element != Element.MIXED)) {
            type.layout.move(reading, swapped, base, origin, offset, stream, streamAddress, length);
        } else {
            type.layout.moveItems(type.extent, reading, swapped, base, origin, offset, stream, streamAddress, length);
        }
    }

    /** Copies packed bytes. The two ranges may overlap only if both regions are contiguous. */
    public static void copy(Region<?> from, long fromOffset, Region<?> to, long toOffset, long length) {
        from.checkRange(fromOffset, length);
        to.checkWrite(toOffset, length);
        if (from.contiguous) {
            to.write(toOffset, from.base, from.address + fromOffset, length);
        } else if (to.contiguous) {
            from.read(fromOffset, to.base, to.address + toOffset, length);
        } else {
            Object[] stage = Staging.borrow(Primitive.BYTE);
            for (long done = 0; done < length; done += Staging.BYTES) {
                long step = Math.min(Staging.BYTES, length - done);
                from.read(fromOffset + done, stage[0], Primitive.BYTE.base, step);
                to.write(toOffset + done, stage[0], Primitive.BYTE.base, step);
            }
            Staging.giveBack(Primitive.BYTE, stage);
        }
        Reference.reachabilityFence(from);
        Reference.reachabilityFence(to);
    }

    @Override
    public long packInto(Buffer<byte[]> packed, long position) {
        copy(this, 0, withRoom(packed, position), position, bytes);
        return position + bytes;
    }

    @Override
    public long unpackFrom(Buffer<byte[]> packed, long position) {
        copy(withRoom(packed, position), position, this, 0, bytes);
        return position + bytes;
    }

    private Region<?> withRoom(Buffer<byte[]> packed, long position) {
        Region<?> region = of(packed);
        if (position < 0 || bytes > region.bytes - position) {
            throw new MpiException(
                    position < 0 ? ErrorClass.ARG : ErrorClass.TRUNCATE,
                    "%s takes %d bytes, from position %d of only %d".formatted(this, bytes, position, region.bytes));
        }
        return region;
    }

    void checkRange(long offset, long length) {
        if ((offset | length) < 0 || length > bytes - offset) {
            throw outside(offset, length);
        }
    }

    void checkWrite(long offset, long length) {
        checkRange(offset, length);
        if (!writable && length > 0) {
            throw readOnly();
        }
    }

    private MpiException outside(long offset, long length) {
        return new MpiException(ErrorClass.BUFFER, "%d bytes at %d are not within %s".formatted(length, offset, this));
    }

    private MpiException readOnly() {
        return new MpiException(ErrorClass.BUFFER, this + " is read-only");
    }

    @Override
    public String toString() {
        return "a buffer of " + count + " x " + type;
    }
}
