package io.tutti.internal.tracing.format;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.zip.CRC32;

/**
 * What OTF2's events cannot say of a rank: how and when it ended, and whom its calls were waiting for. It lies beside
 * the events, in a file that other tools pass over. Times are those of the events.
 *
 * @param time when the rank ended, or was last seen alive. The regions that it was in then are left no earlier.
 * @param waits those under way at that time, and the last few long ones before
 */
public record RankStatus(Ending ending, long time, List<Wait> waits) {
    /** The name of the file is the rank and this. */
    public static final String SUFFIX = ".status";

    private static final int HEADER_BYTES = 2 * Integer.BYTES;

    /** Files hold these by name. */
    public enum Ending {
        CLOSED,
        /** Its JVM exited, or was asked to, before it had closed. */
        EXITED,
        ABORTED,
        KILLED,
        /** It has not said that it ended, and no launcher has: it was killed, or still runs. */
        UNKNOWN,
        /** It could not write its files, and went on without. */
        RECORDING_FAILED
    }

    /** A thread that had been waiting from {@code since} when it was last {@code seen}, with all that it needed. */
    public record Wait(long location, long since, long seen, List<Need> needs) {}

    /**
     * Something that any one of {@code ranks} could bring about.
     *
     * @param collective the same on all ranks that wait in one kind of collective on one handle; empty for a message
     */
    public record Need(String collective, BitSet ranks) {}

    /** A rank overwrites its file in place, so the length and a checksum come first. */
    public byte[] toBytes() throws IOException {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(body);
        out.writeUTF(ending.name());
        out.writeLong(time);
        out.writeInt(waits.size());
        for (Wait wait : waits) {
            out.writeLong(wait.location);
            out.writeLong(wait.since);
            out.writeLong(wait.seen);
            out.writeInt(wait.needs.size());
            for (Need need : wait.needs) {
                byte[] ranks = need.ranks.toByteArray();
                out.writeUTF(need.collective);
                out.writeInt(ranks.length);
                out.write(ranks);
            }
        }
        return ByteBuffer.allocate(HEADER_BYTES + body.size())
                .putInt(body.size())
                .putInt(checksum(body.toByteArray(), 0, body.size()))
                .put(body.toByteArray())
                .array();
    }

    /** Returns nothing for a file that is damaged, or was read while it was written. */
    public static Optional<RankStatus> parse(byte[] file) {
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(file))) {
            int length = in.readInt();
            int checksum = in.readInt();
            if (length < 0 || length > in.available() || checksum != checksum(file, HEADER_BYTES, length)) {
                return Optional.empty();
            }
            Ending ending = Ending.valueOf(in.readUTF());
            long time = in.readLong();
            List<Wait> waits = new ArrayList<>();
            for (int left = in.readInt(); left > 0; left--) {
                waits.add(new Wait(in.readLong(), in.readLong(), in.readLong(), readNeeds(in)));
            }
            return Optional.of(new RankStatus(ending, time, waits));
        } catch (IOException | IllegalArgumentException damaged) {
            return Optional.empty();
        }
    }

    private static List<Need> readNeeds(DataInputStream in) throws IOException {
        List<Need> needs = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            needs.add(new Need(in.readUTF(), BitSet.valueOf(in.readNBytes(in.readInt()))));
        }
        return needs;
    }

    private static int checksum(byte[] bytes, int from, int length) {
        CRC32 sum = new CRC32();
        sum.update(bytes, from, length);
        return (int) sum.getValue();
    }
}
