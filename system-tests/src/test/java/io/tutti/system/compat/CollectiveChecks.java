package io.tutti.system.compat;

import static mpi.MPI.DOUBLE;
import static mpi.MPI.INT;
import static mpi.MPI.PROC_NULL;
import static mpi.MPI.SUM;

import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.List;
import mpi.CartComm;
import mpi.Comm;
import mpi.Datatype;
import mpi.GraphComm;
import mpi.Intercomm;
import mpi.MPI;
import mpi.Op;
import mpi.UserFunction;

/** The collectives of Open MPI's dialect, in both forms. */
class CollectiveChecks extends Checks {
    private final int[] ones = each(i -> 1);
    private final int[] reversed = each(i -> last - i);
    private final int[] blank = new int[size];
    private final int[] own = {rank};
    private final boolean isRoot = rank == last;

    public void broadcast() {
        comm.iBarrier().waitFor();
        both(own, ints(last), b -> comm.bcast(b, 1, INT, last), b -> comm.iBcast(b, 1, INT, last));
        comm.bcast(null, 0, INT, 0);
        fails(MPI.ERR_ROOT, () -> comm.bcast(own, 1, INT, size));
    }

    public void gather() {
        int[] all = each(i -> i);
        int[] mine = each(i -> rank);
        both(
                blank,
                isRoot ? all : blank,
                b -> comm.gather(own, 1, INT, isRoot ? b : null, 1, INT, last),
                b -> comm.iGather(own, 1, INT, isRoot ? b : null, 1, INT, last));
        both(
                isRoot ? mine : own,
                isRoot ? all : own,
                b -> comm.gather(b, 1, INT, last),
                b -> comm.iGather(b, 1, INT, last));
        both(
                blank,
                isRoot ? reversed : blank,
                b -> comm.gatherv(own, 1, INT, b, isRoot ? ones : null, reversed, INT, last),
                b -> comm.iGatherv(own, 1, INT, b, isRoot ? ones : null, reversed, INT, last));
        if (isRoot) {
            both(
                    mine,
                    reversed,
                    b -> comm.gatherv(b, ones, reversed, INT, last),
                    b -> comm.iGatherv(b, ones, reversed, INT, last));
        } else {
            both(own, own, b -> comm.gatherv(b, 1, INT, last), b -> comm.iGatherv(b, 1, INT, last));
        }
    }

    public void scatter() {
        both(
                ints(-1),
                ints(last - rank),
                b -> comm.scatter(isRoot ? reversed : null, 1, INT, b, 1, INT, last),
                b -> comm.iScatter(isRoot ? reversed : null, 1, INT, b, 1, INT, last));
        both(
                isRoot ? reversed : ints(-1),
                isRoot ? reversed : ints(last - rank),
                b -> comm.scatter(b, 1, INT, last),
                b -> comm.iScatter(b, 1, INT, last));
        both(
                ints(-1),
                own,
                b -> comm.scatterv(reversed, ones, reversed, INT, b, 1, INT, last),
                b -> comm.iScatterv(reversed, ones, reversed, INT, b, 1, INT, last));
        if (isRoot) {
            both(
                    reversed,
                    reversed,
                    b -> comm.scatterv(b, ones, reversed, INT, last),
                    b -> comm.iScatterv(b, ones, reversed, INT, last));
        } else {
            both(ints(-1), own, b -> comm.scatterv(b, 1, INT, last), b -> comm.iScatterv(b, 1, INT, last));
        }
    }

    public void allGather() {
        both(
                blank,
                each(i -> i),
                b -> comm.allGather(own, 1, INT, b, 1, INT),
                b -> comm.iAllGather(own, 1, INT, b, 1, INT));
        both(each(i -> rank), each(i -> i), b -> comm.allGather(b, 1, INT), b -> comm.iAllGather(b, 1, INT));
        both(
                blank,
                reversed,
                b -> comm.allGatherv(own, 1, INT, b, ones, reversed, INT),
                b -> comm.iAllGatherv(own, 1, INT, b, ones, reversed, INT));
        both(
                each(i -> rank),
                reversed,
                b -> comm.allGatherv(b, ones, reversed, INT),
                b -> comm.iAllGatherv(b, ones, reversed, INT));
    }

