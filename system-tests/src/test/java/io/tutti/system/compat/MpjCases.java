package io.tutti.system.compat;

import static mpi.MPI.DOUBLE;
import static mpi.MPI.INT;
import static mpi.MPI.OBJECT;
import static mpi.MPI.SUM;
import static mpi.MPI.UNDEFINED;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import mpi.Datatype;
import mpi.Group;
import mpi.MPI;
import mpi.Op;
import mpi.Prequest;
import mpi.Request;
import mpi.Status;
import org.junit.jupiter.api.Test;

/** Offsets and the other habits of mpiJava and MPJ Express. */
abstract class MpjCases extends OnEachRank {
    /** The values behind one element that nothing may touch. */
    private static Object padded(Datatype type, int... values) {
        return array(
                type, IntStream.concat(IntStream.of(-1), IntStream.of(values)).toArray());
    }

    private void forBothTypes(int[] expected, BiConsumer<Object, Datatype> call) {
        for (Datatype type : List.of(INT, OBJECT)) {
            Object got = padded(type, new int[expected.length]);
            call.accept(got, type);
            assertThat(got).isEqualTo(padded(type, expected));
        }
    }

    @Test
    void allRanksMaySendBeforeTheyReceive() {
        int[] data = new int[30_000];
        data[29_999] = comm.Rank();
        comm.Send(data, 0, data.length, MPI.INT, next, 0);
        comm.Isend(data, 0, data.length, MPI.INT, next, 0).Wait();
        for (int i = 0; i < 2; i++) {
            data[29_999] = -1;
            comm.Recv(data, 0, data.length, MPI.INT, previous, 0);
            assertThat(data[29_999]).isEqualTo(previous);
        }
    }

    @Test
    void everySendModeArrives() {
        MPI.Buffer_attach(ByteBuffer.allocate(1));
        forBothTypes(IntStream.range(0, 12).toArray(), (got, type) -> {
            Object out = array(type, IntStream.range(0, 12).toArray());
            Request[] all = new Request[21];
            Arrays.setAll(all, i -> i < 12 ? comm.Irecv(got, i + 1, 1, type, previous, i) : null);
            comm.Barrier();
            comm.Send(out, 0, 1, type, next, 0);
            comm.Bsend(out, 1, 1, type, next, 1);
            comm.Ssend(out, 2, 1, type, next, 2);
            comm.Rsend(out, 3, 1, type, next, 3);
            all[12] = comm.Isend(out, 4, 1, type, next, 4);
            all[13] = comm.Ibsend(out, 5, 1, type, next, 5);
            all[14] = comm.Issend(out, 6, 1, type, next, 6);
            all[15] = comm.Irsend(out, 7, 1, type, next, 7);
            Prequest[] kept = {
                comm.Send_init(out, 8, 1, type, next, 8),
                comm.Bsend_init(out, 9, 1, type, next, 9),
                comm.Ssend_init(out, 10, 1, type, next, 10),
                comm.Rsend_init(out, 11, 1, type, next, 11),
                null
            };
            Prequest.Startall(kept);
            System.arraycopy(kept, 0, all, 16, 5);
            Status[] statuses = Request.Waitall(all);
            assertThat(Arrays.asList(statuses[3].source, statuses[3].tag, statuses[3].count, statuses[20]))
                    .containsExactly(previous, 3, 1, null);
        });
        assertThat(MPI.Buffer_detach()).isNull();
        byte[] space = new byte[1];
        MPI.Buffer_attach(space);
        assertThat(MPI.Buffer_detach()).isSameAs(space);
    }

    @Test
    void anArrayMayBeReusedAfterIsend() {
        int[] data = new int[100_000];
        Arrays.fill(data, rank);
        Request send = comm.Isend(data, 0, data.length, INT, next, 0);
        Arrays.fill(data, -1);
        comm.Barrier();
        int[] got = new int[data.length];
        Status status = comm.Recv(got, 0, got.length / 2, MPI.INT2, previous, 0);
        send.Wait();
        assertThat(ints(got[99_999], status.count, status.numEls, status.countInBytes, status.Get_elements(INT)))
                .containsExactly(previous, 50_000, 100_000, 400_000, 100_000);
    }

