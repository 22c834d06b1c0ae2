package io.tutti.internal.transport;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Objects;
import org.agrona.BufferUtil;
import org.agrona.IoUtil;
import org.agrona.UnsafeApi;
import org.agrona.concurrent.UnsafeBuffer;
import org.agrona.concurrent.ringbuffer.OneToOneRingBuffer;
import org.agrona.concurrent.ringbuffer.RingBufferDescriptor;

/**
 * A rank's file in shared memory, mapped.
 *
 * <pre>
 * file: | a bit for each ring that has news | broadcast buffer: cell 0 | ... | cell 7 | ring 0 | ring 1 | ... |
 * ring: | records | Agrona's trailer | whether the owner polls it (int) |
 * </pre>
 *
 * Ring 0 comes from the owner's first peer on the node. The owner polls only the rings that have been in use lately, so
 * the writer of any other sets its bit.
 */
final class RingFile implements AutoCloseable {
    private static final int PAGE = 4096;
    private static final int IS_POLLED = RingBufferDescriptor.TRAILER_LENGTH;

    private final SharedMemory memory;
    private final Path path;
    private final MappedByteBuffer mapping;
    private final long address;
    private final int ringCapacity;

    /** Maps the file of {@code owner}. It is sparse, so rings that stay unused cost nothing. */
    RingFile(SharedMemory memory, Path directory, int owner, int peers, int ringCapacity) {
        this.memory = memory;
        this.ringCapacity = ringCapacity;
        path = directory.resolve("rings-" + owner);
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
            mapping = file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, length(peers, ringCapacity));
        } catch (IOException e) {
            throw new LinkException("cannot map " + path, e);
        }
        address = BufferUtil.address(mapping);
    }

    static long length(int peers, int ringCapacity) {
        return PAGE + (long) BroadcastBuffer.CELLS * cellLength(ringCapacity) + (long) peers * (ringCapacity + PAGE);
    }

    /** As much as a ring's longest record, and a page for headers. */
    private static int cellLength(int ringCapacity) {
        return ringCapacity / 8 + PAGE;
    }

    int cellLength() {
        return cellLength(ringCapacity);
    }

    long cell(int index) {
        return address + PAGE + (long) Objects.checkIndex(index, BroadcastBuffer.CELLS) * cellLength();
    }

    Reservation cellReservation(int index) {
        return new Reservation(memory, path, cell(index) - address, cellLength());
    }

    OneToOneRingBuffer ring(int index) {
        int offset = Math.toIntExact(length(index, ringCapacity));
        return new OneToOneRingBuffer(
                new UnsafeBuffer(mapping, offset, ringCapacity + RingBufferDescriptor.TRAILER_LENGTH));
    }

    /** For the owner, before any peer knows of the file. */
    void reserveBits() {
        memory.reserve(path, 0, PAGE);
    }

    /** For a ring's writer, before its first record. Returns the reservation of the records. */
    Reservation openRing(int index) {
        long start = length(index, ringCapacity);
        memory.reserve(path, start + ringCapacity, start + ringCapacity + PAGE);
        return new Reservation(memory, path, start, ringCapacity);
    }

    /** For a ring's writer, after a record and a fence. */
    void announceUnlessPolled(int index) {
        if (UnsafeApi.getIntVolatile(null, isPolled(index)) == 0) {
            UnsafeApi.getAndBitwiseOrLong(null, address + (long) (index / Long.SIZE) * Long.BYTES, 1L << index);
        }
    }

    /** Returns and clears the bits of 64 rings. */
    long takeAnnounced(int word) {
        long bits = address + (long) word * Long.BYTES;
        return UnsafeApi.getLongVolatile(null, bits) == 0 ? 0 : UnsafeApi.getAndSetLong(null, bits, 0);
    }

    /** After {@code false}, the owner must read the ring once more. */
    void setPolled(int index, boolean isPolled) {
        UnsafeApi.putIntVolatile(null, isPolled(index), isPolled ? 1 : 0);
    }

    private long isPolled(int index) {
        return address + length(index, ringCapacity) + ringCapacity + IS_POLLED;
    }

    @Override
    public void close() {
        IoUtil.unmap(mapping);
    }
}
