package io.tutti.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.Communicator;
import io.tutti.Grid;
import io.tutti.Mpi;
import io.tutti.array.ArrayLayout;
import io.tutti.array.DistributedArray;
import io.tutti.array.Npy;
import io.tutti.array.Stencil;
import io.tutti.buffer.Datatype;
import io.tutti.error.MpiException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** NumPy writes files in each of its forms, Tutti loads them and saves them transposed, and NumPy checks those. */
@Tag("cluster")
class NumPyTest extends Jobs {
    /** The one that Debian's python3-numpy is installed for. */
    private static final String PYTHON = "/usr/bin/python3";

    private static final String WRITE = """
            import itertools, numpy
            from numpy.lib import format
            types = dict(BOOLEAN='b1', BYTE='i1', SHORT='i2', INT='i4', LONG='i8', UINT8='u1', UINT16='u2', CHAR='u2',
                         UINT32='u4', UINT64='u8', FLOAT16='f2', FLOAT='f4', DOUBLE='f8', FLOAT_COMPLEX='c8',
                         DOUBLE_COMPLEX='c16')
            shapes = itertools.cycle([(5, 4, 3), (7,), (2, 9), (1, 3, 2, 4), (0, 3), (4, 1, 6), (60, 50, 7)])
            versions = itertools.cycle([(1, 0), (2, 0), (3, 0)])
            random = numpy.random.default_rng(1)
            names = []
            for (datatype, code), byte_order, order in itertools.product(types.items(), '<>', 'CF'):
                shape = next(shapes)
                values = random.integers(0, 2 if code == 'b1' else 120, shape)
                values = values + 1j / (values + 1) if code[0] == 'c' else values / 7 if code[0] == 'f' else values
                names.append(f'{datatype}-{len(names)}.npy')
                with open(names[-1], 'wb') as file:
                    format.write_array(file, values.astype(byte_order + code, order=order), next(versions))
            numpy.save('DOUBLE-fields.npy', numpy.zeros(3, dtype=[('x', 'f8'), ('y', 'f8')]))
            numpy.save('DOUBLE-objects.npy', numpy.array([1, 'a'], dtype=object))
            numpy.savez('DOUBLE-archive.npz', numpy.zeros(3))
            open('good', 'w').write('\\n'.join(names))
            open('bad', 'w').write('DOUBLE-fields.npy\\nDOUBLE-objects.npy\\nDOUBLE-archive.npz')
            """;

    private static final String CHECK = """
            import numpy
            names = open('good').read().split()
            for name in names:
                given, made = numpy.load(name), numpy.load('transposed-' + name)
                assert made.dtype == given.dtype.newbyteorder('='), name
                assert made.shape == given.T.shape and numpy.array_equal(made, given.T), name
            wave = numpy.sin(2 * numpy.pi / 48 * numpy.tensordot([1, 2, 3], numpy.indices((48, 48, 48)), 1))
            for step in range(50):
                wave = (2 * wave + sum(numpy.roll(wave, by, axis) for by in (-1, 1) for axis in range(3))) / 8
            assert numpy.allclose(numpy.load('stencil.npy'), wave, rtol=0, atol=1e-12)
            print(len(names), 'files agree')
            """;

    public static final class Transposing {
        public static void main(String[] args) throws IOException, ReflectiveOperationException {
            try (Mpi mpi = Mpi.init()) {
                for (String name : Files.readAllLines(Path.of("good"))) {
                    transpose(
                            mpi.world(),
                            (Datatype<?>)
                                    Datatype.class.getField(name.split("-")[0]).get(null),
                            name);
                }
                for (String name : Files.readAllLines(Path.of("bad"))) {
                    try {
                        transpose(mpi.world(), Datatype.DOUBLE, name);
                    } catch (MpiException e) {
                        if (mpi.world().rank() == 0) {
                            System.out.println(e.getMessage());
                        }
                    }
                }
            }
        }

        private static <A> void transpose(Communicator world, Datatype<A> type, String name) {
            int[] shape = Npy.shapeOf(world, Path.of(name));
            int[] axes = IntStream.range(0, shape.length)
                    .map(d -> shape.length - 1 - d)
                    .toArray();
            Grid grid = Grid.balanced(world.size(), new int[shape.length]);
            ArrayLayout layout = ArrayLayout.of(grid, shape).withGhosts(Stencil.BOX, 1);
            ArrayLayout reversed =
                    ArrayLayout.of(grid, IntStream.of(axes).map(d -> shape[d]).toArray());
            try (DistributedArray<A> given = DistributedArray.of(world, type, layout);
                    DistributedArray<A> made = DistributedArray.of(world, type, reversed)) {
                Npy.load(given, Path.of(name));
                given.transposeTo(made, axes);
                Npy.save(made, Path.of("transposed-" + name));
            }
        }
    }

    @Test
    void eachReadsWhatTheOtherWrites() throws Exception {
        start(List.of(PYTHON, "-W", "ignore", "-c", WRITE)).finish().cleanOutput();
        assertThat(run("-n 4", Transposing.class).finish().cleanOutput())
                .satisfiesExactly(
                        line -> assertThat(line).contains("DOUBLE-fields.npy holds a structured type"),
                        line -> assertThat(line).contains("DOUBLE-objects.npy holds '|O'"),
                        line -> assertThat(line).contains("DOUBLE-archive.npz is a zip archive"));
        tutti("run -n 4 stencil --npy stencil.npy").finish().cleanOutput();
        assertThat(start(List.of(PYTHON, "-c", CHECK)).finish().cleanOutput()).containsExactly("60 files agree");
    }
}
