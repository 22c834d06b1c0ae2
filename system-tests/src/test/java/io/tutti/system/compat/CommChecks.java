package io.tutti.system.compat;

import static mpi.MPI.PROC_NULL;
import static mpi.MPI.UNDEFINED;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mpi.CartComm;
import mpi.CartParms;
import mpi.Cartcomm;
import mpi.Comm;
import mpi.DistGraphNeighbors;
import mpi.Errhandler;
import mpi.GraphComm;
import mpi.GraphParms;
import mpi.Graphcomm;
import mpi.Group;
import mpi.Info;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.ShiftParms;

/** Communicators, groups, topologies, attributes, hints and error handlers, in both dialects. */
class CommChecks extends Checks {
    private int[] members(Group group) {
        return Group.Translate_ranks(group, IntStream.range(0, group.Size()).toArray(), comm.Group());
    }

    public void groups() {
        Group all = comm.getGroup();
        Group ends = all.Incl(ints(last, 0));
        Group rest = all.Excl(ints(0));
        same(members(Group.Union(ends, all.incl(ints(0)))), ints(last, 0));
        same(members(Group.Intersection(ends, rest)), ints(last));
        same(members(Group.Difference(ends, rest)), ints(0));
        same(members(all.Range_incl(new int[][] {{last, 0, -1}})), each(i -> last - i));
        same(members(all.Range_excl(new int[][] {{1, last, 1}})), ints(0));
        same(ints(rest.Rank(), MPI.GROUP_EMPTY.getSize(), UNDEFINED), ints(rank - 1, 0, -1));
        same(
                ints(
                        Group.Compare(all.incl(ints()), MPI.GROUP_EMPTY),
                        Group.compare(ends, all.incl(ints(0, last))),
                        Group.compare(all, rest)),
                ints(MPI.IDENT, MPI.SIMILAR, MPI.UNEQUAL));
        fails(MPI.ERR_RANK, () -> all.incl(ints(size)));
        ends.free();
        same(List.of(ends.isNull(), MPI.GROUP_NULL.isNull(), MPI.GROUP_EMPTY.isNull()), List.of(true, true, false));
        fails(MPI.ERR_GROUP, ends::getSize);
        fails(MPI.ERR_GROUP, ends::free);
    }

    public void ranksThatAreLeftOut() {
        boolean isOut = rank == 0;
        Group rest = comm.getGroup().excl(ints(0));
        for (Intracomm part :
                List.of(comm.split(isOut ? UNDEFINED : 1, 0), comm.create(rest), comm.createGroup(rest, 1))) {
            same(part.isNull() ? -1 : part.getRank(), rank - 1);
        }
        same(List.of(comm.Split(isOut ? UNDEFINED : 1, 0) == null, comm.Creat(rest) == null), List.of(isOut, isOut));
        same(
                List.of(
                        comm.Create_cart(ints(1), new boolean[1], false) != null,
                        comm.Create_graph(ints(0), ints(), false) != null,
                        !comm.createCart(ints(1), new boolean[1], false).isNull()),
                List.of(isOut, isOut, isOut));
        same(
                comm.splitType(isOut ? UNDEFINED : Comm.TYPE_SHARED, 0, MPI.INFO_NULL)
                        .isNull(),
                isOut);
    }

    public void duplicatesAndFreeing() {
        Intracomm copy = comm.iDup();
        copy.getRequest().waitFor();
        copy.setName("copy");
        same(
                ints(Comm.compare(comm, comm), Comm.Compare(comm, copy.clone()), Comm.compare(comm, MPI.COMM_SELF)),
                ints(MPI.IDENT, MPI.CONGRUENT, MPI.UNEQUAL));
        same(
                List.of(MPI.COMM_WORLD.getName(), copy.getName(), comm.getName(), copy.Test_inter()),
                List.of("MPI_COMM_WORLD", "copy", "", false));
        copy.Free();
        copy.Free();
        same(copy.Is_null(), true);
        fails(MPI.ERR_COMM, copy::free);
        fails(MPI.ERR_COMM, copy::Rank);
        fails(MPI.ERR_COMM, MPI.COMM_WORLD::free);
    }

    public void grids() {
        int[] dims = {0, 0};
        Cartcomm.Dims_create(12, dims);
        same(dims, ints(4, 3));
        fails(MPI.ERR_DIMS, () -> CartComm.createDims(7, ints(2, 0)));
        Cartcomm grid = comm.Create_cart(ints(size, 1), new boolean[] {true, false}, true)
                .clone();
        CartParms parms = grid.Get();
        same(
                List.of(
                        parms.getDimCount(),
                        parms.getDim(0),
                        parms.getPeriod(0),
                        parms.getPeriod(1),
                        parms.getCoord(0)),
                List.of(2, size, true, false, rank));
        ShiftParms shift = grid.Shift(0, 1);
        same(
                ints(shift.getRankSource(), shift.getRankDest(), grid.Shift(1, 1).rank_dest),
                ints(previous, next, PROC_NULL));
        same(
                ints(
                        grid.Rank(ints(-1, 0)),
                        grid.Coords(last)[0],
                        grid.Sub(new boolean[] {false, true}).Size(),
                        grid.Map(ints(1), new boolean[1])),
                ints(last, last, 1, rank == 0 ? 0 : UNDEFINED));
        same(ints(grid.Topo_test(), comm.getTopology()), ints(MPI.CART, UNDEFINED));
    }

