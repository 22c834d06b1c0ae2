package io.tutti.system.compat;

import static mpi.MPI.BYTE;
import static mpi.MPI.INT;
import static mpi.MPI.PROC_NULL;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Array;
import java.nio.IntBuffer;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import mpi.CartComm;
import mpi.Comm;
import mpi.Datatype;
import mpi.GraphComm;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Op;
import mpi.Request;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/** The collectives of Open MPI's dialect, blocking and started, on ints or on objects. */
abstract class CollectiveCases extends OnEachRank {
    private final int[] blank = new int[size];
    private final int[] own = {rank};
    private final boolean isRoot = rank == last;
    private final Datatype type;
    private final Op sum;

    CollectiveCases(Datatype type, Op sum) {
        this.type = type;
        this.sum = sum;
    }

    private Object of(int... values) {
        return array(type, values);
    }

    /** Checks that each form of a call turns {@code start} into what begins with {@code expected}. */
    private void both(int[] start, int[] expected, Consumer<Object> blocking, Function<Object, Request> started) {
        for (Consumer<Object> form :
                List.of(blocking, buffer -> started.apply(buffer).waitFor())) {
            Object buffer = type == INT && form != blocking ? direct(start) : of(start);
            form.accept(buffer);
            assertThat(IntStream.range(0, expected.length)
                            .map(i -> buffer instanceof IntBuffer ints ? ints.get(i) : (int) Array.get(buffer, i))
                            .toArray())
                    .as(form == blocking ? "blocking" : "started")
                    .isEqualTo(expected);
        }
    }

    @Test
    void broadcast() {
        assertThat(comm.iBarrier().waitStatus().getCount(BYTE)).isEqualTo(0);
        both(own, ints(last), b -> comm.bcast(b, 1, type, last), b -> comm.iBcast(b, 1, type, last));
        comm.bcast(null, 0, type, 0);
        if (!isRoot) {
            // The short forms, which only a rank other than the root can use.
            for (Executable bad : List.<Executable>of(
                    () -> comm.gatherv(null, 1, type, last),
                    () -> comm.iGatherv(null, 1, type, last),
                    () -> comm.scatterv(null, 1, type, last),
                    () -> comm.iScatterv(null, 1, type, last))) {
                fails(MPI.ERR_BUFFER, bad);
            }
        }
        fails(MPI.ERR_ROOT, () -> comm.bcast(of(own), 1, type, size));
    }

    @Test
    void gather() {
        int[] all = each(i -> i);
        int[] mine = each(i -> rank);
        both(
                blank,
                isRoot ? all : blank,
                b -> comm.gather(of(own), 1, type, isRoot ? b : null, 1, type, last),
                b -> comm.iGather(of(own), 1, type, isRoot ? b : null, 1, type, last));
        both(
                isRoot ? mine : own,
                isRoot ? all : own,
                b -> comm.gather(b, 1, type, last),
                b -> comm.iGather(b, 1, type, last));
        both(
                blank,
                isRoot ? reversed : blank,
                b -> comm.gatherv(of(own), 1, type, b, isRoot ? ones : null, reversed, type, last),
                b -> comm.iGatherv(of(own), 1, type, b, isRoot ? ones : null, reversed, type, last));
        if (isRoot) {
            both(
                    mine,
                    reversed,
                    b -> comm.gatherv(b, ones, reversed, type, last),
                    b -> comm.iGatherv(b, ones, reversed, type, last));
        } else {
            both(own, own, b -> comm.gatherv(b, 1, type, last), b -> comm.iGatherv(b, 1, type, last));
        }
    }

    @Test
    void scatter() {
        both(
                ints(-1),
                ints(last - rank),
                b -> comm.scatter(isRoot ? of(reversed) : null, 1, type, b, 1, type, last),
                b -> comm.iScatter(isRoot ? of(reversed) : null, 1, type, b, 1, type, last));
        both(
                isRoot ? reversed : ints(-1),
                isRoot ? reversed : ints(last - rank),
                b -> comm.scatter(b, 1, type, last),
                b -> comm.iScatter(b, 1, type, last));
        both(
                ints(-1),
                own,
                b -> comm.scatterv(of(reversed), ones, reversed, type, b, 1, type, last),
                b -> comm.iScatterv(of(reversed), ones, reversed, type, b, 1, type, last));
        if (isRoot) {
            both(
                    reversed,
                    reversed,
                    b -> comm.scatterv(b, ones, reversed, type, last),
                    b -> comm.iScatterv(b, ones, reversed, type, last));
        } else {
            both(ints(-1), own, b -> comm.scatterv(b, 1, type, last), b -> comm.iScatterv(b, 1, type, last));
        }
    }

