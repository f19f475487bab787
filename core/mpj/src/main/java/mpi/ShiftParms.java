package mpi;

import vmpi.topo.Grid;

/**
 * The two neighbours in a shift. Beyond the edge of a grid there is {@link MPI#UNDEFINED}, as under MPJ Express, and a
 * {@link Cartcomm} takes that for {@link MPI#PROC_NULL}.
 */
public class ShiftParms {
    /** The rank to receive from. */
    public int rank_source;
    /** The rank to send to. */
    public int rank_dest;

    ShiftParms(Grid grid, int rank, int dimension, long distance) {
        this.rank_source = Math.max(MPI.UNDEFINED, grid.shifted(rank, dimension, -distance));
        this.rank_dest = Math.max(MPI.UNDEFINED, grid.shifted(rank, dimension, distance));
    }
}
