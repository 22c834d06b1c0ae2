package io.tutti.internal.tracing.record;

import io.tutti.internal.tracing.format.Otf2.Role;
import io.tutti.internal.tracing.format.TuttiFormat;
import io.tutti.internal.tracing.record.Definition.Comm;
import io.tutti.internal.tracing.record.Definition.IoFile;
import io.tutti.internal.tracing.record.Definition.IoHandle;
import io.tutti.internal.tracing.record.Definition.Label;
import io.tutti.internal.tracing.record.Definition.Member;
import io.tutti.internal.tracing.record.Definition.Metric;
import io.tutti.internal.tracing.record.Definition.Ranks;
import io.tutti.internal.tracing.record.Definition.Routine;
import io.tutti.internal.tracing.record.Definition.Strand;
import io.tutti.internal.tracing.record.Definition.Win;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * A rank's definitions, in a file that has each before any event refers to it. It begins with the {@linkplain
 * TuttiFormat#VERSION version}, and then a letter says which kind of definition follows.
 */
final class Journal implements Closeable {
    private final DataOutputStream out;

    Journal(Path path) throws IOException {
        // Unlike a channel, this stream survives an interrupt of the program's thread.
        out = new DataOutputStream(new BufferedOutputStream(new FileOutputStream(path.toFile())));
        out.writeInt(TuttiFormat.VERSION);
    }

    void add(Definition definition) throws IOException {
        write(definition);
        out.flush();
    }

    private void write(Definition definition) throws IOException {
        if (definition instanceof Member member) {
            write('P', member.rank(), member.size(), member.host());
        } else if (definition instanceof Strand strand) {
            write('T', strand.name());
        } else if (definition instanceof Label label) {
            write('L', label.key(), label.name());
        } else if (definition instanceof Routine routine) {
            write('R', routine.name(), routine.role().name());
        } else if (definition instanceof Ranks ranks) {
            write('G', ranks.members().size());
            for (int member : ranks.members()) {
                out.writeInt(member);
            }
        } else if (definition instanceof Metric metric) {
            write('M', metric.name(), metric.unit(), metric.type());
        } else if (definition instanceof Comm comm) {
            write('C', comm.key(), comm.first(), comm.second(), comm.isPredefined() ? 1 : 0);
        } else if (definition instanceof Win win) {
            write('W', win.key(), win.comm());
        } else if (definition instanceof IoFile file) {
            write('F', file.path());
        } else if (definition instanceof IoHandle handle) {
            write('H', handle.key(), handle.file(), handle.comm());
        }
    }

    private void write(char kind, Object... fields) throws IOException {
        out.writeByte(kind);
        for (Object field : fields) {
            if (field instanceof Integer number) {
                out.writeInt(number);
            } else if (field instanceof Long key) {
                out.writeLong(key);
            } else if (field instanceof String text) {
                out.writeUTF(text.substring(0, Math.min(text.length(), Definition.MAX_NAME_CHARS)));
            } else {
                write((Definition) field);
            }
        }
    }

    @Override
    public void close() throws IOException {
        out.close();
    }

    /** Throws if a later release wrote it. */
    static void checkVersion(Path path) throws IOException {
        try (InputStream in = new FileInputStream(path.toFile())) {
            byte[] head = in.readNBytes(Integer.BYTES);
            int version =
                    head.length < Integer.BYTES ? 0 : ByteBuffer.wrap(head).getInt();
            if (version > TuttiFormat.VERSION) {
                throw new IOException(TuttiFormat.tooNew(path, version));
            }
        }
    }

    /** Hands over the whole definitions. The last may be cut short, if the rank died while writing it. */
    static void read(Path path, Consumer<Definition> each) throws IOException {
        try (DataInputStream in = new DataInputStream(new BufferedInputStream(new FileInputStream(path.toFile())))) {
            in.skipNBytes(Integer.BYTES); // the version
            while (true) {
                each.accept(read(in));
            }
        } catch (EOFException end) {
            return;
        } catch (ClassCastException | IllegalArgumentException e) {
            throw new IOException(path + " is damaged", e);
        }
    }

    private static Definition read(DataInputStream in) throws IOException {
        byte kind = in.readByte();
        return switch (kind) {
            case 'P' -> new Member(in.readInt(), in.readInt(), in.readUTF());
            case 'T' -> new Strand(in.readUTF());
            case 'L' -> new Label(in.readLong(), in.readUTF());
            case 'R' -> new Routine(in.readUTF(), Role.valueOf(in.readUTF()));
            case 'G' -> readRanks(in);
            case 'M' -> new Metric(in.readUTF(), in.readUTF(), in.readInt());
            case 'C' -> new Comm(in.readLong(), (Ranks) read(in), (Ranks) read(in), in.readInt() != 0);
            case 'W' -> new Win(in.readLong(), (Comm) read(in));
            case 'F' -> new IoFile(in.readUTF());
            case 'H' -> new IoHandle(in.readLong(), (IoFile) read(in), (Comm) read(in));
            default -> throw new IllegalArgumentException("no definition begins with " + kind);
        };
    }

    private static Ranks readRanks(DataInputStream in) throws IOException {
        List<Integer> members = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            members.add(in.readInt());
        }
        return new Ranks(members);
    }
}
