package io.tutti.system.compat;

import static mpi.MPI.BYTE;
import static mpi.MPI.DOUBLE;
import static mpi.MPI.INT;
import static mpi.MPI.OBJECT;
import static mpi.MPI.SUM;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import mpi.Comm;
import mpi.Datatype;
import mpi.MPI;
import mpi.Op;
import mpi.UserFunction;
import mpi.User_function;
import org.junit.jupiter.api.Test;

/** Predefined operators and the program's own. */
abstract class OperatorCases extends OnEachRank {
    @Test
    void predefinedOperatorsApplyToEveryNumber() {
        Op[] ops = {MPI.MAX, MPI.MIN, SUM, MPI.PROD, MPI.LAND, MPI.LOR, MPI.LXOR, MPI.BAND, MPI.BOR, MPI.BXOR};
        int[] outcomes = {6, 3, 9, 18, 1, 1, 0, 2, 7, 5};
        Map.of(
                        BYTE,
                        byte.class,
                        MPI.SHORT,
                        short.class,
                        INT,
                        int.class,
                        MPI.LONG,
                        long.class,
                        MPI.FLOAT,
                        float.class,
                        DOUBLE,
                        double.class)
                .forEach((type, element) -> {
                    Object in = Array.newInstance(element, 1);
                    Object inOut = Array.newInstance(element, 1);
                    for (int i = 0; i < ops.length; i++) {
                        Op op = ops[i];
                        Array.setByte(in, 0, (byte) 6);
                        Array.setByte(inOut, 0, (byte) 3);
                        if (i >= 4 && (type == MPI.FLOAT || type == DOUBLE)) {
                            fails(MPI.ERR_OP, () -> Comm.reduceLocal(in, inOut, 1, type, op));
                        } else {
                            Comm.reduceLocal(in, inOut, 1, type, op);
                            assertThat(Array.getDouble(inOut, 0))
                                    .as("operator %d on %s", i, element)
                                    .isEqualTo(outcomes[i]);
                        }
                    }
                });
        fails(MPI.ERR_OP, SUM::free);
    }

    @Test
    void predefinedOperatorsApplyToCharsBooleansAndDerivedTypes() {
        char[] letter = {(char) ('a' + rank)};
        boolean[] flags = {rank == 0, true};
        int[] gapped = {rank, -rank, 1};
        comm.allReduce(letter, 1, MPI.CHAR, MPI.MAX);
        comm.allReduce(flags, 2, MPI.BOOLEAN, MPI.LAND);
        comm.allReduce(gapped, 1, Datatype.createVector(2, 1, 2, INT), SUM);
        assertThat(new Object[] {letter[0], flags, gapped})
                .isEqualTo(new Object[] {(char) ('a' + last), new boolean[] {false, true}, ints(total, -rank, size)});
    }

    @Test
    void mpjPairsFindTheLowestIndex() {
        Map.of(
                        MPI.SHORT2,
                        short.class,
                        MPI.INT2,
                        int.class,
                        MPI.LONG2,
                        long.class,
                        MPI.FLOAT2,
                        float.class,
                        MPI.DOUBLE2,
                        double.class)
                .forEach((type, element) -> {
                    Object in = Array.newInstance(element, 2);
                    Object inOut = Array.newInstance(element, 2);
                    Array.setShort(in, 1, (short) 4);
                    Array.setShort(inOut, 1, (short) 9);
                    Comm.reduceLocal(in, inOut, 1, type, MPI.MINLOC);
                    assertThat(Array.getDouble(inOut, 1)).isEqualTo(4.0);
                });
    }

    @Test
    void userFunctionsRunInRankOrder() {
        Datatype pair = Datatype.createContiguous(2, INT);
        Op first = new Op(
                new UserFunction() {
                    @Override
                    public void call(Object in, Object inOut, int count, Datatype type) {
                        if (type == pair || type == MPI.BOOLEAN) {
                            System.arraycopy(in, 0, inOut, 0, count * type.getExtent());
                        }
                    }
                },
                false);
        Op add = new Op(
                new UserFunction() {
                    @Override
                    public void call(ByteBuffer in, ByteBuffer inOut, int count, Datatype type) {
                        for (int at = 0; at < in.capacity(); at += 4) {
                            inOut.putInt(at, in.getInt(at) + inOut.getInt(at));
                        }
                    }
                },
                true);
        int[] ordered = {rank + 1, 2};
        IntBuffer summed = direct(rank, 1);
        comm.allReduce(ordered, 1, pair, first);
        comm.iAllReduce(summed, 1, MPI.INT2, add).waitFor();
        assertThat(new int[][] {ordered, contents(summed)}).isEqualTo(new int[][] {{1, 2}, {total, size}});
        boolean[] flag = {rank == 0};
        comm.allReduce(flag, 1, MPI.BOOLEAN, first);
        add.free();
        assertThat(List.of(flag[0], first.isCommutative(), add.isNull())).containsExactly(true, false, true);
        fails(MPI.ERR_OP, () -> comm.allReduce(ordered, 1, INT, add));
    }

    @Test
    void functionsGetTheStorageOfTheirDialect() {
        List<Class<?>> seen = new ArrayList<>();
        Op open = new Op(
                new UserFunction() {
                    @Override
                    public void call(Object in, Object inOut, int count, Datatype type) {
                        seen.add(in.getClass());
                    }
                },
                true);
        Op mpj = new Op(
                new User_function() {
                    @Override
                    public void Call(Object in, int inAt, Object inOut, int inOutAt, int count, Datatype type) {
                        seen.add(in.getClass());
                    }
                },
                true);
        Comm.reduceLocal(new int[2], new int[2], 1, MPI.INT2, open);
        Comm.reduceLocal(new byte[8], new byte[8], 1, MPI.INT2, mpj);
        Comm.reduceLocal(new byte[16], new byte[16], 1, MPI.DOUBLE_COMPLEX, open);
        Comm.reduceLocal(new String[1], new String[1], 1, OBJECT, open);
        Comm.reduceLocal(new byte[1], new byte[1], 1, BYTE, open);
        Comm.reduceLocal(
                new byte[4], new byte[4], 1, Datatype.createStruct(ints(1), ints(0), new Datatype[] {INT}), mpj);
        assertThat(seen)
                .containsExactly(byte[].class, int[].class, double[].class, String[].class, byte[].class, byte[].class);
        mpj.free();
        mpj.free();
        open.free();
        fails(MPI.ERR_OP, open::free);
    }

    @Test
    void aFunctionThatFailsIsReported() {
        Op unwritten = new Op(new UserFunction() {}, true);
        assertThatThrownBy(() -> Comm.reduceLocal(ints(1), ints(1), 1, INT, unwritten))
                .hasMessageContaining("does not override call");
        fails(MPI.ERR_OP, () -> Comm.reduceLocal(ints(1), ints(1), 1, INT, new Op((UserFunction) null, true)));
    }
}
