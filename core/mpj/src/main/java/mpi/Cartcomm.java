package mpi;

import vmpi.comm.Topologies;
import vmpi.topo.Grid;

/** A communicator whose ranks form a grid, in row-major order. */
public class Cartcomm extends Intracomm {
    Cartcomm() {}

    /** Replaces the zeros of {@code dims}, as evenly as it can, to give a grid of {@code nnodes}. */
    public static void Dims_create(int nnodes, int[] dims) throws MPIException {
        Calls.run(world -> Grid.balance(nnodes, dims));
    }

    /** The grid's shape, and this process's place. */
    public CartParms Get() throws MPIException {
        return call(c -> new CartParms(c.topology(Grid.class), c.rank()));
    }

    /** The rank at these coordinates, which wrap round in a periodic dimension. */
    public int Rank(int[] coords) throws MPIException {
        return call(c -> c.topology(Grid.class).rankAt(coords));
    }

    /** A rank's coordinates. */
    public int[] Coords(int rank) throws MPIException {
        return call(c -> c.topology(Grid.class).coordinates(rank));
    }

    /** The ranks that lie {@code disp} before and after this one, along a dimension. */
    public ShiftParms Shift(int direction, int disp) throws MPIException {
        return call(c -> new ShiftParms(c.topology(Grid.class), c.rank(), direction, disp));
    }

    /** Collective: the grid of the dimensions that remain, through this process. */
    public Cartcomm Sub(boolean[] remain_dims) throws MPIException {
        return call(c -> bound(new Cartcomm(), Topologies.slice(c, remain_dims)));
    }

    /** This process's rank in such a grid, or {@link MPI#UNDEFINED}. */
    public int Map(int[] dims, boolean[] periods) throws MPIException {
        return call(c -> Numbers.out(Topologies.map(c, new Grid(dims, periods, c.size()).size())));
    }

    @Override
    public int Topo_test() throws MPIException {
        return MPI.CART;
    }

    @Override
    public Object clone() throws MPIException {
        return duplicateAs(new Cartcomm());
    }

    @Override
    int partner(int rank) {
        return super.partner(rank == MPI.UNDEFINED ? MPI.PROC_NULL : rank);
    }
}
