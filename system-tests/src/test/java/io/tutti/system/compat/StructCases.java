package io.tutti.system.compat;

import static mpi.MPI.OBJECT;
import static mpi.MPI.SUM;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.util.List;
import java.util.function.Function;
import java.util.function.ObjIntConsumer;
import java.util.stream.Stream;
import mpi.Comm;
import mpi.DoubleComplex;
import mpi.DoubleInt;
import mpi.FloatComplex;
import mpi.FloatInt;
import mpi.Int2;
import mpi.LongInt;
import mpi.MPI;
import mpi.ShortInt;
import mpi.Struct;
import org.junit.jupiter.api.Test;

/** Records, pairs and complex numbers in Open MPI's dialect. */
abstract class StructCases extends OnEachRank {
    private static final class Sample extends Struct {
        final int flag = addByte();
        final int letter = addChar();
        final int small = addShort();
        final int numbers = addInt(2);
        final int large = addLong();
        final int single = addFloat();
        final int real = setOffset(27).addDouble();
        final int pair = addStruct(MPI.doubleInt);
        final int complex = addData(MPI.FLOAT_COMPLEX);

        @Override
        protected Fields newData() {
            return new Fields();
        }

        final class Fields extends Struct.Data {
            void fill(int seed) {
                putByte(flag, (byte) 1);
                putChar(letter, 'x');
                putShort(small, (short) 2);
                putInt(numbers, 1, seed);
                putInt(numbers, -seed);
                putLong(large, 3);
                putFloat(single, 4);
                putDouble(real, 5);
                DoubleInt.Data nested = getData(MPI.doubleInt, pair);
                nested.putIndex(6);
                FloatComplex.get(getBuffer(MPI.FLOAT_COMPLEX, complex)).putImag(7);
            }

            List<Object> values() {
                DoubleInt.Data nested = getData(MPI.doubleInt, pair);
                return List.of(
                        getByte(flag),
                        getChar(letter),
                        getShort(small),
                        getInt(numbers, 1),
                        getInt(numbers),
                        getLong(large),
                        getFloat(single),
                        getDouble(real),
                        nested.getIndex(),
                        getBuffer().getFloat(complex + 4));
            }
        }
    }

    @Test
    void recordsTravel() {
        Sample sample = new Sample();
        assertThat(ints(sample.numbers, sample.pair, sample.complex, sample.getExtent()))
                .containsExactly(5, 35, 51, 64);
        ByteBuffer out = MPI.newByteBuffer(128);
        byte[] in = new byte[64 * 2];
        sample.<Sample.Fields>getData(out, 1).fill(rank);
        comm.sendRecv(out, 2, sample.getType(), next, 0, in, 2, sample.getType(), previous, 0);
        assertThat(sample.<Sample.Fields>getData(in, 1).values())
                .containsExactly((byte) 1, 'x', (short) 2, previous, -previous, 3L, 4f, 5.0, 6, 7f);
        Sample longer = new Sample();
        assertThat(ints(longer.addInt(), longer.addByte())).containsExactly(59, 63);
        fails(MPI.ERR_TYPE, sample::addInt);
        assertThrows(IllegalArgumentException.class, () -> new Sample().setOffset(3));
        fails(MPI.ERR_COUNT, () -> new Sample().addInt(-1));
        fails(MPI.ERR_TYPE, () -> new Sample().addData(OBJECT));
    }

    /** Fills the second of two pairs, and reads it once all ranks' are combined. */
    private <D extends Struct.Data> void findsItsLocation(
            Struct layout,
            int extent,
            ObjIntConsumer<D> putValue,
            ObjIntConsumer<D> putIndex,
            Function<D, List<Number>> read) {
        byte[] pairs = new byte[2 * extent];
        D pair = layout.getData(pairs, 1);
        putValue.accept(pair, rank == 0 ? 0 : 5);
        putIndex.accept(pair, rank);
        comm.allReduce(pairs, 2, layout.getType(), MPI.MAXLOC);
        assertThat(read.apply(pair)).map(Number::intValue).containsExactly(5, 1);
        assertThat(layout.getType().getExtent()).isEqualTo(extent);
    }

