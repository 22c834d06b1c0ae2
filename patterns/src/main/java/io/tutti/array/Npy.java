package io.tutti.array;

import io.tutti.Communicator;
import io.tutti.DataRepresentation;
import io.tutti.FileMode;
import io.tutti.FileView;
import io.tutti.ParallelFile;
import io.tutti.buffer.Buffer;
import io.tutti.buffer.Datatype;
import io.tutti.error.ErrorClass;
import io.tutti.internal.patterns.Checks;
import io.tutti.internal.patterns.CollectiveSteps;
import io.tutti.internal.patterns.InputFiles;
import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * Saves and loads arrays in NumPy's {@code .npy} format. The calls are collective: each rank moves its own block, so
 * all must see the file, and a failure on one is thrown on all.
 */
public final class Npy {
    private Npy() {}

    /** Writes an array, without its ghost cells. An old file stays whole until the new one is on the device. */
    public static void save(DistributedArray<?> array, Path path) {
        Communicator ranks = Checks.present(array, "array").ranks;
        CollectiveSteps steps = new CollectiveSteps(ranks, "Npy.save");
        steps.requireSame(() -> Checks.present(path, "path").toString());
        Optional<DraftFile> own =
                steps.get(() -> ranks.rank() == 0 ? Optional.of(createDraft(steps, path)) : Optional.empty());
        try {
            String name = own.map(file -> file.draft().toString()).orElse("");
            write(array, Path.of(ranks.broadcastObject(name, String.class, 0)));
            steps.run(() -> own.ifPresent(file -> commit(steps, file)));
        } catch (RuntimeException e) {
            own.ifPresent(file -> file.discard(e));
            throw e;
        }
    }

    private static DraftFile createDraft(CollectiveSteps steps, Path path) {
        try {
            return DraftFile.create(path);
        } catch (NoSuchFileException e) {
            throw steps.error(ErrorClass.NO_SUCH_FILE, "cannot write " + path + ": its directory does not exist", e);
        } catch (AccessDeniedException e) {
            throw steps.error(ErrorClass.ACCESS, "cannot write " + path + ": its directory is write-protected", e);
        } catch (IOException e) {
            throw steps.error(ErrorClass.IO, "cannot write " + path + ": " + e.getMessage(), e);
        }
    }

    private static void commit(CollectiveSteps steps, DraftFile file) {
        try {
            file.commit();
        } catch (IOException e) {
            throw steps.error(ErrorClass.IO, "cannot replace " + file.target() + ": " + e, e);
        }
    }

    private static void write(DistributedArray<?> array, Path path) {
        byte[] header = NpyHeader.encode(array.local.type, extentsOf(array));
        try (ParallelFile file = array.ranks.files().open(path, FileMode.WRITE_ONLY)) {
            file.writeAtAll(0, array.ranks.rank() == 0 ? Buffer.of(header) : Buffer.empty());
            file.setView(viewOf(array, header.length, axesOf(array, false), DataRepresentation.NATIVE));
            file.writeAll(array.asBuffer());
            file.sync();
        }
    }

    /**
     * Reads a file of the array's shape and type, in either byte order and in C's or Fortran's order. Any other file is
     * refused before a cell is changed. The ghost cells stay as they are.
     */
    public static void load(DistributedArray<?> array, Path path) {
        CollectiveSteps steps = new CollectiveSteps(Checks.present(array, "array").ranks, "Npy.load");
        try (ParallelFile file = InputFiles.open(array.ranks, steps, path)) {
            NpyHeader header = steps.get(() -> checked(steps, readHeader(steps, file, path), array, file.size(), path));
            boolean isNative = header.byteOrder().equals(ByteOrder.nativeOrder());
            int[] axes = axesOf(array, header.isFortranOrder());
            file.setView(viewOf(
                    array,
                    header.dataOffset(),
                    axes,
                    isNative ? DataRepresentation.NATIVE : DataRepresentation.EXTERNAL32));
            Buffer<?> cells = array.local.transposed(axes).view(array.block().transposed(axes));
            long bytes = file.readAll(cells).bytes();
            steps.run(() -> {
                if (bytes != cells.bytes()) {
                    throw steps.error(ErrorClass.IO, path + " was truncated while it was read");
                }
            });
        }
    }

