package mpi;

/** The shape of a graph, as {@link Intracomm#Create_graph} takes it. */
public class GraphParms {
    /** Entry {@code i} counts the edges of ranks 0 to {@code i}. */
    public int[] index = {};
    /** The other end of each edge. */
    public int[] edges = {};

    /** A graph with no node. */
    public GraphParms() {}
}