    @Test
    void allGather() {
        both(
                blank,
                each(i -> i),
                b -> comm.allGather(of(own), 1, type, b, 1, type),
                b -> comm.iAllGather(of(own), 1, type, b, 1, type));
        both(each(i -> rank), each(i -> i), b -> comm.allGather(b, 1, type), b -> comm.iAllGather(b, 1, type));
        both(
                blank,
                reversed,
                b -> comm.allGatherv(of(own), 1, type, b, ones, reversed, type),
                b -> comm.iAllGatherv(of(own), 1, type, b, ones, reversed, type));
        both(
                each(i -> rank),
                reversed,
                b -> comm.allGatherv(b, ones, reversed, type),
                b -> comm.iAllGatherv(b, ones, reversed, type));
    }

    @Test
    void allToAll() {
        int[] out = each(i -> 10 * rank + i);
        int[] bytes = each(i -> 4 * i);
        Datatype[] types = Collections.nCopies(size, type).toArray(Datatype[]::new);
        both(
                blank,
                each(i -> 10 * i + rank),
                b -> comm.allToAll(of(out), 1, type, b, 1, type),
                b -> comm.iAllToAll(of(out), 1, type, b, 1, type));
        both(
                blank,
                each(i -> 10 * (last - i) + rank),
                b -> comm.allToAllv(of(out), ones, each(i -> i), type, b, ones, reversed, type),
                b -> comm.iAllToAllv(of(out), ones, each(i -> i), type, b, ones, reversed, type));
        if (type == INT) {
            both(
                    blank,
                    each(i -> 10 * i + rank),
                    b -> comm.allToAllw(out, ones, bytes, types, b, ones, bytes, types),
                    b -> comm.iAllToAllw(out, ones, bytes, types, b, ones, bytes, types));
        } else {
            fails(MPI.ERR_TYPE, () -> comm.allToAllw(of(out), ones, bytes, types, of(blank), ones, bytes, types));
        }
    }

    @Test
    void neighbors() {
        GraphComm ring = comm.createDistGraphAdjacent(ints(previous), ints(next), MPI.INFO_NULL, false);
        CartComm grid = comm.createCart(ints(size), new boolean[1], false);
        both(
                ints(-1, -1),
                ints(rank - 1, isRoot ? -1 : next),
                b -> grid.neighborAllGather(of(own), 1, type, b, 1, type),
                b -> grid.iNeighborAllGather(of(own), 1, type, b, 1, type));
        both(
                ints(0, 0),
                ints(0, previous),
                b -> ring.neighborAllGatherv(of(own), 1, type, b, ints(1), ints(1), type),
                b -> ring.iNeighborAllGatherv(of(own), 1, type, b, ints(1), ints(1), type));
        both(
                ints(0),
                ints(previous),
                b -> ring.neighborAllToAll(of(own), 1, type, b, 1, type),
                b -> ring.iNeighborAllToAll(of(own), 1, type, b, 1, type));
        both(
                ints(0, 0),
                ints(0, previous),
                b -> ring.neighborAllToAllv(of(own), ints(1), ints(0), type, b, ints(1), ints(1), type),
                b -> ring.iNeighborAllToAllv(of(own), ints(1), ints(0), type, b, ints(1), ints(1), type));
        both(
                ints(-1, -1),
                ints(rank == 0 ? -1 : 10 + previous, isRoot ? -1 : next),
                b -> grid.neighborAllToAll(of(rank, 10 + rank), 1, type, b, 1, type),
                b -> grid.iNeighborAllToAll(of(rank, 10 + rank), 1, type, b, 1, type));
        fails(MPI.ERR_TOPOLOGY, () -> comm.neighborAllGather(of(own), 1, type, of(blank), 1, type));
    }

    @Test
    void reductions() {
        int[] vector = each(i -> rank + i);
        int[] share = {total + size * rank};
        both(
                ints(0),
                ints(isRoot ? total : 0),
                b -> comm.reduce(of(own), isRoot ? b : null, 1, type, sum, last),
                b -> comm.iReduce(of(own), isRoot ? b : null, 1, type, sum, last));
        both(
                own,
                isRoot ? ints(total) : own,
                b -> comm.reduce(b, 1, type, sum, last),
                b -> comm.iReduce(b, 1, type, sum, last));
        both(
                ints(0),
                ints(total),
                b -> comm.allReduce(of(own), b, 1, type, sum),
                b -> comm.iAllReduce(of(own), b, 1, type, sum));
        both(own, ints(total), b -> comm.allReduce(b, 1, type, sum), b -> comm.iAllReduce(b, 1, type, sum));
        both(own, ints(total), b -> comm.allReduce(b, b, 1, type, sum), b -> comm.iAllReduce(b, b, 1, type, sum));
        both(
                ints(0),
                share,
                b -> comm.reduceScatter(of(vector), b, ones, type, sum),
                b -> comm.iReduceScatter(of(vector), b, ones, type, sum));
        both(
                ints(0),
                share,
                b -> comm.reduceScatterBlock(of(vector), b, 1, type, sum),
                b -> comm.iReduceScatterBlock(of(vector), b, 1, type, sum));
        both(
                ints(0),
                ints(rank + 1),
                b -> comm.scan(of(ones), b, 1, type, sum),
                b -> comm.iScan(of(ones), b, 1, type, sum));
        both(ints(1), ints(rank + 1), b -> comm.scan(b, 1, type, sum), b -> comm.iScan(b, 1, type, sum));
        both(ints(0), own, b -> comm.exScan(of(ones), b, 1, type, sum), b -> comm.iExScan(of(ones), b, 1, type, sum));
        both(ints(1), ints(Math.max(1, rank)), b -> comm.exScan(b, 1, type, sum), b -> comm.iExScan(b, 1, type, sum));
        both(vector, share, b -> comm.reduceScatter(b, ones, type, sum), b -> comm.iReduceScatter(b, ones, type, sum));
        both(
                vector,
                share,
                b -> comm.reduceScatterBlock(b, 1, type, sum),
                b -> comm.iReduceScatterBlock(b, 1, type, sum));
        both(
                vector,
                share,
                b -> comm.reduceScatterBlock(b, b, 1, type, sum),
                b -> comm.iReduceScatterBlock(b, b, 1, type, sum));
        both(
                ints(0),
                own,
                b -> comm.exScan(of(1), rank == 0 ? null : b, 1, type, sum),
                b -> comm.iExScan(of(1), rank == 0 ? null : b, 1, type, sum));
        Object local = of(3);
        Comm.reduceLocal(of(4), local, 1, type, sum);
        assertThat(local).isEqualTo(of(7));
    }