    @Test
    void requestsWithNothingToReport() {
        Request[] all = {null, comm.Irecv(new String[1], 0, 1, OBJECT, previous, 0)};
        assertThat(new Object[] {all[1].Test(), Request.Testany(all), Request.Testall(all), comm.Iprobe(previous, 0)})
                .isEqualTo(new Object[4]);
        all[1].Cancel();
        assertThat(Request.Waitany(all).Test_cancelled()).isTrue();
        all[1].Free();
        assertThat(Arrays.asList(
                        all[1].Is_null(),
                        Request.Testany(all),
                        Request.Waitany(all).index,
                        Request.Waitsome(all).length,
                        Request.Testsome(all).length))
                .containsExactly(true, null, UNDEFINED, 0, 0);
    }

    @Test
    void derivedTypesAndPacking() {
        for (Function<Datatype, Datatype> odd : List.<Function<Datatype, Datatype>>of(
                type -> Datatype.Vector(2, 1, 2, type),
                type -> Datatype.Hvector(2, 1, 2, type),
                type -> Datatype.Indexed(ints(1, 1), ints(0, 2), type),
                type -> Datatype.Hindexed(ints(1, 1), ints(0, 2), type),
                type -> Datatype.Struct(ints(1, 1), ints(0, 2), new Datatype[] {type, type}))) {
            forBothTypes(
                    ints(1, 3),
                    (got, type) -> comm.Sendrecv(
                            array(type, 0, 1, 2, 3),
                            1,
                            1,
                            odd.apply(type),
                            next,
                            0,
                            got,
                            1,
                            1,
                            Datatype.Contiguous(2, type),
                            previous,
                            0));
        }
        forBothTypes(ints(5, 6), (got, type) -> {
            byte[] packed = new byte[comm.Pack_size(2, type)];
            int end = comm.Pack(array(type, 4, 5, 6), 1, 2, type, packed, 0);
            assertThat(comm.Unpack(packed, comm.Unpack(packed, 0, got, 1, 1, type), got, 2, 1, type))
                    .isEqualTo(end);
        });
    }

    @Test
    void markersFixBounds() {
        Datatype type = Datatype.Struct(ints(1, 2, 1), ints(-1, 0, 5), new Datatype[] {MPI.LB, DOUBLE, MPI.UB});
        type.Commit();
        assertThat(ints(
                        type.Lb(),
                        type.Ub(),
                        type.Extent(),
                        type.Size(),
                        type.getByteSize(),
                        type.getType(),
                        OBJECT.getType(),
                        MPI.INT2.Extent()))
                .containsExactly(-1, 5, 6, 2, 16, 8, 12, 2);
        Group group = comm.Group();
        for (int i = 0; i < 2; i++) {
            type.free();
            group.free();
        }
        assertThat(type.isNull() && group.isNull()).isTrue();
        fails(MPI.ERR_TYPE, () -> Datatype.Struct(ints(1, 1), ints(0, 1), new Datatype[] {INT, DOUBLE}));
    }

    @Test
    void collectivesMoveData() {
        int[] mine = each(i -> 10 * rank + i);
        forBothTypes(ints(7), (got, type) -> {
            if (rank == last) {
                Array.set(got, 1, 7);
            }
            comm.Bcast(got, 1, 1, type, last);
        });
        forBothTypes(
                each(i -> rank == last ? i : 0),
                (got, type) ->
                        comm.Gather(padded(type, rank), 1, 1, type, rank == last ? got : null, 1, 1, type, last));
        forBothTypes(
                each(i -> rank == 0 ? last - i : 0),
                (got, type) -> comm.Gatherv(padded(type, rank), 1, 1, type, got, 1, ones, reversed, type, 0));
        forBothTypes(
                ints(rank),
                (got, type) -> comm.Scatter(rank == 0 ? padded(type, mine) : null, 1, 1, type, got, 1, 1, type, 0));
        forBothTypes(
                ints(last - rank),
                (got, type) -> comm.Scatterv(padded(type, mine), 1, ones, reversed, type, got, 1, 1, type, 0));
        forBothTypes(each(i -> i), (got, type) -> {
            Array.set(got, 1, rank);
            comm.Allgather(got, 1, 1, type, got, 1, 1, type);
        });
        forBothTypes(
                reversed, (got, type) -> comm.Allgatherv(padded(type, rank), 1, 1, type, got, 1, ones, reversed, type));
        forBothTypes(
                each(i -> 10 * i + rank),
                (got, type) -> comm.Alltoall(padded(type, mine), 1, 1, type, got, 1, 1, type));
        forBothTypes(
                each(i -> 10 * (last - i) + last - rank),
                (got, type) ->
                        comm.Alltoallv(padded(type, mine), 1, ones, reversed, type, got, 1, ones, reversed, type));
    }

