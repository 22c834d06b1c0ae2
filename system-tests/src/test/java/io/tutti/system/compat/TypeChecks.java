package io.tutti.system.compat;

import static mpi.MPI.BYTE;
import static mpi.MPI.DOUBLE;
import static mpi.MPI.INT;
import static mpi.MPI.SUM;

import java.nio.ByteBuffer;
import java.nio.FloatBuffer;
import java.util.List;
import java.util.stream.IntStream;
import mpi.Comm;
import mpi.Datatype;
import mpi.DoubleComplex;
import mpi.DoubleInt;
import mpi.FloatComplex;
import mpi.FloatInt;
import mpi.Int2;
import mpi.LongInt;
import mpi.MPI;
import mpi.ShortInt;
import mpi.Struct;

/** Datatypes, records, pairs and complex numbers in Open MPI's dialect. */
class TypeChecks extends Checks {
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
                        getLong(large),
                        getFloat(single),
                        getDouble(real),
                        nested.getIndex(),
                        getBuffer().getFloat(complex + 4));
            }
        }
    }

    private static int[] measures(Datatype type) {
        return ints(type.getSize(), type.getLb(), type.getExtent(), type.getTrueLb(), type.getTrueExtent());
    }

    private int[] selected(Datatype type) {
        type.commit();
        int[] got = new int[type.getSize()];
        comm.sendRecv(IntStream.range(0, 9).toArray(), 1, type, next, 0, got, got.length, INT, previous, 0);
        return got;
    }

    public void derivedTypesSelect() {
        same(selected(Datatype.createVector(2, 2, 3, INT)), ints(0, 1, 3, 4));
        same(selected(Datatype.createHVector(2, 1, 12, INT)), ints(0, 3));
        same(selected(Datatype.createIndexed(ints(1, 2), ints(5, 1), INT)), ints(5, 1, 2));
        same(selected(Datatype.createHIndexed(ints(1, 2), ints(20, 4), INT).clone()), ints(5, 1, 2));
        same(selected(Datatype.createContiguous(3, Datatype.createResized(INT, 0, 8))), ints(0, 2, 4));
        same(selected(Datatype.createContiguous(0, INT)), ints());
    }

    public void measuresCountBaseElements() {
        same(measures(MPI.DOUBLE_COMPLEX), ints(2, 0, 2, 0, 2));
        same(measures(MPI.INT2), ints(8, 0, 8, 0, 8));
        same(measures(Datatype.createResized(INT, -4, 12)), ints(1, -1, 3, 0, 1));
        same(
                measures(Datatype.createStruct(ints(1, 1), ints(0, 8), new Datatype[] {DOUBLE, BYTE})),
                ints(9, 0, 16, 0, 9));
        fails(MPI.ERR_COUNT, () -> Datatype.createContiguous(-1, INT));
        fails(MPI.ERR_ARG, () -> Datatype.createIndexed(ints(1, 1), ints(0), INT));
    }

    public void typesHaveNamesAndAttributes() {
        Datatype type = INT.dup();
        int key = Datatype.createKeyval();
        type.setName("mine");
        type.setAttr(key, "value");
        same(List.of(INT.getName(), type.getName(), type.dup().getAttr(key)), List.of("MPI_INT", "mine", "value"));
        type.deleteAttr(key);
        same(type.getAttr(key), null);
        Datatype.freeKeyval(key);
        type.free();
        same(type.isNull(), true);
        fails(MPI.ERR_TYPE, type::getExtent);
        fails(MPI.ERR_TYPE, INT::free);
    }

    public void recordsTravel() {
        Sample sample = new Sample();
        same(ints(sample.numbers, sample.pair, sample.complex, sample.getExtent()), ints(5, 35, 51, 64));
        ByteBuffer out = MPI.newByteBuffer(128);
        byte[] in = new byte[64 * 2];
        sample.<Sample.Fields>getData(out, 1).fill(rank);
        comm.sendRecv(out, 2, sample.getType(), next, 0, in, 2, sample.getType(), previous, 0);
        same(
                sample.<Sample.Fields>getData(in, 1).values(),
                List.of((byte) 1, 'x', (short) 2, previous, 3L, 4f, 5.0, 6, 7f));
        fails(MPI.ERR_TYPE, sample::addInt);
        thrown(IllegalArgumentException.class, () -> new Sample().setOffset(3));
    }

    public void int2FindsItsLocation() {
        byte[] pairs = new byte[2 * 8];
        Int2.Data pair = MPI.int2.getData(pairs, 1);
        pair.putValue(rank % 2);
        pair.putIndex(rank);
        comm.allReduce(pairs, 2, MPI.int2.getType(), MPI.MAXLOC);
        same(ints((int) pair.getValue(), pair.getIndex(), MPI.INT2.getExtent()), ints(1, 1, 8));
    }

    public void shortIntFindsItsLocation() {
        byte[] pairs = new byte[2 * 8];
        ShortInt.Data pair = MPI.shortInt.getData(pairs, 1);
        pair.putValue((short) (rank % 2));
        pair.putIndex(rank);
        comm.allReduce(pairs, 2, MPI.shortInt.getType(), MPI.MAXLOC);
        same(ints((int) pair.getValue(), pair.getIndex(), MPI.SHORT_INT.getExtent()), ints(1, 1, 8));
    }

    public void longIntFindsItsLocation() {
        byte[] pairs = new byte[2 * 16];
        LongInt.Data pair = MPI.longInt.getData(pairs, 1);
        pair.putValue(rank % 2);
        pair.putIndex(rank);
        comm.allReduce(pairs, 2, MPI.longInt.getType(), MPI.MAXLOC);
        same(ints((int) pair.getValue(), pair.getIndex(), MPI.LONG_INT.getExtent()), ints(1, 1, 16));
    }

    public void floatIntFindsItsLocation() {
        byte[] pairs = new byte[2 * 8];
        FloatInt.Data pair = MPI.floatInt.getData(pairs, 1);
        pair.putValue(rank % 2);
        pair.putIndex(rank);
        comm.allReduce(pairs, 2, MPI.floatInt.getType(), MPI.MAXLOC);
        same(ints((int) pair.getValue(), pair.getIndex(), MPI.FLOAT_INT.getExtent()), ints(1, 1, 8));
    }

    public void doubleIntFindsItsLocation() {
        byte[] pairs = new byte[2 * 16];
        DoubleInt.Data pair = MPI.doubleInt.getData(pairs, 1);
        pair.putValue(rank % 2);
        pair.putIndex(rank);
        comm.allReduce(pairs, 2, MPI.doubleInt.getType(), MPI.MAXLOC);
        same(ints((int) pair.getValue(), pair.getIndex(), MPI.DOUBLE_INT.getExtent()), ints(1, 1, 16));
    }

    public void complexNumbersAreLiveViews() {
        double[] numbers = new double[4];
        DoubleComplex second = DoubleComplex.get(numbers, 1);
        second.putReal(rank);
        second.putImag(1);
        comm.allReduce(numbers, 2, MPI.DOUBLE_COMPLEX, SUM);
        same(
                new double[] {
                    second.getReal(), second.getImag(), second.getBuffer().get(1)
                },
                new double[] {total, size, size});
        FloatBuffer floats = MPI.newFloatBuffer(2).put(1).put(2);
        Comm.reduceLocal(new float[] {0, 1}, floats, 1, MPI.FLOAT_COMPLEX, MPI.PROD);
        same(
                List.of(
                        FloatComplex.get(floats).getReal(),
                        FloatComplex.get(floats).getImag()),
                List.of(-2f, 1f));
    }
}