    public void allToAll() {
        int[] out = each(i -> 10 * rank + i);
        int[] bytes = each(i -> 4 * i);
        Datatype[] types = Collections.nCopies(size, INT).toArray(Datatype[]::new);
        both(
                blank,
                each(i -> 10 * i + rank),
                b -> comm.allToAll(out, 1, INT, b, 1, INT),
                b -> comm.iAllToAll(out, 1, INT, b, 1, INT));
        both(
                blank,
                each(i -> 10 * (last - i) + rank),
                b -> comm.allToAllv(out, ones, each(i -> i), INT, b, ones, reversed, INT),
                b -> comm.iAllToAllv(out, ones, each(i -> i), INT, b, ones, reversed, INT));
        both(
                blank,
                each(i -> 10 * i + rank),
                b -> comm.allToAllw(out, ones, bytes, types, b, ones, bytes, types),
                b -> comm.iAllToAllw(out, ones, bytes, types, b, ones, bytes, types));
    }

    public void neighbors() {
        GraphComm ring = comm.createDistGraphAdjacent(ints(previous), ints(next), MPI.INFO_NULL, false);
        CartComm grid = comm.createCart(ints(size), new boolean[1], false);
        both(
                ints(-1, -1),
                ints(rank - 1, isRoot ? -1 : next),
                b -> grid.neighborAllGather(own, 1, INT, b, 1, INT),
                b -> grid.iNeighborAllGather(own, 1, INT, b, 1, INT));
        both(
                ints(0, 0),
                ints(0, previous),
                b -> ring.neighborAllGatherv(own, 1, INT, b, ints(1), ints(1), INT),
                b -> ring.iNeighborAllGatherv(own, 1, INT, b, ints(1), ints(1), INT));
        both(
                ints(0),
                ints(previous),
                b -> ring.neighborAllToAll(own, 1, INT, b, 1, INT),
                b -> ring.iNeighborAllToAll(own, 1, INT, b, 1, INT));
        both(
                ints(0, 0),
                ints(0, previous),
                b -> ring.neighborAllToAllv(own, ints(1), ints(0), INT, b, ints(1), ints(1), INT),
                b -> ring.iNeighborAllToAllv(own, ints(1), ints(0), INT, b, ints(1), ints(1), INT));
        fails(MPI.ERR_TOPOLOGY, () -> comm.neighborAllGather(own, 1, INT, blank, 1, INT));
    }

    public void reductions() {
        int[] vector = each(i -> rank + i);
        int[] share = {total + size * rank};
        both(
                ints(0),
                ints(isRoot ? total : 0),
                b -> comm.reduce(own, isRoot ? b : null, 1, INT, SUM, last),
                b -> comm.iReduce(own, isRoot ? b : null, 1, INT, SUM, last));
        both(
                own,
                isRoot ? ints(total) : own,
                b -> comm.reduce(b, 1, INT, SUM, last),
                b -> comm.iReduce(b, 1, INT, SUM, last));
        both(
                ints(0),
                ints(last),
                b -> comm.allReduce(own, b, 1, INT, MPI.MAX),
                b -> comm.iAllReduce(own, b, 1, INT, MPI.MAX));
        both(own, ints(total), b -> comm.allReduce(b, 1, INT, SUM), b -> comm.iAllReduce(b, 1, INT, SUM));
        both(own, ints(total), b -> comm.allReduce(b, b, 1, INT, SUM), b -> comm.iAllReduce(b, b, 1, INT, SUM));
        both(
                ints(0),
                share,
                b -> comm.reduceScatter(vector, b, ones, INT, SUM),
                b -> comm.iReduceScatter(vector, b, ones, INT, SUM));
        both(
                ints(0),
                share,
                b -> comm.reduceScatterBlock(vector, b, 1, INT, SUM),
                b -> comm.iReduceScatterBlock(vector, b, 1, INT, SUM));
        both(ints(0), ints(rank + 1), b -> comm.scan(ones, b, 1, INT, SUM), b -> comm.iScan(ones, b, 1, INT, SUM));
        both(ints(1), ints(rank + 1), b -> comm.scan(b, 1, INT, SUM), b -> comm.iScan(b, 1, INT, SUM));
        both(ints(0), own, b -> comm.exScan(ones, b, 1, INT, SUM), b -> comm.iExScan(ones, b, 1, INT, SUM));
        both(ints(1), ints(Math.max(1, rank)), b -> comm.exScan(b, 1, INT, SUM), b -> comm.iExScan(b, 1, INT, SUM));
        int[][] inPlace = {vector.clone(), vector.clone(), vector.clone(), vector.clone()};
        comm.reduceScatter(inPlace[0], ones, INT, SUM);
        comm.iReduceScatter(inPlace[1], ones, INT, SUM).waitFor();
        comm.reduceScatterBlock(inPlace[2], 1, INT, SUM);
        comm.iReduceScatterBlock(inPlace[3], 1, INT, SUM).waitFor();
        for (int[] outcome : inPlace) {
            same(outcome[0], share[0]);
        }
    }

