package vmpi.topo;

import java.util.Arrays;
import vmpi.error.ErrorClass;
import vmpi.handle.Arguments;

/** A graph that every rank knows whole. Entry {@code i} of the index counts the edges of ranks 0 to {@code i}. */
public final class Graph implements Topology {
    private final int[] index;
    private final int[] edges;

    /** A graph that {@code available} processes can fill. */
    public Graph(int[] index, int[] edges, int available) {
        this.index = Arguments.present(index, "the index").clone();
        if (index.length > available) {
            throw ErrorClass.ARG.error(
                    "a graph of " + index.length + " nodes cannot be made from " + available + " processes");
        }
        int total = 0;
        for (int end : index) {
            Arguments.notNegative((long) end - total, ErrorClass.ARG, "the degree of a node");
            total = end;
        }
        this.edges = Arrays.copyOf(Arguments.atLeast(edges, total, "the edges"), total);
        for (int edge : this.edges) {
            Arguments.below(edge, index.length, ErrorClass.RANK, "the end of an edge");
        }
    }

    @Override
    public int kind() {
        return 2;
    }

    /** Here {@code rank} may be any rank. */
    @Override
    public int[] sources(int rank) {
        Arguments.below(rank, index.length, ErrorClass.RANK, "the rank");
        return Arrays.copyOfRange(edges, rank == 0 ? 0 : index[rank - 1], index[rank]);
    }

    public int size() {
        return index.length;
    }

    public int[] index() {
        return index.clone();
    }

    public int[] edges() {
        return edges.clone();
    }
}