    @Test
    void betweenGroups() {
        boolean isFirst = rank == 0;
        Intercomm inter = firstAndRest();
        int toFirst = isFirst ? MPI.ROOT : 0;
        int fromSecond = isFirst ? 0 : rank == 1 ? MPI.ROOT : PROC_NULL;
        both(
                own,
                isFirst ? ints(1) : own,
                b -> inter.bcast(b, 1, type, fromSecond),
                b -> inter.iBcast(b, 1, type, fromSecond));
        both(
                ints(0),
                ints(isFirst ? total : 0),
                b -> inter.reduce(isFirst ? null : of(own), b, 1, type, sum, toFirst),
                b -> inter.iReduce(isFirst ? null : of(own), b, 1, type, sum, toFirst));
        both(
                blank,
                isFirst ? each(i -> (i + 1) % size) : blank,
                b -> inter.gather(of(own), 1, type, b, 1, type, toFirst),
                b -> inter.iGather(of(own), 1, type, b, 1, type, toFirst));
        int[] others = isFirst ? IntStream.range(1, size).toArray() : ints(0);
        both(
                ints(-1),
                isFirst ? ints(-1) : ints(size - rank),
                b -> inter.scatter(of(reversed), 1, type, b, 1, type, toFirst),
                b -> inter.iScatter(of(reversed), 1, type, b, 1, type, toFirst));
        both(
                own,
                isFirst ? ints(last) : own,
                b -> inter.scatterv(of(reversed), ones, blank, type, b, 1, type, fromSecond),
                b -> inter.iScatterv(of(reversed), ones, blank, type, b, 1, type, fromSecond));
        both(
                ints(-1),
                ints(rank == 1 ? 0 : -1),
                b -> inter.gatherv(of(own), 1, type, b, ones, blank, type, fromSecond),
                b -> inter.iGatherv(of(own), 1, type, b, ones, blank, type, fromSecond));
        both(
                blank,
                others,
                b -> inter.allGather(of(own), 1, type, b, 1, type),
                b -> inter.iAllGather(of(own), 1, type, b, 1, type));
        both(
                blank,
                others,
                b -> inter.allToAll(of(each(i -> rank)), 1, type, b, 1, type),
                b -> inter.iAllToAll(of(each(i -> rank)), 1, type, b, 1, type));
        both(
                ints(-1),
                ints(isFirst ? total : 0),
                b -> inter.allReduce(of(own), b, 1, type, sum),
                b -> inter.iAllReduce(of(own), b, 1, type, sum));
        fails(MPI.ERR_ARG, () -> inter.allGather(of(blank), 1, type));
    }

    @Test
    void emptyBlocksMayLieAnywhere() {
        int[] counts = each(i -> i == last ? 1 : 0);
        int[] places = each(i -> i == last ? 0 : 1000 - 2000 * i);
        both(
                ints(-1),
                ints(last),
                b -> comm.allGatherv(isRoot ? of(own) : null, counts[rank], type, b, counts, places, type),
                b -> comm.iAllGatherv(isRoot ? of(own) : null, counts[rank], type, b, counts, places, type));
    }

    @Test
    void startedCallsOverlapAndOutliveTheirHandles() {
        Intracomm copy = comm.dup();
        Datatype pair = Datatype.createContiguous(2, type);
        Object[] data = {of(rank, 1), of(rank, 2), of(rank)};
        Request[] started = {copy.iBcast(data[0], 1, pair, 0), copy.iBcast(data[1], 1, pair, last)};
        pair.free();
        copy.allReduce(data[2], 1, type, sum);
        Request.waitAll(started);
        assertThat(data).isEqualTo(new Object[] {of(0, 1), of(last, 2), of(total)});
    }
}
