package io.tutti.internal.tracing.read;

import io.tutti.internal.tracing.format.Encoding;
import io.tutti.internal.tracing.format.Otf2;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** A cursor over the records of one file, and the encodings of their fields. It reads a chunk at a time. */
final class Records {
    private final Path file;
    private final int chunkSize;
    private final ByteBuffer chunk;
    private long chunkOffset;
    private int filled;
    private int recordStart;
    private boolean inPayload;

    Records(Path file, int chunkSize) throws IOException {
        if (!Files.isRegularFile(file)) {
            throw new ArchiveException(file + " is missing");
        }
        this.file = file;
        this.chunkSize = chunkSize;
        chunk = ByteBuffer.allocate((int) Math.min(chunkSize, Files.size(file))).order(ByteOrder.LITTLE_ENDIAN);
        load();
    }

    /** Skips what is left of the last payload, and returns the id of the next record. */
    int next() throws IOException {
        if (inPayload) {
            chunk.position(chunk.limit()).limit(filled);
            inPayload = false;
        }
        while (true) {
            recordStart = chunk.position();
            int id = u8();
            if (id != Otf2.PADDING) {
                return id;
            }
            if (chunk.hasRemaining() && chunk.get() != Otf2.PADDING) {
                throw damaged("a record has no type");
            }
            chunkOffset += chunkSize;
            load();
        }
    }

    /** Reads the length of a payload, beyond which no field may then reach. */
    void beginPayload() throws ArchiveException {
        int small = u8();
        long length = small == Otf2.ESCAPE ? u64() : small;
        need(length);
        chunk.limit(chunk.position() + (int) length);
        inPayload = true;
    }

    int u8() throws ArchiveException {
        return (int) read(Encoding.U8);
    }

    long u64() throws ArchiveException {
        need(Long.BYTES);
        return chunk.getLong();
    }

    /** A compressed 32-bit number. "Undefined" reads as -1. */
    int c32() throws ArchiveException {
        return (int) read(Encoding.C32);
    }

    /** A compressed 64-bit number, signed or not. "Undefined" reads as -1. */
    long c64() throws ArchiveException {
        return read(Encoding.C64);
    }

    long read(Encoding encoding) throws ArchiveException {
        need(1);
        int first = Byte.toUnsignedInt(chunk.get(chunk.position()));
        if (encoding != Encoding.U8 && first != Otf2.ESCAPE) {
            if (first > (encoding == Encoding.C32 ? Integer.BYTES : Long.BYTES)) {
                throw damaged("a number has " + first + " bytes");
            }
            need(1 + first);
        }
        return encoding.get(chunk);
    }

    /** Tells the mark at the end of a file from a damaged byte that looks like it. */
    void expectEnd() throws ArchiveException {
        if (u8() != Otf2.END_OF_BUFFER || chunk.hasRemaining()) {
            throw damaged("more follows the mark of its end");
        }
    }

    String text() throws ArchiveException {
        int start = chunk.position();
        int length = 0;
        while (u8() != 0) {
            length++;
        }
        return new String(chunk.array(), start, length, StandardCharsets.UTF_8);
    }

    ArchiveException damaged(String how) {
        return new ArchiveException(file + " is damaged at byte " + (chunkOffset + recordStart) + ": " + how);
    }

    private void need(long bytes) throws ArchiveException {
        if (bytes < 0 || bytes > chunk.remaining()) {
            throw inPayload || filled == chunkSize
                    ? damaged("a record has the wrong length")
                    : new ArchiveException(file + " is cut short, or damaged, at byte " + (chunkOffset + recordStart));
        }
    }

    private void load() throws IOException {
        try (SeekableByteChannel channel = Files.newByteChannel(file)) {
            filled = Channels.newInputStream(channel.position(chunkOffset))
                    .readNBytes(chunk.array(), 0, chunk.capacity());
        }
        chunk.clear().limit(filled);
        recordStart = 0;
        need(Otf2.CHUNK_HEADER_BYTES);
        if (chunk.get() != Otf2.CHUNK_HEADER || chunk.get() != Otf2.LITTLE_ENDIAN) {
            throw damaged("no chunk begins there");
        }
        chunk.position(Otf2.CHUNK_HEADER_BYTES);
    }
}
