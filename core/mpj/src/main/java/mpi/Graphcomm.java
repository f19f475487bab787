package mpi;

import vmpi.comm.Topologies;
import vmpi.topo.Graph;

/** A communicator whose ranks form a graph. */
public class Graphcomm extends Intracomm {
    Graphcomm() {}

    /** The graph's shape. */
    public GraphParms Get() throws MPIException {
        Graph graph = call(c -> c.topology(Graph.class));
        GraphParms shape = new GraphParms();
        shape.index = graph.index();
        shape.edges = graph.edges();
        return shape;
    }

    /** The other ends of a rank's edges. */
    public int[] Neighbours(int rank) throws MPIException {
        return call(c -> c.topology(Graph.class).sources(rank));
    }

    /** This process's rank in such a graph, or {@link MPI#UNDEFINED}. */
    public int Map(int[] index, int[] edges) throws MPIException {
        return call(c -> Numbers.out(Topologies.map(c, new Graph(index, edges, c.size()).size())));
    }

    @Override
    public int Topo_test() throws MPIException {
        return MPI.GRAPH;
    }

    @Override
    public Object clone() throws MPIException {
        return duplicateAs(new Graphcomm());
    }
}
