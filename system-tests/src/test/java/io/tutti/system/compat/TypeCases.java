package io.tutti.system.compat;

import static mpi.MPI.BYTE;
import static mpi.MPI.DOUBLE;
import static mpi.MPI.INT;
import static mpi.MPI.OBJECT;
import static mpi.MPI.UNDEFINED;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import mpi.Datatype;
import mpi.MPI;
import org.junit.jupiter.api.Test;

/** Derived datatypes in Open MPI's dialect. */
abstract class TypeCases extends OnEachRank {
    private static int[] measures(Datatype type) {
        return ints(type.getSize(), type.getLb(), type.getExtent(), type.getTrueLb(), type.getTrueExtent());
    }

    private int[] selected(Datatype type) {
        type.commit();
        int[] got = new int[type.getSize()];
        comm.sendRecv(IntStream.range(0, 9).toArray(), 1, type, next, 0, got, got.length, INT, previous, 0);
        return got;
    }

    @Test
    void derivedTypesSelect() {
        assertThat(selected(Datatype.createVector(2, 2, 3, INT))).containsExactly(0, 1, 3, 4);
        assertThat(selected(Datatype.createHVector(2, 1, 12, INT))).containsExactly(0, 3);
        assertThat(selected(Datatype.createIndexed(ints(1, 2), ints(5, 1), INT)))
                .containsExactly(5, 1, 2);
        assertThat(selected(
                        Datatype.createHIndexed(ints(1, 2), ints(20, 4), INT).clone()))
                .containsExactly(5, 1, 2);
        assertThat(selected(Datatype.createContiguous(3, Datatype.createResized(INT, 0, 8))))
                .containsExactly(0, 2, 4);
        assertThat(selected(Datatype.createContiguous(0, INT))).isEmpty();
    }

    @Test
    void measuresCountBaseElements() {
        assertThat(measures(MPI.DOUBLE_COMPLEX)).containsExactly(2, 0, 2, 0, 2);
        assertThat(measures(MPI.INT2)).containsExactly(8, 0, 8, 0, 8);
        assertThat(measures(Datatype.createResized(INT, -4, 12))).containsExactly(1, -1, 3, 0, 1);
        assertThat(measures(Datatype.createStruct(ints(1, 1), ints(0, 8), new Datatype[] {DOUBLE, BYTE})))
                .containsExactly(9, 0, 16, 0, 9);
        assertThat(measures(Datatype.createVector(3, 1, -2, INT))).containsExactly(3, -4, 5, -4, 5);
        assertThat(measures(Datatype.createStruct(ints(), ints(), new Datatype[0])))
                .containsExactly(0, 0, 0, 0, 0);
        assertThat(Datatype.createContiguous(1 << 20, Datatype.createContiguous(1 << 20, INT))
                        .getSize())
                .isEqualTo(UNDEFINED);
        fails(MPI.ERR_ARG, () -> Datatype.createStruct(ints(1), ints(0), new Datatype[0]));
        fails(MPI.ERR_TYPE, () -> Datatype.createStruct(ints(1), ints(0), new Datatype[] {OBJECT}));
        fails(MPI.ERR_COUNT, () -> Datatype.createVector(1, -1, 1, INT));
        fails(MPI.ERR_COUNT, () -> Datatype.createContiguous(-1, INT));
        fails(MPI.ERR_ARG, () -> Datatype.createIndexed(ints(1, 1), ints(0), INT));
    }

    @Test
    void typesHaveNamesAndAttributes() {
        Datatype type = INT.dup();
        int key = Datatype.createKeyval();
        type.setName("mine");
        type.setAttr(key, "value");
        assertThat(List.of(INT.getName(), type.getName(), type.dup().getAttr(key)))
                .containsExactly("MPI_INT", "mine", "value");
        type.deleteAttr(key);
        assertThat(type.getAttr(key)).isNull();
        Datatype.freeKeyval(key);
        type.free();
        assertThat(type.isNull()).isTrue();
        fails(MPI.ERR_TYPE, type::getExtent);
        fails(MPI.ERR_TYPE, INT::free);
    }

    @Test
    void aResizedColumnTransposes() {
        Datatype column = Datatype.createResized(Datatype.createVector(2, 1, 3, INT), 0, 4);
        int[] got = new int[6];
        comm.sendRecv(ints(0, 1, 2, 3, 4, 5), 3, column, next, 0, got, 6, INT, previous, 0);
        assertThat(got).containsExactly(0, 3, 1, 4, 2, 5);
        int[] columns = new int[2 * size];
        comm.allGather(
                ints(rank, -rank),
                2,
                INT,
                columns,
                1,
                Datatype.createResized(Datatype.createVector(2, 1, size, INT), 0, 4));
        assertThat(ints(columns[last], columns[size + last])).containsExactly(last, -last);
    }
}
