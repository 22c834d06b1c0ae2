package io.tutti.internal.tracing.format;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.invoke.VarHandle;
import java.nio.MappedByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.agrona.IoUtil;
import org.agrona.collections.IntArrayList;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Writes the events of one location. One thread writes, and any may close; events after that are dropped.
 *
 * <p>Only the last chunk is in memory, as a mapping of the file. It starts as zeros and a record's id is stored last,
 * so whenever the process dies, the file holds every event so far and no part of one.
 */
public final class EventFile {
    public static final int CHUNK_BYTES = Otf2.MIN_CHUNK_BYTES;

    /** An event with its timestamp, and the end of the file after it, always fit behind this offset. */
    private static final int HARD_LIMIT = CHUNK_BYTES - 128;

    /** Keeps room to leave the open regions, should the disk have none for another chunk. */
    private static final int SOFT_LIMIT = CHUNK_BYTES - 1024;

    private static final byte[] ZEROS = new byte[CHUNK_BYTES];
    private static final long NO_TIME = Long.MIN_VALUE;
    private static final int FREE = 0;
    private static final int BUSY = 1;
    private static final int CLOSED = 2;

    private final Path path;
    private final Consumer<IOException> onFailure;
    private final AtomicInteger state = new AtomicInteger(FREE);
    private final UnsafeBuffer chunk = new UnsafeBuffer(0, 0);
    private final IntArrayList openRegions = new IntArrayList();
    private @Nullable MappedByteBuffer mapping;
    private long chunkOffset = -CHUNK_BYTES;
    private int position = CHUNK_BYTES;
    private long events;
    private long time;
    private long stampedTime = NO_TIME;

    /** The first event creates the file. After a failure it is closed, with the events up to there. */
    public EventFile(Path path, Consumer<IOException> onFailure) {
        this.path = path;
        this.onFailure = onFailure;
    }

    /** Appends an event, at {@code now} or at the time of the last if that is later. Surplus values are ignored. */
    public void write(long now, Event event, long... values) {
        if (!state.compareAndSet(FREE, BUSY)) {
            return;
        }
        try {
            try {
                if (position > SOFT_LIMIT) {
                    beginChunk();
                }
                time = Math.max(time, now);
                append(event, values);
            } finally {
                state.setRelease(FREE);
            }
        } catch (IOException e) {
            close(now);
            onFailure.accept(e);
        }
    }

    private void append(Event event, long[] values) {
        if (time != stampedTime) {
            stampedTime = time;
            chunk.putLong(position + 1, time, LITTLE_ENDIAN);
            commit(Otf2.TIMESTAMP, position + 1 + Long.BYTES);
        }
        int start = position + (event.isBare ? 1 : 2);
        int end = start;
        Encoding[] fields = event.fields;
        for (int field = 0; field < fields.length; field++) {
            end = fields[field].put(chunk, end, values[field]);
        }
        if (!event.isBare) {
            chunk.putByte(position + 1, (byte) (end - start));
        }
        commit(event.id, end);
        events++;
        if (event == Event.ENTER) {
            openRegions.addInt((int) values[0]);
        } else if (event == Event.LEAVE) {
            openRegions.popInt();
        }
    }

    private void commit(int id, int end) {
        VarHandle.storeStoreFence();
        chunk.putByte(position, (byte) id);
        position = end;
    }

    private void beginChunk() throws IOException {
        MappedByteBuffer next = map(chunkOffset + CHUNK_BYTES);
        endChunk();
        mapping = next;
        chunk.wrap(next);
        chunkOffset += CHUNK_BYTES;
        chunk.putByte(0, Otf2.CHUNK_HEADER);
        chunk.putByte(1, Otf2.LITTLE_ENDIAN);
        chunk.putLong(Otf2.FIRST_EVENT_OFFSET, events + 1, LITTLE_ENDIAN);
        position = Otf2.CHUNK_HEADER_BYTES;
        stampedTime = NO_TIME;
    }

    private void endChunk() {
        if (mapping != null) {
            VarHandle.storeStoreFence();
            chunk.putLong(Otf2.LAST_EVENT_OFFSET, events, LITTLE_ENDIAN);
            chunk.wrap(0, 0);
            IoUtil.unmap(mapping);
            mapping = null;
        }
    }

    /** The thread is the program's, and an interrupt of it, which closes a channel, is not meant for the trace. */
    private MappedByteBuffer map(long offset) throws IOException {
        boolean wasInterrupted = false;
        try {
            while (true) {
                wasInterrupted |= Thread.interrupted();
                try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
                    // A full disk fails this write, where a store to a sparse mapping would crash.
                    file.seek(offset);
                    file.write(ZEROS);
                    return file.getChannel().map(FileChannel.MapMode.READ_WRITE, offset, CHUNK_BYTES);
                } catch (ClosedByInterruptException again) {
                    wasInterrupted = true;
                }
            }
        } finally {
            if (wasInterrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** Leaves the open regions at {@code now}, and ends the file. One without events is deleted. */
    public void close(long now) {
        for (int seen; (seen = state.compareAndExchange(FREE, CLOSED)) != FREE; Thread.onSpinWait()) {
            if (seen == CLOSED) {
                return;
            }
        }
        try {
            if (events == 0) {
                Files.deleteIfExists(path);
            } else {
                time = Math.max(time, now);
                end();
            }
        } catch (IOException e) {
            onFailure.accept(e);
        }
    }

    private void end() throws IOException {
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
            try {
                while (!openRegions.isEmpty()) {
                    if (position > HARD_LIMIT - Encoding.MAX_BYTES) {
                        beginChunk();
                    }
                    append(Event.LEAVE, new long[] {openRegions.getInt(openRegions.size() - 1)});
                }
            } finally {
                chunk.putByte(position++, Otf2.END_OF_FILE);
                chunk.putByte(position++, Otf2.END_OF_BUFFER);
                endChunk();
                file.setLength(chunkOffset + position);
            }
        }
    }
}