    /** Returns the shape of the array in a file, from which a program can make a layout to load it. */
    public static int[] shapeOf(Communicator ranks, Path path) {
        CollectiveSteps steps = new CollectiveSteps(Checks.oneGroup(ranks), "Npy.shapeOf");
        try (ParallelFile file = InputFiles.open(ranks, steps, path)) {
            List<Long> shape = steps.get(() -> readHeader(steps, file, path)).shape();
            if (shape.stream().anyMatch(extent -> extent > Integer.MAX_VALUE)) {
                throw steps.error(
                        ErrorClass.DIMS,
                        path + " has the shape " + NpyHeader.tuple(shape) + ", but an extent is an int");
            }
            return shape.stream().mapToInt(Long::intValue).toArray();
        }
    }

    private static NpyHeader readHeader(CollectiveSteps steps, ParallelFile file, Path path) {
        byte[] start = new byte[NpyHeader.MAX_BYTES];
        int length = (int) file.readAt(0, Buffer.of(start)).bytes();
        try {
            return NpyHeader.decode(Arrays.copyOf(start, length));
        } catch (IllegalArgumentException e) {
            throw steps.error(ErrorClass.IO, path + " " + e.getMessage());
        }
    }

    private static NpyHeader checked(
            CollectiveSteps steps, NpyHeader header, DistributedArray<?> array, long fileBytes, Path path) {
        CellType<?> type = array.local.type;
        List<Long> shape = extentsOf(array);
        if (!header.code().equals(type.code())) {
            String name = CellType.nameOf(header.code()).orElse("no datatype");
            throw steps.error(
                    ErrorClass.TYPE,
                    "%s holds '%s' (%s), but the array holds %s"
                            .formatted(path, header.descr(), name, type.datatype()));
        } else if (!header.shape().equals(shape)) {
            throw steps.error(
                    ErrorClass.DIMS,
                    "%s has the shape %s, but the array has %s"
                            .formatted(path, NpyHeader.tuple(header.shape()), NpyHeader.tuple(shape)));
        } else if (header.byteOrder().equals(ByteOrder.LITTLE_ENDIAN)
                && !header.byteOrder().equals(ByteOrder.nativeOrder())) {
            throw steps.error(ErrorClass.UNSUPPORTED_DATAREP, path + " is little-endian, and this machine is not");
        }
        long needed =
                header.dataOffset() + shape.stream().reduce(type.datatype().size(), (a, b) -> a * b);
        if (fileBytes < needed) {
            throw steps.error(
                    ErrorClass.IO, "%s is truncated: it has %d of %d bytes".formatted(path, fileBytes, needed));
        }
        return header;
    }

    private static List<Long> extentsOf(DistributedArray<?> array) {
        return IntStream.of(array.layout().shape()).asLongStream().boxed().toList();
    }

    /** Fortran's order is C's with the dimensions reversed. */
    private static int[] axesOf(DistributedArray<?> array, boolean isReversed) {
        int count = array.layout().dimensions();
        return IntStream.range(0, count)
                .map(d -> isReversed ? count - 1 - d : d)
                .toArray();
    }

    private static FileView viewOf(DistributedArray<?> array, long start, int[] axes, DataRepresentation stored) {
        Datatype<?> cell = array.local.type.datatype();
        Box block = array.block();
        Datatype<?> filetype = block.isEmpty()
                ? cell
                : cell.subarray(
                        along(axes, array.layout()::extent),
                        along(axes, block::length),
                        along(axes, block::start),
                        Datatype.Order.ROW_MAJOR);
        return new FileView(start, cell, filetype, stored);
    }

    private static long[] along(int[] axes, IntUnaryOperator value) {
        return IntStream.of(axes).map(value).asLongStream().toArray();
    }
}
