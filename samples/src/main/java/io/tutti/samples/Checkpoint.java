package io.tutti.samples;

import io.tutti.Communicator;
import io.tutti.DataRepresentation;
import io.tutti.FileMode;
import io.tutti.FileView;
import io.tutti.ParallelFile;
import io.tutti.buffer.Buffer;
import io.tutti.buffer.Datatype;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.op.IntOp;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.zip.CRC32;

/**
 * A file with the state of {@link Heat}. It holds the plate as a whole, so any number of ranks can read it. All ranks
 * make the same calls, and a file that will not do gives each of them an {@link IllegalArgumentException}.
 *
 * <pre>
 * magic:8  version:4  size:4  step:4  residual:8  checksum:4  cells:8*size*size     (big-endian, row by row)
 * </pre>
 */
final class Checkpoint {
    private static final byte[] MAGIC = "TuttiHt\n".getBytes(StandardCharsets.US_ASCII);
    private static final int VERSION = 1;
    private static final int CHECKSUM_AT = 28;
    private static final int HEADER_BYTES = 32;
    private static final FileView CELLS =
            new FileView(HEADER_BYTES, Datatype.DOUBLE, Datatype.DOUBLE, DataRepresentation.EXTERNAL32);

    record State(int size, int step, double residual) {
        long fileBytes() {
            return HEADER_BYTES + (long) size * size * Double.BYTES;
        }
    }

    private final Communicator world;
    private final Path path;

    Checkpoint(Communicator world, Path path) {
        this.world = world;
        this.path = path;
    }

    /** The old checkpoint stays whole until the new one is on the disk, and then one rename replaces it. */
    void write(State state, int firstRow, Buffer<double[]> rows) {
        Path draft = Path.of(path + ".tmp");
        byte[] header = header(state, firstRow, rows);
        try (ParallelFile file = world.files().open(draft, FileMode.CREATE, FileMode.WRITE_ONLY)) {
            file.setSize(state.fileBytes()); // a crash may have left a longer one
            file.writeAtAll(0, world.rank() == 0 ? Buffer.of(header) : Buffer.empty());
            file.setView(CELLS);
            file.writeAtAll((long) firstRow * state.size, rows);
            file.sync();
        }
        if (world.rank() == 0) {
            try {
                Files.move(draft, path, StandardCopyOption.ATOMIC_MOVE);
            } catch (IOException e) {
                throw new MpiException(ErrorClass.IO, "cannot replace the checkpoint: " + e.getMessage(), e);
            }
        }
        world.barrier();
    }

    State readState() {
        try (ParallelFile file = world.files().open(path, FileMode.READ_ONLY)) {
            ByteBuffer header = ByteBuffer.wrap(readHeader(file));
            require(
                    Arrays.equals(header.array(), 0, MAGIC.length, MAGIC, 0, MAGIC.length),
                    "is not a checkpoint of heat");
            long bytes = file.size();
            require(bytes >= HEADER_BYTES, "is damaged: it ends within its header");
            int version = header.position(MAGIC.length).getInt();
            require(version == VERSION, "has format version " + version + ", but this heat reads version " + VERSION);
            State state = new State(header.getInt(), header.getInt(), header.getDouble());
            require(state.size > 0 && state.size <= Heat.MAX_SIZE, "is damaged: it claims " + state.size + " rows");
            require(bytes == state.fileBytes(), "is damaged: it has " + bytes + " bytes, not " + state.fileBytes());
            return state;
        }
    }

    void readRows(State state, int firstRow, Buffer<double[]> rows) {
        try (ParallelFile file = world.files().open(path, FileMode.READ_ONLY)) {
            byte[] stored = readHeader(file);
            file.setView(CELLS);
            file.readAtAll((long) firstRow * state.size, rows);
            require(Arrays.equals(stored, header(state, firstRow, rows)), "is damaged: its checksum does not match");
        }
    }

    private static byte[] readHeader(ParallelFile file) {
        byte[] header = new byte[HEADER_BYTES];
        file.readAtAll(0, Buffer.of(header));
        return header;
    }

    /** The checksum is the CRC-32 of the rest of the header and of each row's CRC-32, however the rows are shared. */
    private byte[] header(State state, int firstRow, Buffer<double[]> rows) {
        int[] rowSums = new int[state.size];
        ByteBuffer packed = ByteBuffer.allocate(state.size * Double.BYTES).order(ByteOrder.nativeOrder());
        ByteBuffer stored = ByteBuffer.allocate(packed.capacity());
        for (int row = 0; row < rows.count(); row++) {
            rows.slice(row, 1).packInto(Buffer.of(packed), 0);
            stored.asLongBuffer().put(packed.asLongBuffer());
            rowSums[firstRow + row] = crc(stored.array());
        }
        Buffer<int[]> all = Buffer.of(rowSums);
        world.allreduce(all, all, IntOp.BOR);
        ByteBuffer summed = ByteBuffer.allocate(CHECKSUM_AT + state.size * Integer.BYTES);
        summed.put(MAGIC).putInt(VERSION).putInt(state.size).putInt(state.step).putDouble(state.residual);
        summed.asIntBuffer().put(rowSums);
        summed.putInt(crc(summed.array()));
        return Arrays.copyOf(summed.array(), HEADER_BYTES);
    }

    private static int crc(byte[] bytes) {
        CRC32 crc = new CRC32();
        crc.update(bytes);
        return (int) crc.getValue();
    }

    private void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new IllegalArgumentException(path + " " + otherwise);
        }
    }
}
