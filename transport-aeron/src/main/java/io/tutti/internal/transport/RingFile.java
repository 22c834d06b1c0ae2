package io.tutti.internal.transport;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Objects;
import org.agrona.BufferUtil;
import org.agrona.IoUtil;
import org.agrona.concurrent.UnsafeBuffer;
import org.agrona.concurrent.ringbuffer.OneToOneRingBuffer;
import org.agrona.concurrent.ringbuffer.RingBufferDescriptor;

/**
 * A rank's file in shared memory, mapped.
 *
 * <pre>
 * | broadcast buffer: cell 0 | ... | cell 7 | ring from its first peer on the node | ring from the second | ... |
 * </pre>
 */
final class RingFile implements AutoCloseable {
    private static final int PAGE = 4096;

    private final MappedByteBuffer mapping;
    private final int ringCapacity;

    /** Maps the file of {@code owner}. It is sparse, so rings that stay unused cost next to nothing. */
    RingFile(Path directory, int owner, int peers, int ringCapacity) {
        this.ringCapacity = ringCapacity;
        Path path = directory.resolve("rings-" + owner);
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
            mapping = file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, length(peers, ringCapacity));
        } catch (IOException e) {
            throw new LinkException("cannot map " + path, e);
        }
    }

    static long length(int peers, int ringCapacity) {
        return (long) BroadcastBuffer.CELLS * cellLength(ringCapacity) + (long) peers * (ringCapacity + PAGE);
    }

    /** As much as a ring's longest frame, and a page for headers. */
    private static int cellLength(int ringCapacity) {
        return ringCapacity / 8 + PAGE;
    }

    int cellLength() {
        return cellLength(ringCapacity);
    }

    long cell(int index) {
        return BufferUtil.address(mapping) + (long) Objects.checkIndex(index, BroadcastBuffer.CELLS) * cellLength();
    }

    OneToOneRingBuffer ring(int index) {
        int offset = Math.toIntExact(length(index, ringCapacity));
        return new OneToOneRingBuffer(
                new UnsafeBuffer(mapping, offset, ringCapacity + RingBufferDescriptor.TRAILER_LENGTH));
    }

    @Override
    public void close() {
        IoUtil.unmap(mapping);
    }
}
