package io.tutti.records;

import io.tutti.Communicator;
import io.tutti.ParallelFile;
import io.tutti.buffer.Buffer;
import io.tutti.error.ErrorClass;
import io.tutti.internal.patterns.Checks;
import io.tutti.internal.patterns.CollectiveSteps;
import io.tutti.internal.patterns.InputFiles;
import io.tutti.op.LongOp;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The lines of a text file that start within one rank's share of its bytes. */
final class TextShare {
    private static final int MAX_LINE_BYTES = 64 << 20;

    /** The text is decoded in pieces of whole lines, of about this size. */
    private static final int PIECE_BYTES = 1 << 20;

    private static final int SCAN_BYTES = 1 << 13;

    private final CollectiveSteps steps;
    private final ParallelFile file;
    private final Path path;
    private final long size;
    private final Charset charset;
    private final byte[] lineFeed;
    private final byte[] carriageReturn;
    private final List<String> lines = new ArrayList<>();

    /** The first byte that could not be decoded, if any. It lies in the line after those that were read. */
    private long malformedAt = -1;

    private TextShare(CollectiveSteps steps, ParallelFile file, Path path, long size, Charset named) {
        this.steps = steps;
        this.file = file;
        this.path = path;
        this.size = size;
        charset = withByteOrder(named);
        lineFeed = unitOf("\n");
        carriageReturn = unitOf("\r");
    }

    static List<String> read(Communicator ranks, Path path, Charset charset) {
        CollectiveSteps steps = new CollectiveSteps(ranks, "readLines");
        steps.requireSame(() -> Checks.present(charset, "charset").name());
        try (ParallelFile file = InputFiles.open(ranks, steps, path)) {
            // One size for all, even if the file is growing.
            long size = ranks.broadcast(steps.get(file::size).longValue(), 0);
            TextShare share = steps.get(() -> {
                TextShare own = new TextShare(steps, file, path, size, charset);
                own.readBetween(
                        Shares.start(size, ranks.rank(), ranks.size()),
                        Shares.start(size, ranks.rank() + 1, ranks.size()));
                return own;
            });
            long linesUpToHere = ranks.scan((long) share.lines.size(), LongOp.SUM);
            steps.run(() -> share.requireDecoded(linesUpToHere + 1));
            return share.lines;
        }
    }

    /** These two charsets leave their byte order to a mark, which only the first piece would see. */
    private Charset withByteOrder(Charset named) {
        if (!List.of("UTF-16", "UTF-32").contains(named.name())) {
            return named;
        }
        boolean isLittle = Arrays.equals(bytesAt(0, Math.min(2, size)), new byte[] {(byte) 0xFF, (byte) 0xFE});
        return Charset.forName(named.name() + (isLittle ? "LE" : "BE"));
    }

    /** The bytes of a character, without a mark that the encoder may put before the first. */
    private byte[] unitOf(String character) {
        byte[] twice = character.repeat(2).getBytes(charset);
        return Arrays.copyOfRange(twice, character.getBytes(charset).length, twice.length);
    }

    private void readBetween(long from, long to) {
        for (long start = lineStartFrom(from); start < to && malformedAt < 0; ) {
            long end = lineStartFrom(Math.min(start + PIECE_BYTES, to));
            decode(start, bytesAt(start, end - start));
            start = end;
        }
    }

    /** Returns the first position from this one on at which a line starts or the file ends. */
    private long lineStartFrom(long position) {
        if (position == 0) {
            return 0;
        }
        int unit = lineFeed.length;
        for (long at = (position - 1) / unit * unit; at < size; at += SCAN_BYTES) {
            if (at - position > MAX_LINE_BYTES) {
                throw steps.error(
                        ErrorClass.VALUE_TOO_LARGE,
                        "%s has a line of more than %d MiB at byte %d".formatted(path, MAX_LINE_BYTES >> 20, position));
            }
            // One unit more, to see what follows a carriage return.
            byte[] bytes = bytesAt(at, Math.min(SCAN_BYTES + unit, size - at));
            for (int i = 0; i < Math.min(SCAN_BYTES, bytes.length); i += unit) {
                if (has(bytes, i, lineFeed) || (has(bytes, i, carriageReturn) && !has(bytes, i + unit, lineFeed))) {
                    return at + i + unit;
                }
            }
        }
        return size;
    }

    private static boolean has(byte[] bytes, int index, byte[] unit) {
        return index + unit.length <= bytes.length
                && bytes[index] == unit[0]
                && Arrays.equals(bytes, index, index + unit.length, unit, 0, unit.length);
    }

    private byte[] bytesAt(long position, long count) {
        byte[] bytes = new byte[(int) count];
        if (file.readAt(position, Buffer.of(bytes)).bytes() != count) {
            throw steps.error(ErrorClass.IO, path + " was truncated while it was read");
        }
        return bytes;
    }

    private void decode(long position, byte[] bytes) {
        ByteBuffer input = ByteBuffer.wrap(bytes);
        String text;
        try {
            text = charset.newDecoder().decode(input).toString();
        } catch (CharacterCodingException e) {
            malformedAt = position + input.position();
            String before = new String(bytes, 0, input.position(), charset);
            text = before.substring(0, Math.max(before.lastIndexOf('\n'), before.lastIndexOf('\r')) + 1);
        }
        boolean hasMark = position == 0 && text.startsWith("\uFEFF");
        text.substring(hasMark ? 1 : 0).lines().forEach(lines::add);
    }

    private void requireDecoded(long nextLine) {
        if (malformedAt >= 0) {
            throw steps.error(
                    ErrorClass.CONVERSION,
                    "line %d of %s is not %s at byte %d of the file; give readLines the file's charset"
                            .formatted(nextLine, path, charset, malformedAt));
        }
    }
}
