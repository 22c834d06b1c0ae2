package io.tutti.system.compat;

import static mpi.MPI.DOUBLE;
import static mpi.MPI.INT;
import static mpi.MPI.OBJECT;
import static mpi.MPI.SUM;
import static mpi.MPI.UNDEFINED;

import io.tutti.buffer.ObjectPolicy;
import io.tutti.error.ErrorClass;
import java.io.Serializable;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import mpi.Datatype;
import mpi.MPI;
import mpi.Op;
import mpi.Prequest;
import mpi.Request;
import mpi.Status;
import mpi.User_function;

/** Offsets, objects and the other habits of mpiJava and MPJ Express. */
class MpjChecks extends Checks {
    private final int[] ones = each(i -> 1);
    private final int[] reversed = each(i -> last - i);

    private record Link(Link next) implements Serializable {}

    private static Object array(Datatype type, int... values) {
        return type == INT ? values : IntStream.of(values).boxed().toArray(Integer[]::new);
    }

    /** The values behind one element that nothing may touch. */
    private static Object padded(Datatype type, int... values) {
        return array(
                type, IntStream.concat(IntStream.of(-1), IntStream.of(values)).toArray());
    }

    private void forBothTypes(int[] expected, BiConsumer<Object, Datatype> call) {
        for (Datatype type : List.of(INT, OBJECT)) {
            Object got = padded(type, new int[expected.length]);
            call.accept(got, type);
            same(got, padded(type, expected));
        }
    }

    public void allRanksMaySendBeforeTheyReceive() {
        int[] data = new int[30_000];
        data[29_999] = comm.Rank();
        comm.Send(data, 0, data.length, MPI.INT, next, 0);
        data[29_999] = -1;
        comm.Recv(data, 0, data.length, MPI.INT, previous, 0);
        same(data[29_999], previous);
    }

