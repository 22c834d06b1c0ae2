package io.tutti.system.patterns;

import static io.tutti.system.patterns.Cases.assertFails;
import static io.tutti.system.patterns.Cases.onFirst;
import static io.tutti.system.patterns.DistributedArrayTest.numbered;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.tutti.Communicator;
import io.tutti.Grid;
import io.tutti.array.ArrayLayout;
import io.tutti.array.DistributedArray;
import io.tutti.array.Npy;
import io.tutti.array.Stencil;
import io.tutti.buffer.Datatype;
import io.tutti.error.ErrorClass;
import io.tutti.testkit.MpiTest;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** With files that are made here. {@code NumPyTest} has those of NumPy itself. */
@MpiTest(ranks = 4, mode = MpiTest.Mode.THREADS)
class NpyTest {
    private static final ArrayLayout LAYOUT =
            ArrayLayout.of(Grid.of(2, 2), 3, 5).withGhosts(Stencil.BOX, 1);

    @TempDir
    Path directory;

    /** The numbers from 0 to 14 in a shape of 3 by 5. */
    private static byte[] fileOf(int version, ByteOrder order, boolean isFortran, String shape) {
        String text = "{'descr': '%si4', 'fortran_order': %s, 'shape': %s, }\n"
                .formatted(order.equals(ByteOrder.BIG_ENDIAN) ? ">" : "<", isFortran ? "True" : "False", shape);
        ByteBuffer file = ByteBuffer.allocate(1000).order(ByteOrder.LITTLE_ENDIAN);
        file.put("\u0093NUMPY".getBytes(ISO_8859_1)).putShort((short) version).putShort((short) text.length());
        file.put(new byte[version == 1 ? 0 : 2]).put(text.getBytes(ISO_8859_1)).order(order);
        IntStream.range(0, 15).forEach(i -> file.putInt(isFortran ? i % 3 * 5 + i / 3 : i));
        return Arrays.copyOf(file.array(), file.position());
    }

    @Test
    void whatOneLayoutSavesAnotherLoads(Communicator world) {
        Path path = directory.resolve("a.npy");
        for (int seed = 0; seed < 8; seed++) {
            Random random = new Random(seed * 7919L);
            int[] shape = seed == 0 ? new int[] {3, 0} : DistributedArrayTest.randomShape(random);
            try (DistributedArray<int[]> saved = numbered(world, DistributedArrayTest.randomLayout(random, 4, shape));
                    DistributedArray<int[]> loaded = DistributedArray.of(
                            world, Datatype.INT, DistributedArrayTest.randomLayout(random, 4, shape))) {
                Npy.save(saved, path);
                assertArrayEquals(shape, Npy.shapeOf(world, path));
                Npy.load(loaded, path);
                assertArrayEquals(saved.gather(0), loaded.gather(0));
            }
        }
        assertThat(directory.toFile().list()).containsExactly("a.npy");
    }

    @Test
    void everyVersionAndOrderLoads(Communicator world) {
        Path path = directory.resolve("a.npy");
        for (int form = 0; form < 12; form++) {
            ByteOrder order = form % 2 == 0 ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN;
            byte[] bytes = fileOf(1 + form / 4, order, form % 4 > 1, form == 0 ? "(3L, 5L)" : "(3, 5)");
            onFirst(world, () -> Files.write(path, bytes));
            try (DistributedArray<int[]> array = DistributedArray.of(world, Datatype.INT, LAYOUT)) {
                Npy.load(array, path);
                assertArrayEquals(IntStream.range(0, world.rank() == 0 ? 15 : 0).toArray(), array.gather(0));
            }
        }
    }

    @Test
    void anotherFileIsRefusedByNameAndChangesNoCell(Communicator world) {
        byte[] good = fileOf(1, ByteOrder.LITTLE_ENDIAN, false, "(3, 5)");
        String text = new String(good, ISO_8859_1);
        try (DistributedArray<int[]> array = DistributedArray.of(world, Datatype.INT, LAYOUT)) {
            assertRefused(
                    world, array, text.substring(0, good.length - 1), ErrorClass.IO, "truncated: it has 129 of 130");
            assertRefused(world, array, text.substring(0, 30), ErrorClass.IO, "ends within its header");
            assertRefused(world, array, "", ErrorClass.IO, "after 0 bytes");
            assertRefused(world, array, "1,2,3\n", ErrorClass.IO, "is not a .npy file");
            assertRefused(world, array, "PK\3\4", ErrorClass.IO, ".npz");
            assertRefused(world, array, text.replace("Y\1", "Y\4"), ErrorClass.IO, "version 4.0");
            assertRefused(world, array, text.replace("Y\1", "Y\2"), ErrorClass.IO, "past the limit of 65536");
            assertRefused(world, array, text.replace("3, 5", "3,-5"), ErrorClass.IO, "the extent '-5'");
            assertRefused(world, array, text.replace("False", "Maybe"), ErrorClass.IO, "'fortran_order'");
            assertRefused(
                    world, array, text.replace("3, 5", "5, 3"), ErrorClass.DIMS, "(5, 3), but the array has (3, 5)");
            assertRefused(
                    world,
                    array,
                    text.replace("<i4", "<f4"),
                    ErrorClass.TYPE,
                    "'<f4' (FLOAT), but the array holds INT");
            assertFails(ErrorClass.NO_SUCH_FILE, () -> Npy.load(array, directory.resolve("none.npy")), "none.npy");
            assertFails(ErrorClass.BAD_FILE, () -> Npy.load(array, directory), "not a regular file");
            assertThat(IntStream.of(array.data()).sum()).isZero();
        }
    }

    private void assertRefused(
            Communicator world, DistributedArray<?> array, String content, ErrorClass expected, String cause) {
        Path path = directory.resolve("bad.npy");
        onFirst(world, () -> Files.writeString(path, content, ISO_8859_1));
        assertFails(expected, () -> Npy.load(array, path), "bad.npy", cause);
    }

    @Test
    void savingKeepsLinksAndPermissionsAndReplacesOnlyFiles(Communicator world) throws Exception {
        Path file = directory.resolve("file.npy");
        Path link = directory.resolve("link.npy");
        onFirst(world, () -> {
            Files.setPosixFilePermissions(Files.createFile(file), PosixFilePermissions.fromString("rw-------"));
            Files.createSymbolicLink(link, file);
        });
        try (DistributedArray<int[]> array = numbered(world, LAYOUT)) {
            Npy.save(array, link);
            assertFails(ErrorClass.IO, () -> Npy.save(array, directory), "not a regular file");
            assertFails(ErrorClass.NO_SUCH_FILE, () -> Npy.save(array, directory.resolve("no/a.npy")), "no/a.npy");
        }
        assertThat(link).isSymbolicLink();
        assertThat(file).hasSize(128 + 60);
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");
    }
}
