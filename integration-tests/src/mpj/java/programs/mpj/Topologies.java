package programs.mpj;

import mpi.CartParms;
import mpi.Cartcomm;
import mpi.GraphParms;
import mpi.Graphcomm;
import mpi.ShiftParms;

/** Grids and graphs. */
final class Topologies extends Chapter {
    @Override
    void run() {
        Cartcomm grid = world.Create_cart(ints(2, 2), new boolean[] {true, false}, false);
        CartParms shape = grid.Get();
        notes.add(shape.dims, shape.periods, shape.coords, grid.Topo_test(), grid.Rank(ints(1, 0)), grid.Coords(3))
                .print("grid");
        for (int direction = 0; direction < 2; direction++) {
            ShiftParms shift = grid.Shift(direction, 1);
            notes.add(shift.rank_source, shift.rank_dest);
        }
        notes.add(Communicators.members(grid.Sub(new boolean[] {false, true}))).print("Shift and Sub");
        Graphcomm star = world.Create_graph(ints(3, 4, 5, 6), ints(1, 2, 3, 0, 0, 0), false);
        GraphParms edges = star.Get();
        notes.add(edges.index, edges.edges, star.Neighbours(rank), star.Topo_test())
                .print("graph");
    }
}
