package io.tutti.internal.tracing.format;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Reads back what an {@link EventFile} wrote, also if that was never closed or is still being written. */
public final class EventScanner {
    /** How many events a file has, and the times of the first and the last. */
    public record Extent(long events, long firstTime, long lastTime) {}

    private final RandomAccessFile file;
    private final ByteBuffer chunk = ByteBuffer.allocate(EventFile.CHUNK_BYTES).order(ByteOrder.LITTLE_ENDIAN);
    private final long[] values = new long[Event.MAX_FIELDS];
    private long time;
    private long number;

    private EventScanner(RandomAccessFile file) {
        this.file = file;
    }

    /** Reads only the ends of the file. */
    public static Extent extentOf(Path path) throws IOException {
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "r")) {
            EventScanner scanner = new EventScanner(file);
            if (!scanner.load(0) || scanner.next() == null) {
                return new Extent(0, 0, 0);
            }
            long firstTime = scanner.time;
            long lastChunk = (file.length() - 1) / EventFile.CHUNK_BYTES;
            // A writer may have died before the first event of its last chunk.
            while (!scanner.load(lastChunk) || scanner.next() == null) {
                lastChunk--;
            }
            Event event;
            do {
                event = scanner.next();
            } while (event != null);
            return new Extent(scanner.number, firstTime, scanner.time);
        }
    }

    /** Writes the events that a file holds now to another. */
    public static void copy(Path path, EventFile target) throws IOException {
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "r")) {
            EventScanner scanner = new EventScanner(file);
            for (long index = 0; scanner.load(index); index++) {
                for (Event event; (event = scanner.next()) != null; ) {
                    target.write(scanner.time, event, scanner.values);
                }
                if (scanner.number != scanner.chunk.getLong(Otf2.LAST_EVENT_OFFSET)) {
                    // It was still being written. Any later chunk would follow a gap.
                    return;
                }
            }
        }
    }

    private boolean load(long index) throws IOException {
        long offset = index * EventFile.CHUNK_BYTES;
        int length = (int) Math.min(EventFile.CHUNK_BYTES, file.length() - offset);
        if (length <= Otf2.CHUNK_HEADER_BYTES) {
            return false;
        }
        file.seek(offset);
        file.readFully(chunk.array(), 0, length);
        chunk.limit(length).position(Otf2.CHUNK_HEADER_BYTES);
        number = chunk.getLong(Otf2.FIRST_EVENT_OFFSET) - 1;
        return true;
    }

    /** Returns null at the end of the chunk. */
    private @Nullable Event next() {
        int id = chunk.get();
        long stamp = time;
        if (id == Otf2.TIMESTAMP) {
            stamp = chunk.getLong();
            id = chunk.get();
        }
        Event event = Event.withId(id);
        if (event != null) {
            time = stamp;
            number++;
            if (!event.isBare) {
                chunk.get();
            }
            for (int field = 0; field < event.fields.length; field++) {
                values[field] = event.fields[field].get(chunk);
            }
        }
        return event;
    }
}
