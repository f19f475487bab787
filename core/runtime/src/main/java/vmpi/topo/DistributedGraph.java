package vmpi.topo;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import vmpi.error.ErrorClass;
import vmpi.handle.Arguments;

/** A graph of which each rank knows its own edges. In a graph without weights, every edge weighs 1. */
public record DistributedGraph(List<Edge> in, List<Edge> out, boolean isWeighted) implements Topology {
    /** An edge, by the rank at its other end. */
    public record Edge(int rank, int weight) {}

    /** Checks and pairs the first {@code count} ranks and weights, in a communicator of {@code size}. */
    public static List<Edge> edges(int[] ranks, int @Nullable [] weights, int count, int size) {
        Arguments.atLeast(ranks, count, "the ranks");
        List<Edge> edges = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            int weight = weights == null ? 1 : Arguments.atLeast(weights, count, "the weights")[i];
            Arguments.notNegative(weight, ErrorClass.ARG, "a weight");
            edges.add(new Edge(Arguments.below(ranks[i], size, ErrorClass.RANK, "the end of an edge"), weight));
        }
        return edges;
    }

    @Override
    public int kind() {
        return 3;
    }

    @Override
    public int[] sources(int rank) {
        return in.stream().mapToInt(Edge::rank).toArray();
    }

    @Override
    public int[] destinations(int rank) {
        return out.stream().mapToInt(Edge::rank).toArray();
    }
}