    public void betweenGroups() {
        boolean isFirst = rank == 0;
        Intercomm inter = comm.createIntercomm(comm.split(isFirst ? 0 : 1, 0), 0, isFirst ? 1 : 0, 7);
        int toFirst = isFirst ? MPI.ROOT : 0;
        int fromSecond = isFirst ? 0 : rank == 1 ? MPI.ROOT : PROC_NULL;
        both(
                own,
                isFirst ? ints(1) : own,
                b -> inter.bcast(b, 1, INT, fromSecond),
                b -> inter.iBcast(b, 1, INT, fromSecond));
        both(
                ints(0),
                ints(isFirst ? total : 0),
                b -> inter.reduce(isFirst ? null : own, b, 1, INT, SUM, toFirst),
                b -> inter.iReduce(isFirst ? null : own, b, 1, INT, SUM, toFirst));
        both(
                blank,
                isFirst ? each(i -> (i + 1) % size) : blank,
                b -> inter.gather(own, 1, INT, b, 1, INT, toFirst),
                b -> inter.iGather(own, 1, INT, b, 1, INT, toFirst));
        same(
                ints(inter.getRemoteSize(), inter.dup().getRemoteGroup().getSize()),
                isFirst ? ints(last, last) : ints(1, 1));
        same(
                List.of(
                        inter.isInter(),
                        inter.merge(isFirst).getRank(),
                        Intercomm.getParent().isNull()),
                List.of(true, previous, true));
        inter.disconnect();
        same(inter.isNull(), true);
    }

    public void predefinedOperators() {
        Op[] ops = {MPI.MAX, MPI.MIN, SUM, MPI.PROD, MPI.LAND, MPI.LOR, MPI.LXOR, MPI.BAND, MPI.BOR, MPI.BXOR};
        int[] outcomes = new int[ops.length];
        for (int i = 0; i < ops.length; i++) {
            outcomes[i] = 3;
            Comm.reduceLocal(ints(6), MPI.slice(outcomes, i), 1, INT, ops[i]);
        }
        same(outcomes, ints(6, 3, 9, 18, 1, 1, 0, 2, 7, 5));
        fails(MPI.ERR_OP, SUM::free);
        fails(MPI.ERR_OP, () -> comm.allReduce(new double[1], 1, DOUBLE, MPI.BAND));
    }

    public void userFunctionsRunInRankOrder() {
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
        both(
                ints(rank + 1, 2),
                ints(1, 2),
                b -> comm.allReduce(b, 1, pair, first),
                b -> comm.iAllReduce(b, 1, pair, first));
        both(
                ints(rank, 1),
                ints(total, size),
                b -> comm.allReduce(b, 1, MPI.INT2, add),
                b -> comm.iAllReduce(b, 2, INT, add));
        boolean[] flag = {rank == 0};
        comm.allReduce(flag, 1, MPI.BOOLEAN, first);
        add.free();
        same(List.of(flag[0], first.isCommutative(), add.isNull()), List.of(true, false, true));
        fails(MPI.ERR_OP, () -> comm.allReduce(own, 1, INT, add));
    }
}
