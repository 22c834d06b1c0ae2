package io.tutti.system.compat;

import static mpi.MPI.PROC_NULL;
import static mpi.MPI.UNDEFINED;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import mpi.CartComm;
import mpi.CartParms;
import mpi.Cartcomm;
import mpi.DistGraphNeighbors;
import mpi.GraphComm;
import mpi.GraphParms;
import mpi.Graphcomm;
import mpi.MPI;
import mpi.ShiftParms;
import org.junit.jupiter.api.Test;

/** Grids and graphs, in both dialects. */
abstract class TopologyCases extends OnEachRank {
    @Test
    void grids() {
        int[] dims = {0, 0};
        Cartcomm.Dims_create(12, dims);
        assertThat(dims).containsExactly(4, 3);
        fails(MPI.ERR_DIMS, () -> CartComm.createDims(7, ints(2, 0)));
        Cartcomm grid = comm.Create_cart(ints(size, 1), new boolean[] {true, false}, true)
                .clone();
        CartParms parms = grid.Get();
        assertThat(List.of(
                        parms.getDimCount(),
                        parms.getDim(0),
                        parms.getPeriod(0),
                        parms.getPeriod(1),
                        parms.getCoord(0)))
                .containsExactly(2, size, true, false, rank);
        ShiftParms shift = grid.Shift(0, 1);
        assertThat(ints(shift.getRankSource(), shift.getRankDest(), grid.Shift(1, 1).rank_dest))
                .containsExactly(previous, next, PROC_NULL);
        assertThat(ints(
                        grid.Rank(ints(-1, 0)),
                        grid.Coords(last)[0],
                        grid.Sub(new boolean[] {false, true}).Size(),
                        grid.Map(ints(1), new boolean[1])))
                .containsExactly(last, last, 1, rank == 0 ? 0 : UNDEFINED);
        assertThat(ints(grid.Topo_test(), comm.getTopology())).containsExactly(MPI.CART, UNDEFINED);
    }

    @Test
    void graphs() {
        int[] index = each(i -> i + 1);
        int[] edges = each(i -> last - i);
        Graphcomm graph = comm.Create_graph(index, edges, false).clone();
        GraphParms parms = graph.Get();
        assertThat(new int[][] {parms.index, parms.edges, graph.Neighbours(0)})
                .isEqualTo(new int[][] {index, edges, {last}});
        assertThat(ints(
                        parms.getIndexCount(),
                        parms.getEdgeCount(),
                        parms.getIndex(0),
                        parms.getEdge(0),
                        graph.Map(index, edges),
                        graph.Topo_test()))
                .containsExactly(size, size, 1, last, rank, MPI.GRAPH);
        fails(MPI.ERR_RANK, () -> graph.getNeighbors(size));
        GraphComm ring = comm.createDistGraph(ints(next), ints(1), ints(rank), ints(5 + rank), MPI.INFO_NULL, false)
                .dup();
        DistGraphNeighbors near = ring.getDistGraphNeighbors();
        assertThat(ints(
                        near.getInDegree(),
                        near.getOutDegree(),
                        near.getSource(0),
                        near.getSourceWeight(0),
                        near.getDestination(0),
                        near.getDestinationWeight(0),
                        ring.getTopology()))
                .containsExactly(1, 1, next, 5 + rank, previous, 5 + previous, MPI.DIST_GRAPH);
        assertThat(List.of(
                        near.isWeighted(),
                        comm.createDistGraph(ints(), ints(), ints(), MPI.INFO_NULL, false)
                                .getDistGraphNeighbors()
                                .isWeighted()))
                .containsExactly(true, false);
        fails(MPI.ERR_TOPOLOGY, ring::getDims);
    }

    @Test
    void aGraphOfAdjacentRanks() {
        DistGraphNeighbors near = comm.createDistGraphAdjacent(ints(previous), ints(4), ints(next), ints(4), null, true)
                .getDistGraphNeighbors();
        assertThat(List.of(near.getSource(0), near.getSourceWeight(0), near.getDestination(0), near.isWeighted()))
                .containsExactly(previous, 4, next, true);
        assertThat(ints(new GraphParms().getIndexCount(), new GraphParms().getEdgeCount()))
                .containsExactly(0, 0);
    }

    @Test
    void duplicatesKeepTheTopology() {
        CartComm grid = comm.createCart(ints(size), new boolean[1], false);
        GraphComm graph = comm.createGraph(each(i -> 0), ints(), false);
        for (CartComm copy : List.of(grid.iDup(), grid.dupWithInfo(MPI.INFO_NULL), grid.clone())) {
            assertThat(copy.getTopo().dims).containsExactly(size);
        }
        for (GraphComm copy : List.of(graph.iDup(), graph.dupWithInfo(MPI.INFO_NULL), graph.clone())) {
            assertThat(copy.getDims().index).isEqualTo(each(i -> 0));
        }
    }

    @Test
    void aGridMayHaveNoDimension() {
        CartComm point = comm.createCart(ints(size), new boolean[1], false).sub(new boolean[1]);
        assertThat(ints(
                        point.getSize(),
                        point.getTopo().getDimCount(),
                        point.getRank(ints()),
                        point.getCoords(0).length))
                .containsExactly(1, 0, 0, 0);
        assertThat(comm.createCart(ints(), new boolean[0], false).isNull()).isEqualTo(rank != 0);
        assertThat(comm.createGraph(ints(), ints(), false).isNull()).isTrue();
    }

    @Test
    void badTopologiesAreRefused() {
        CartComm grid = comm.createCart(ints(size), new boolean[1], false);
        fails(MPI.ERR_ARG, () -> grid.getRank(ints(size)));
        fails(MPI.ERR_RANK, () -> grid.getCoords(size));
        fails(MPI.ERR_DIMS, () -> grid.shift(1, 1));
        fails(MPI.ERR_ARG, () -> grid.sub(new boolean[0]));
        fails(MPI.ERR_ARG, () -> grid.map(ints(size + 1), new boolean[1]));
        fails(MPI.ERR_DIMS, () -> CartComm.createDims(4, ints(-1, 0)));
        fails(MPI.ERR_DIMS, () -> comm.createCart(ints(-1), new boolean[1], false));
        fails(MPI.ERR_ARG, () -> comm.createGraph(ints(2), ints(0), false));
        fails(MPI.ERR_ARG, () -> comm.createGraph(ints(1, 0), ints(0), false));
        fails(MPI.ERR_ARG, () -> comm.createDistGraph(ints(0), ints(-1), ints(), null, false));
    }
}
