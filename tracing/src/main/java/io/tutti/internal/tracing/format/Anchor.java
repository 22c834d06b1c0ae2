package io.tutti.internal.tracing.format;

import java.util.SplittableRandom;

/** The file that tools are given. It says how to read the others. */
public record Anchor(int definitionChunkBytes, long locations, long definitions) {
    // OTF2's own versions of this file's layout, and of the other files'.
    public static final int ANCHOR_FORMAT = 3;
    public static final int TRACE_FORMAT = 2;

    public static final int PLAIN_FILES = 1;
    public static final int NOT_COMPRESSED = 1;

    /** The name of the creator, which goes on with the {@linkplain TuttiFormat#VERSION version}. */
    public static final String CREATOR = "Tutti, trace format ";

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
                .text(CREATOR + TuttiFormat.VERSION)
                .text("") // description
                .append(none) // properties
                .u64(new SplittableRandom().nextLong() | 1) // the trace's id
                .append(none) // snapshots
                .append(none) // thumbnails
                .u8(Otf2.END_OF_FILE, Otf2.END_OF_BUFFER, 0)
                .toBytes();
    }
}