    @Test
    void collectivesCombineData() {
        Op add = userSum();
        forBothTypes(
                ints(rank == last ? total : 0),
                (got, type) -> comm.Reduce(padded(type, rank), 1, got, 1, 1, type, add, last));
        forBothTypes(ints(total), (got, type) -> comm.Allreduce(padded(type, rank), 1, got, 1, 1, type, add));
        forBothTypes(ints(rank + 1), (got, type) -> comm.Scan(padded(type, 1), 1, got, 1, 1, type, add));
        forBothTypes(
                ints(size * rank),
                (got, type) -> comm.Reduce_scatter(padded(type, each(i -> i)), 1, got, 1, ones, type, add));
        int[] shifted = {rank, 1, 0};
        comm.Allreduce(shifted, 0, shifted, 1, 2, INT, SUM);
        assertThat(shifted).containsExactly(rank, total, size);
        double[] pair = {rank % 2, rank};
        comm.Allreduce(pair, 0, pair, 0, 1, MPI.DOUBLE2, MPI.MAXLOC);
        assertThat(pair).isEqualTo(new double[] {1, 1});
    }

    @Test
    void oneArrayMayBeOnBothSides() {
        int[] grid = {0, rank, 0, 0, rank + 10, 0};
        Datatype column = Datatype.Vector(2, 1, 3, INT);
        comm.Sendrecv(grid, 1, 1, column, next, 0, grid, 0, 1, column, previous, 0);
        comm.Sendrecv(grid, 1, 1, column, previous, 0, grid, 2, 1, column, next, 0);
        assertThat(grid).containsExactly(previous, rank, next, previous + 10, rank + 10, next + 10);
        int[] data = each(i -> 10 * rank + i);
        comm.Alltoall(data, 0, 1, INT, data, 0, 1, INT);
        assertThat(data).isEqualTo(each(i -> 10 * i + rank));
        comm.Scatter(data, 0, 1, INT, data, 0, 1, INT, last);
        assertThat(data[0]).isEqualTo(10 * rank + last);
        comm.Gather(data, 0, 1, INT, data, 0, 1, INT, last);
        assertThat(data[0]).isEqualTo(rank == last ? last : 10 * rank + last);
        int[] halves = {rank, 1, 0, 0};
        comm.Allreduce(halves, 0, halves, 2, 2, INT, SUM);
        comm.Sendrecv(halves, 2, 1, INT, next, 0, halves, 0, 1, INT, previous, 0);
        assertThat(halves).containsExactly(total, 1, total, size);
        int[] sums = each(i -> i);
        comm.Reduce_scatter(sums, 0, sums, 0, ones, INT, SUM);
        assertThat(sums[0]).isEqualTo(size * rank);
    }

    @Test
    void typesAndBlocksMayLeadBackFromTheOffset() {
        forBothTypes(
                ints(2, 0),
                (got, type) -> comm.Sendrecv(
                        array(type, 0, 1, 2),
                        2,
                        1,
                        Datatype.Vector(2, 1, -2, type),
                        next,
                        0,
                        got,
                        1,
                        2,
                        type,
                        previous,
                        0));
        forBothTypes(
                reversed,
                (got, type) -> comm.Allgatherv(array(type, rank), 0, 1, type, got, size, ones, each(i -> -i), type));
    }

    @Test
    void onlyItsMembersNeedCreateACommunicator() {
        for (int round = 0; round < 2 && rank > 0; round++) {
            int[] sum = {rank};
            comm.Create(comm.Group().Excl(ints(0))).Allreduce(sum, 0, sum, 0, 1, INT, SUM);
            assertThat(sum).containsExactly(total);
        }
        fails(MPI.ERR_GROUP, () -> MPI.COMM_SELF.Create(comm.Group()));
    }

    @Test
    void emptyItemsAreCountedAsAskedFor() {
        Datatype empty = Datatype.Struct(ints(), ints(), new Datatype[0]);
        comm.Send(ints(1), 0, 100, empty, next, 0);
        Status status = comm.Recv(ints(0), 0, 100, empty, previous, 0);
        assertThat(ints(
                        status.Get_count(empty),
                        status.Get_elements(empty),
                        status.getCount(empty),
                        status.Get_count(INT)))
                .containsExactly(100, UNDEFINED, 0, 0);
    }
}