    @Test
    void pairsFindTheirLocation() {
        findsItsLocation(
                MPI.int2,
                8,
                Int2.Data::putValue,
                Int2.Data::putIndex,
                pair -> List.of(pair.getValue(), pair.getIndex()));
        findsItsLocation(
                MPI.shortInt,
                8,
                (pair, value) -> pair.putValue((short) value),
                ShortInt.Data::putIndex,
                pair -> List.of(pair.getValue(), pair.getIndex()));
        findsItsLocation(
                MPI.longInt,
                16,
                LongInt.Data::putValue,
                LongInt.Data::putIndex,
                pair -> List.of(pair.getValue(), pair.getIndex()));
        findsItsLocation(
                MPI.floatInt,
                8,
                FloatInt.Data::putValue,
                FloatInt.Data::putIndex,
                pair -> List.of(pair.getValue(), pair.getIndex()));
        findsItsLocation(
                MPI.doubleInt,
                16,
                DoubleInt.Data::putValue,
                DoubleInt.Data::putIndex,
                pair -> List.of(pair.getValue(), pair.getIndex()));
    }

    @Test
    void complexNumbersAreLiveViews() {
        double[] numbers = new double[4];
        DoubleComplex second = DoubleComplex.get(numbers, 1);
        second.putReal(rank);
        second.putImag(1);
        comm.allReduce(numbers, 2, MPI.DOUBLE_COMPLEX, SUM);
        assertThat(new double[] {
                    second.getReal(), second.getImag(), second.getBuffer().get(1)
                })
                .isEqualTo(new double[] {total, size, size});
        FloatBuffer floats = MPI.newFloatBuffer(2).put(1).put(2);
        Comm.reduceLocal(new float[] {0, 1}, floats, 1, MPI.FLOAT_COMPLEX, MPI.PROD);
        assertThat(List.of(
                        FloatComplex.get(floats).getReal(),
                        FloatComplex.get(floats).getImag()))
                .containsExactly(-2f, 1f);
    }

    @Test
    void theFirstRecordIsReadInItsBuffersOrder() {
        byte[] bytes = new byte[8];
        MPI.int2.<Int2.Data>getData(bytes).putValue(1);
        ByteBuffer swapped = ByteBuffer.wrap(bytes)
                .order(
                        ByteOrder.nativeOrder() == ByteOrder.BIG_ENDIAN
                                ? ByteOrder.LITTLE_ENDIAN
                                : ByteOrder.BIG_ENDIAN);
        assertThat(MPI.int2.<Int2.Data>getData(swapped.limit(0)).getValue()).isEqualTo(1 << 24);
    }

    @Test
    void complexNumbersLieInAnyBuffer() {
        double[] doubles = {1, 2, 3, 4};
        float[] floats = {1, 2, 3, 4};
        DoubleBuffer wide = DoubleBuffer.wrap(doubles).limit(0);
        FloatBuffer narrow = FloatBuffer.wrap(floats).limit(0);
        ByteBuffer wideBytes = MPI.newByteBuffer(32).putDouble(8, 2).putDouble(24, 4);
        ByteBuffer narrowBytes = MPI.newByteBuffer(16).putFloat(4, 2).putFloat(12, 4);
        assertThat(Stream.of(
                                DoubleComplex.get(doubles),
                                DoubleComplex.get(wide),
                                DoubleComplex.get(wideBytes),
                                DoubleComplex.get(wide, 1),
                                DoubleComplex.get(wideBytes, 1))
                        .map(DoubleComplex::getImag))
                .containsExactly(2.0, 2.0, 2.0, 4.0, 4.0);
        assertThat(Stream.of(
                                FloatComplex.get(floats),
                                FloatComplex.get(narrow),
                                FloatComplex.get(narrowBytes),
                                FloatComplex.get(narrow, 1),
                                FloatComplex.get(narrowBytes, 1))
                        .map(FloatComplex::getImag))
                .containsExactly(2f, 2f, 2f, 4f, 4f);
        FloatComplex.get(floats, 1).putReal(9);
        assertThat(FloatComplex.get(floats, 1).getBuffer().get(0)).isEqualTo(9f);
        assertThrows(
                IndexOutOfBoundsException.class,
                () -> DoubleComplex.get(doubles, 2).getReal());
    }
}
