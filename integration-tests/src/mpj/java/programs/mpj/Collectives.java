package programs.mpj;

import java.lang.reflect.Array;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import mpi.Datatype;
import mpi.MPI;

/** The collectives that move data, first of numbers and then of objects. */
final class Collectives extends Chapter {
    private static final int[] COUNTS = {1, 2, 1, 1};
    private static final int[] PLACES = {4, 0, 3, 2};
    private static final int[] ONES = {1, 1, 1, 1};
    private static final int[] BACKWARDS = {3, 2, 1, 0};

    @Override
    void run() {
        results(MPI.INT, 0).forEach((name, result) -> notes.add(result).print(name + " of numbers"));
        results(MPI.OBJECT, 0).forEach((name, result) -> notes.add(result).print(name + " of objects"));
    }

    /**
     * What each call leaves from an offset on. MPJ Express ignores some offsets, and uses the receive buffer of a rank
     * that is not the root as scratch space.
     */
    Map<String, List<Object>> results(Datatype type, int at) {
        Map<String, BiConsumer<Object, Object>> calls = new LinkedHashMap<>();
        int own = COUNTS[rank];
        calls.put("Bcast", (out, in) -> world.Bcast(in, at, 2, type, 2));
        calls.put(
                "Gather",
                (out, in) -> world.Gather(out, at, 1, type, rank == 3 ? in : fresh(type, at), at, 1, type, 3));
        calls.put("Gatherv", (out, in) -> world.Gatherv(out, at, own, type, in, at, COUNTS, PLACES, type, 0));
        calls.put("Scatter", (out, in) -> world.Scatter(out, at, 1, type, in, at, 1, type, 1));
        calls.put("Scatterv", (out, in) -> world.Scatterv(out, at, COUNTS, PLACES, type, in, at, own, type, 2));
        calls.put("Allgather", (out, in) -> world.Allgather(out, at, 1, type, in, at, 1, type));
        calls.put("Allgatherv", (out, in) -> world.Allgatherv(out, at, own, type, in, at, COUNTS, PLACES, type));
        calls.put("Alltoall", (out, in) -> world.Alltoall(out, at, 1, type, in, at, 1, type));
        calls.put(
                "Alltoallv",
                (out, in) -> world.Alltoallv(out, at, ONES, BACKWARDS, type, in, at, ONES, BACKWARDS, type));
        Map<String, List<Object>> results = new LinkedHashMap<>();
        calls.forEach((name, call) -> {
            Object in = fresh(type, at);
            call.accept(fresh(type, at), in);
            results.put(
                    name,
                    IntStream.range(at, at + 5).mapToObj(i -> Array.get(in, i)).toList());
        });
        return results;
    }

    private Object fresh(Datatype type, int offset) {
        IntStream values = IntStream.range(100 * rank - offset, 100 * rank + 5);
        return type == MPI.INT ? values.toArray() : values.boxed().toArray();
    }
}
