package programs.api;

import static mpi.MPI.INT;
import static programs.api.Checks.buffer;
import static programs.api.Checks.fails;
import static programs.api.Checks.holds;
import static programs.api.Checks.ints;
import static programs.api.Checks.same;
import static programs.api.Checks.that;
import static programs.api.Checks.zeros;
import static programs.api.Forms.both;

import java.nio.IntBuffer;
import mpi.CartComm;
import mpi.CartParms;
import mpi.DistGraphNeighbors;
import mpi.GraphComm;
import mpi.GraphParms;
import mpi.Info;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.ShiftParms;

/** Grids and graphs, and the collectives between neighbours. */
final class TopologyChapter implements Checks.Step {
    private final Intracomm world = MPI.COMM_WORLD;
    private final int rank;
    private final int next;
    private final int previous;

    TopologyChapter(int rank) {
        this.rank = rank;
        this.next = (rank + 1) % 4;
        this.previous = (rank + 3) % 4;
    }

    @Override
    public void run() throws MPIException {
        grid();
        neighbours(world.createCart(ints(4), new boolean[] {true}, false));
        star();
        int[] self = {rank};
        Info none = MPI.INFO_NULL;
        ring(world.createDistGraph(self, ints(1), ints(next), none, false), false);
        ring(world.createDistGraph(self, ints(1), ints(next), ints(10 + rank), none, false), true);
        ring(world.createDistGraphAdjacent(ints(previous), ints(next), none, false), false);
        ring(
                world.createDistGraphAdjacent(
                        ints(previous), ints(10 + previous), ints(next), ints(10 + rank), none, false),
                true);
        fails(MPI.ERR_TOPOLOGY, "no topology", () -> world.neighborAllGather(self, 1, INT, self, 1, INT));
    }

    private void grid() throws MPIException {
        int[] lengths = new int[2];
        CartComm.createDims(4, lengths);
        CartComm grid = world.createCart(lengths, new boolean[] {true, false}, true);
        CartParms shape = grid.getTopo();
        same(MPI.CART, grid.getTopology());
        same(ints(2, 2, rank % 2), ints(shape.getDimCount(), shape.getDim(0), shape.getCoord(1)));
        that(shape.getPeriod(0) && !shape.getPeriod(1));
        same(ints(1, 0), grid.getCoords(2));
        same(3, grid.getRank(ints(-1, 1)));
        ShiftParms shift = grid.shift(1, 1);
        same(
                rank % 2 == 0 ? ints(MPI.PROC_NULL, next) : ints(previous, MPI.PROC_NULL),
                ints(shift.getRankSource(), shift.getRankDest()));
        same(rank < 3 ? rank : MPI.UNDEFINED, grid.map(ints(3), new boolean[1]));
        CommunicatorChapter.gathers(grid.sub(new boolean[] {true, false}), rank % 2, rank % 2 + 2);
        CommunicatorChapter.copies(grid, grid.iDup(), grid.dup(), grid.clone(), grid.dupWithInfo(MPI.INFO_NULL));
        fails(MPI.ERR_DIMS, "7", () -> CartComm.createDims(7, ints(2, 0)));
        grid.free();
    }

    private void neighbours(CartComm ring) throws MPIException {
        IntBuffer mine = buffer(rank, 10 + rank);
        int[] ones = {1, 1};
        int[] swapped = {1, 0};
        both(
                ints(previous, next),
                b -> ring.neighborAllGather(mine, 1, INT, b, 1, INT),
                b -> ring.iNeighborAllGather(mine, 1, INT, b, 1, INT));
        both(
                ints(next, previous),
                b -> ring.neighborAllGatherv(mine, 1, INT, b, ones, swapped, INT),
                b -> ring.iNeighborAllGatherv(mine, 1, INT, b, ones, swapped, INT));
        both(
                ints(10 + previous, next),
                b -> ring.neighborAllToAll(mine, 1, INT, b, 1, INT),
                b -> ring.iNeighborAllToAll(mine, 1, INT, b, 1, INT));
        both(
                ints(10 + next, previous),
                b -> ring.neighborAllToAllv(mine, ones, swapped, INT, b, ones, swapped, INT),
                b -> ring.iNeighborAllToAllv(mine, ones, swapped, INT, b, ones, swapped, INT));
        ring.free();
    }

    private void star() throws MPIException {
        GraphComm star = world.createGraph(ints(3, 4, 5, 6), ints(1, 2, 3, 0, 0, 0), false);
        GraphParms shape = star.getDims();
        same(ints(4, 6, 5, 3), ints(shape.getIndexCount(), shape.getEdgeCount(), shape.getIndex(2), shape.getEdge(2)));
        same(ints(1, 2, 3), star.getNeighbors(0));
        same(rank < 2 ? rank : MPI.UNDEFINED, star.map(ints(1, 2), ints(1, 0)));
        CommunicatorChapter.copies(star, star.iDup(), star.dup(), star.clone(), star.dupWithInfo(MPI.INFO_NULL));
        star.free();
    }

    private void ring(GraphComm ring, boolean weighted) throws MPIException {
        DistGraphNeighbors edges = ring.getDistGraphNeighbors();
        same(ints(1, 1), ints(edges.getInDegree(), edges.getOutDegree()));
        same(ints(previous, next), ints(edges.getSource(0), edges.getDestination(0)));
        same(weighted, edges.isWeighted());
        if (weighted) {
            same(ints(10 + previous, 10 + rank), ints(edges.getSourceWeight(0), edges.getDestinationWeight(0)));
        }
        IntBuffer heard = zeros(1);
        ring.neighborAllGather(ints(rank), 1, INT, heard, 1, INT);
        holds(heard, previous);
        ring.free();
    }
}
