package io.tutti.internal.tracing.format;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.agrona.BitUtil;

/** Collects the records of a definition file. They are written together, since the largest sets the chunk size. */
public final class DefinitionFile {
    /** What a record must leave free in its chunk. */
    private static final int MARGIN_BYTES = 3;

    private final List<byte[]> records = new ArrayList<>();

    public void add(Declaration kind, Payload payload) {
        Payload record = new Payload().u8(kind.id);
        if (payload.length() < Otf2.ESCAPE) {
            record.u8(payload.length());
        } else {
            record.u8(Otf2.ESCAPE).u64(payload.length());
        }
        records.add(record.append(payload.toBytes()).toBytes());
    }

    public int records() {
        return records.size();
    }

    /** The smallest chunk size that will do for this file. */
    public int chunkBytes() throws IOException {
        int largest = records.stream().mapToInt(record -> record.length).max().orElse(0);
        int needed = Otf2.CHUNK_HEADER_BYTES + largest + MARGIN_BYTES;
        if (needed > Otf2.MAX_CHUNK_BYTES) {
            throw new IOException("a definition of " + largest + " bytes is more than OTF2 can hold");
        }
        return Math.max(Otf2.MIN_CHUNK_BYTES, BitUtil.findNextPositivePowerOfTwo(needed));
    }

    public byte[] toBytes(int chunkBytes) {
        Payload file = beginChunk(new Payload());
        for (byte[] record : records) {
            int room = chunkBytes - file.length() % chunkBytes;
            if (record.length + MARGIN_BYTES > room) {
                beginChunk(file.append(new byte[room]));
            }
            file.append(record);
        }
        return file.u8(Otf2.END_OF_FILE, Otf2.END_OF_BUFFER).toBytes();
    }

    private static Payload beginChunk(Payload file) {
        return file.u8(Otf2.CHUNK_HEADER, Otf2.LITTLE_ENDIAN).u64(1, 0);
    }
}
