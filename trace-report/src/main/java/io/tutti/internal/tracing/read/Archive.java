package io.tutti.internal.tracing.read;

import io.tutti.internal.tracing.format.Anchor;
import io.tutti.internal.tracing.format.Otf2;
import io.tutti.internal.tracing.format.RankStatus;
import io.tutti.internal.tracing.format.TuttiFormat;
import io.tutti.internal.tracing.read.Definitions.Location;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An OTF2 archive of plain, little-endian files, such as Tutti writes. */
public final class Archive {
    private static final byte[] MAGIC = {Otf2.CHUNK_HEADER, Otf2.LITTLE_ENDIAN, 'O', 'T', 'F', '2', 0};
    private static final int RELEASE_BYTES = 3;

    /** The fields of the anchor that come before its texts. */
    private static final int HEAD_BYTES = MAGIC.length + 2 + RELEASE_BYTES + 4 * Long.BYTES + 2;

    private static final int MAX_TEXT_BYTES = 1024;

    /** The name of the machine, and then that of the creator. Another tool's archive does not match. */
    private static final Pattern OWN_CREATOR = Pattern.compile("[^\\x00]*\\x00" + Anchor.CREATOR + "(\\d{1,9})");

    private final Path anchor;
    private final String name;
    private final int eventChunkSize;
    private final int definitionChunkSize;
    private final Definitions definitions;

    private Archive(Path anchor, ByteBuffer head) throws IOException {
        this.anchor = anchor;
        name = anchor.getFileName().toString().replaceFirst("\\.otf2$", "");
        checkFormats(Byte.toUnsignedInt(head.get()), Byte.toUnsignedInt(head.get()));
        checkCreator(StandardCharsets.ISO_8859_1
                .decode(head.duplicate().position(HEAD_BYTES))
                .toString());
        head.position(head.position() + RELEASE_BYTES);
        eventChunkSize = chunkSize(head.getLong());
        definitionChunkSize = chunkSize(head.getLong());
        byte substrate = head.get();
        byte compression = head.get();
        if (substrate != Anchor.PLAIN_FILES || compression != Anchor.NOT_COMPRESSED) {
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
            head = in.readNBytes(HEAD_BYTES + MAX_TEXT_BYTES);
        }
        int compared = Math.min(head.length, MAGIC.length);
        if (!Arrays.equals(head, 0, compared, MAGIC, 0, compared)) {
            throw new ArchiveException(anchor + " is not the anchor file of a little-endian OTF2 archive");
        }
        if (head.length < HEAD_BYTES) {
            throw new ArchiveException(anchor + " is cut short at byte " + head.length);
        }
        return new Archive(
                anchor, ByteBuffer.wrap(head).order(ByteOrder.LITTLE_ENDIAN).position(MAGIC.length));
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

    /** How a rank ended. Release 1.0.0 and other tools do not record that. */
    public Optional<RankStatus> status(int rank) throws IOException {
        Path file = anchor.resolveSibling(name).resolve(rank + RankStatus.SUFFIX);
        if (!Files.isRegularFile(file)) {
            return Optional.empty();
        }
        RankStatus status = RankStatus.parse(Files.readAllBytes(file))
                .orElseThrow(() -> new ArchiveException(file + " is damaged"));
        // A release that does not know the file leaves it in place when it replaces the trace.
        return status.time() < definitions.clock().start() ? Optional.empty() : Optional.of(status);
    }

    /** What the launcher said of a job that went wrong. */
    public Optional<String> outcome() throws IOException {
        Path file = anchor.resolveSibling(name + TuttiFormat.OUTCOME_SUFFIX);
        if (!Files.isRegularFile(file)) {
            return Optional.empty();
        }
        try (InputStream in = Files.newInputStream(file)) {
            return Optional.of(new String(in.readNBytes(MAX_TEXT_BYTES), StandardCharsets.UTF_8));
        }
    }

    private void checkFormats(int ofAnchor, int ofTrace) throws ArchiveException {
        if (ofAnchor > Anchor.ANCHOR_FORMAT || ofTrace > Anchor.TRACE_FORMAT) {
            throw new ArchiveException(
                    "%s has OTF2's formats %d and %d, but this release of Tutti reads up to %d and %d"
                            .formatted(anchor, ofAnchor, ofTrace, Anchor.ANCHOR_FORMAT, Anchor.TRACE_FORMAT));
        }
    }

    private void checkCreator(String texts) throws ArchiveException {
        Matcher creator = OWN_CREATOR.matcher(texts);
        int version = creator.lookingAt() ? Integer.parseInt(creator.group(1)) : 0;
        if (version > TuttiFormat.VERSION) {
            throw new ArchiveException(TuttiFormat.tooNew(anchor, version));
        }
    }

    private int chunkSize(long size) throws ArchiveException {
        if (size < Otf2.MIN_CHUNK_BYTES || size > Otf2.MAX_CHUNK_BYTES) {
            throw new ArchiveException(anchor + " is damaged: it gives a chunk size of " + size);
        }
        return (int) size;
    }
}
