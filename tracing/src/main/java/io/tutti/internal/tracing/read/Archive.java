package io.tutti.internal.tracing.read;

import io.tutti.internal.tracing.format.Otf2;
import io.tutti.internal.tracing.read.Definitions.Location;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** An OTF2 archive of plain, little-endian files, such as Tutti writes. */
public final class Archive {

    private static final byte[] MAGIC = {Otf2.CHUNK_HEADER, Otf2.LITTLE_ENDIAN, 'O', 'T', 'F', '2', 0};
    private static final int PLAIN = 1;
    private static final int VERSIONS_SIZE = 5;
    private static final int HEAD_SIZE = MAGIC.length + VERSIONS_SIZE + 2 * Long.BYTES + 2;

    private final Path anchor;
    private final String name;
    private final int eventChunkSize;
    private final int definitionChunkSize;
    private final Definitions definitions;

    private Archive(Path anchor, ByteBuffer head) throws IOException {
        this.anchor = anchor;
        name = anchor.getFileName().toString().replaceFirst("\\.otf2$", "");
        eventChunkSize = chunkSize(head.getLong());
        definitionChunkSize = chunkSize(head.getLong());
        byte substrate = head.get();
        byte compression = head.get();
        if (substrate != PLAIN || compression != PLAIN) {
            throw new ArchiveException(anchor + " is a compressed or bundled OTF2 archive, which Tutti does not read");
        }
        definitions = new Definitions(new Records(anchor.resolveSibling(name + ".def"), definitionChunkSize));
    }

    /** Reads the definitions of an archive, given its anchor file or the directory that holds {@code traces.otf2}. */
    public static Archive open(Path path) throws IOException {
        Path anchor = Files.isDirectory(path) ? path.resolve(Otf2.NAME + ".otf2") : path;
        if (!Files.isRegularFile(anchor)) {
            throw new ArchiveException("there is no trace at " + path + ": " + anchor + " is missing");
        }
        byte[] head;
        try (InputStream in = Files.newInputStream(anchor)) {
            head = in.readNBytes(HEAD_SIZE);
        }
        int compared = Math.min(head.length, MAGIC.length);
        if (!Arrays.equals(head, 0, compared, MAGIC, 0, compared)) {
            throw new ArchiveException(anchor + " is not the anchor file of a little-endian OTF2 archive");
        }
        if (head.length < HEAD_SIZE) {
            throw new ArchiveException(anchor + " is cut short at byte " + head.length);
        }
        ByteBuffer fields = ByteBuffer.wrap(head).order(ByteOrder.LITTLE_ENDIAN);
        return new Archive(anchor, fields.position(MAGIC.length + VERSIONS_SIZE));
    }

    public Path directory() {
        return anchor.toAbsolutePath().normalize().resolveSibling("");
    }

    public Definitions definitions() {
        return definitions;
    }

    /** The events of a location. They hold one chunk in memory and no file open, so many can be read side by side. */
    public Events events(Location location) throws IOException {
        Path directory = anchor.resolveSibling(name);
        String id = Long.toUnsignedString(location.id());
        return new Events(
                new Records(directory.resolve(id + ".evt"), eventChunkSize),
                new Mappings(new Records(directory.resolve(id + ".def"), definitionChunkSize)),
                definitions);
    }

    private int chunkSize(long size) throws ArchiveException {
        if (size < Otf2.MIN_CHUNK_BYTES || size > Otf2.MAX_CHUNK_BYTES) {
            throw new ArchiveException(anchor + " is damaged: it gives a chunk size of " + size);
        }
        return (int) size;
    }
}
