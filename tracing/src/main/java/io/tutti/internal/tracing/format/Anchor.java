package io.tutti.internal.tracing.format;

import java.util.SplittableRandom;

/** The file that tools are given. It says how to read the others. */
public record Anchor(int definitionChunkBytes, long locations, long definitions) {
    private static final int ANCHOR_FORMAT = 3;
    private static final int TRACE_FORMAT = 2;
    private static final int PLAIN_FILES = 1;
    private static final int NOT_COMPRESSED = 1;

    public byte[] toBytes() {
        byte[] none = new byte[Integer.BYTES];
        return new Payload()
                .u8(Otf2.CHUNK_HEADER, Otf2.LITTLE_ENDIAN)
                .text("OTF2")
                .u8(ANCHOR_FORMAT, TRACE_FORMAT)
                .u8(3, 0, 2) // the release of the reference library
                .u64(EventFile.CHUNK_BYTES, definitionChunkBytes)
                .u8(PLAIN_FILES, NOT_COMPRESSED)
                .u64(locations, definitions)
                .text("") // machine
                .text("Tutti") // creator
                .text("") // description
                .append(none) // properties
                .u64(new SplittableRandom().nextLong() | 1) // the trace's id
                .append(none) // snapshots
                .append(none) // thumbnails
                .u8(Otf2.END_OF_FILE, Otf2.END_OF_BUFFER, 0)
                .toBytes();
    }
}