    public void graphs() {
        int[] index = each(i -> i + 1);
        int[] edges = each(i -> last - i);
        Graphcomm graph = comm.Create_graph(index, edges, false).clone();
        GraphParms parms = graph.Get();
        same(new int[][] {parms.index, parms.edges, graph.Neighbours(0)}, new int[][] {index, edges, {last}});
        same(
                ints(
                        parms.getIndexCount(),
                        parms.getEdgeCount(),
                        parms.getIndex(0),
                        parms.getEdge(0),
                        graph.Map(index, edges),
                        graph.Topo_test()),
                ints(size, size, 1, last, rank, MPI.GRAPH));
        fails(MPI.ERR_RANK, () -> graph.getNeighbors(size));
        GraphComm ring = comm.createDistGraph(ints(next), ints(1), ints(rank), ints(5 + rank), MPI.INFO_NULL, false)
                .dup();
        DistGraphNeighbors near = ring.getDistGraphNeighbors();
        same(
                ints(
                        near.getInDegree(),
                        near.getOutDegree(),
                        near.getSource(0),
                        near.getSourceWeight(0),
                        near.getDestination(0),
                        near.getDestinationWeight(0),
                        ring.getTopology()),
                ints(1, 1, next, 5 + rank, previous, 5 + previous, MPI.DIST_GRAPH));
        same(
                List.of(
                        near.isWeighted(),
                        comm.createDistGraph(ints(), ints(), ints(), MPI.INFO_NULL, false)
                                .getDistGraphNeighbors()
                                .isWeighted()),
                List.of(true, false));
        fails(MPI.ERR_TOPOLOGY, ring::getDims);
    }

    public void attributesAreCopies() {
        int key = Comm.createKeyval();
        int[] value = {1};
        same(comm.getAttr(key), null);
        fails(MPI.ERR_KEYVAL, () -> comm.Attr_get(key));
        comm.setAttr(key, value);
        value[0] = 2;
        same(comm.dup().getAttr(key), ints(1));
        comm.Attr_delete(key);
        Comm.freeKeyval(key);
        same(comm.getAttr(key), null);
        same(
                List.of(comm.Attr_get(MPI.TAG_UB), comm.getAttr(MPI.WTIME_IS_GLOBAL), comm.getAttr(MPI.UNIVERSE_SIZE)),
                List.of(Integer.MAX_VALUE, false, size));
        fails(MPI.ERR_KEYVAL, () -> comm.getAttr(MPI.KEYVAL_INVALID));
        fails(MPI.ERR_KEYVAL, () -> comm.deleteAttr(MPI.TAG_UB));
    }

    public void hints() {
        Info info = new Info();
        info.set("b", "1");
        info.set("a", "2");
        Info copy = comm.dupWithInfo(info.clone()).getInfo();
        info.delete("b");
        same(
                Arrays.asList(copy.getKey(0), copy.get("a"), info.get("b"), info.size()),
                Arrays.asList("b", "2", null, 1));
        fails(MPI.ERR_INFO_NOKEY, () -> info.delete("b"));
        fails(MPI.ERR_ARG, () -> info.getKey(1));
        comm.setInfo(info);
        info.free();
        same(List.of(info.isNull(), comm.dup().getInfo().get("a")), List.of(true, "2"));
        fails(MPI.ERR_INFO, info::size);
    }

    public void environment() {
        same(
                Stream.of("command", "maxprocs", "host").map(MPI.INFO_ENV::get).toList(),
                List.of(Checks.class.getName(), "" + size, MPI.Get_processor_name()));
        same(
                List.of(MPI.queryThread(), MPI.isMainThread(), MPI.wtick(), MPI.Wtime() <= MPI.wtime()),
                List.of(MPI.THREAD_MULTIPLE, true, MPI.Wtick(), true));
    }

    public void errorHandlers() {
        Errhandler original = comm.Errorhandler_get();
        comm.Errhandler_set(MPI.ERRORS_RETURN);
        comm.dup().callErrhandler(MPI.ERR_ARG);
        fails(MPI.ERR_RANK, () -> comm.probe(size, 0));
        comm.setErrhandler(original);
        fails(MPI.ERR_ARG, () -> comm.callErrhandler(MPI.ERR_ARG));
        same(new MPIException("mine").getErrorCode(), 0);
    }
}