    public void everySendModeArrives() {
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
            same(
                    Arrays.asList(statuses[3].source, statuses[3].tag, statuses[3].count, statuses[20]),
                    Arrays.asList(previous, 3, 1, null));
        });
        same(MPI.Buffer_detach(), null);
    }

    public void anArrayMayBeReusedAfterIsend() {
        int[] data = new int[100_000];
        Arrays.fill(data, rank);
        Request send = comm.Isend(data, 0, data.length, INT, next, 0);
        Arrays.fill(data, -1);
        comm.Barrier();
        int[] got = new int[data.length];
        Status status = comm.Recv(got, 0, got.length / 2, MPI.INT2, previous, 0);
        send.Wait();
        same(
                ints(got[99_999], status.count, status.numEls, status.countInBytes, status.Get_elements(INT)),
                ints(previous, 50_000, 100_000, 400_000, 100_000));
    }

    public void requestsWithNothingToReport() {
        Request[] all = {null, comm.Irecv(new String[1], 0, 1, OBJECT, previous, 0)};
        same(
                new Object[] {all[1].Test(), Request.Testany(all), Request.Testall(all), comm.Iprobe(previous, 0)},
                new Object[4]);
        all[1].Cancel();
        same(Request.Waitany(all).Test_cancelled(), true);
        all[1].Free();
        same(
                Arrays.asList(
                        all[1].Is_null(),
                        Request.Testany(all),
                        Request.Waitany(all).index,
                        Request.Waitsome(all).length,
                        Request.Testsome(all).length),
                Arrays.asList(true, null, UNDEFINED, 0, 0));
    }

    public void aProbeCountsObjects() {
        for (int count : ints(0, 1, 127, 128, 129, 5000)) {
            double[][] rows = new double[count][];
            Arrays.setAll(rows, i -> i % 2 == 0 ? new double[] {i, count} : null);
            Request send = comm.Isend(rows, 0, count, OBJECT, next, 0);
            double[][] got = new double[comm.Probe(previous, 0).Get_count(OBJECT)][];
            same(comm.Recv(got, 0, got.length, OBJECT, previous, 0).Get_count(OBJECT), count);
            same(got, rows);
            send.Wait();
        }
    }

    public void persistentRequestsSerialiseAtEachStart() {
        String[] slots = new String[2];
        Prequest[] both = {
            comm.Send_init(slots, 0, 1, OBJECT, next, 0), comm.Recv_init(slots, 1, 1, OBJECT, previous, 0)
        };
        for (String word : List.of("one", "two")) {
            slots[0] = word;
            both[0].Start();
            both[1].Start();
            Request.Waitall(both);
            same(slots[1], word);
        }
    }

    public void badObjectsAreRefused() {
        fails(MPI.ERR_TYPE, () -> comm.Send(new Object[] {new Object()}, 0, 1, OBJECT, next, 0));
        fails(MPI.ERR_TYPE, () -> comm.Send(ints(1), 0, 1, OBJECT, next, 0));
        fails(MPI.ERR_BUFFER, () -> comm.Send(new Object[1], 1, 1, OBJECT, next, 0));
        Object[] words = {"a", "b"};
        fails(MPI.ERR_TRUNCATE, () -> comm.Sendrecv(words, 0, 2, OBJECT, rank, 0, words, 0, 1, OBJECT, rank, 0));
        fails(MPI.ERR_TYPE, () -> comm.Sendrecv(words, 0, 1, OBJECT, rank, 0, new Integer[1], 0, 1, OBJECT, rank, 0));
        fails(MPI.ERR_OP, () -> comm.Allreduce(words, 0, words, 0, 1, OBJECT, SUM));
        Link[] chain = {new Link(new Link(new Link(null)))};
        comm.tutti().setObjectPolicy(ObjectPolicy.DEFAULT.withMaxDepth(2).withMaxBytes(1000));
        fails(ErrorClass.VALUE_TOO_LARGE.code(), () -> comm.Sendrecv_replace(chain, 0, 1, OBJECT, rank, 0, rank, 0));
        fails(ErrorClass.VALUE_TOO_LARGE.code(), () -> comm.Send(new byte[1][1000], 0, 1, OBJECT, next, 0));
    }

    public void derivedTypesAndPacking() {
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
            same(comm.Unpack(packed, comm.Unpack(packed, 0, got, 1, 1, type), got, 2, 1, type), end);
        });
    }

    public void markersFixBounds() {
        Datatype type = Datatype.Struct(ints(1, 2, 1), ints(-1, 0, 5), new Datatype[] {MPI.LB, DOUBLE, MPI.UB});
        type.Commit();
        same(
                ints(
                        type.Lb(),
                        type.Ub(),
                        type.Extent(),
                        type.Size(),
                        type.getByteSize(),
                        type.getType(),
                        OBJECT.getType(),
                        MPI.INT2.Extent()),
                ints(-1, 5, 6, 2, 16, 8, 12, 2));
        type.free();
        type.free();
        fails(MPI.ERR_TYPE, () -> Datatype.Struct(ints(1, 1), ints(0, 1), new Datatype[] {INT, DOUBLE}));
    }

    public void collectivesMoveData() {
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

    public void collectivesCombineData() {
        Op add = new Op(
                new User_function() {
                    @Override
                    public void Call(Object in, int inAt, Object inOut, int inOutAt, int count, Datatype type) {
                        for (int i = 0; i < count; i++) {
                            Array.set(
                                    inOut,
                                    inOutAt + i,
                                    (int) Array.get(in, inAt + i) + (int) Array.get(inOut, inOutAt + i));
                        }
                    }
                },
                true);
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
        same(shifted, ints(rank, total, size));
        double[] pair = {rank % 2, rank};
        comm.Allreduce(pair, 0, pair, 0, 1, MPI.DOUBLE2, MPI.MAXLOC);
        same(pair, new double[] {1, 1});
    }
}
