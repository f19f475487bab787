package vmpi.mpj;

import java.lang.reflect.Array;
import java.util.Arrays;
import vmpi.comm.Communicator;
import vmpi.handle.Arguments;

/** The collectives that reduce slices. Objects are gathered, and then combined in rank order. */
public record Folds(Communicator comm, Slice out, Slice in) {
    public void reduce(int count, Combiner combiner, int root) {
        if (out.isParcel()) {
            Combiner.Function function = combiner.onObjects();
            byte[][] parcels = parcels().gather(out.encode(count), root);
            if (comm.rank() == root) {
                in.store(fold(function, parcels, count).objects(count), count);
            }
        } else {
            Object from = out.memory();
            Object into = comm.rank() == root ? in.memoryBeside(out, from) : null;
            comm.collectives()
                    .blocking()
                    .reduce(from, into, count, out.map(), combiner.operator(), root)
                    .run();
        }
    }

    public void allReduce(int count, Combiner combiner) {
        if (out.isParcel()) {
            in.store(foldFirst(combiner, comm.size(), count).objects(count), count);
        } else {
            Object from = out.memory();
            comm.collectives()
                    .blocking()
                    .allReduce(from, in.memoryBeside(out, from), count, out.map(), combiner.operator())
                    .run();
        }
    }

    public void scan(int count, Combiner combiner) {
        if (out.isParcel()) {
            in.store(foldFirst(combiner, comm.rank() + 1, count).objects(count), count);
        } else {
            Object from = out.memory();
            comm.collectives()
                    .blocking()
                    .scan(from, in.memoryBeside(out, from), count, out.map(), combiner.operator())
                    .run();
        }
    }

    public void reduceScatter(int[] counts, Combiner combiner) {
        if (out.isParcel()) {
            int own = Arguments.atLeast(counts, comm.size(), "the counts")[comm.rank()];
            Slice result = foldFirst(
                    combiner, comm.size(), Arrays.stream(counts, 0, comm.size()).sum());
            in.store(result.skip(Arrays.stream(counts, 0, comm.rank()).sum()).objects(own), own);
        } else {
            comm.collectives()
                    .blocking()
                    .reduceScatter(out.memory(), in.memory(), counts, out.map(), combiner.operator())
                    .run();
        }
    }

    private Slice foldFirst(Combiner combiner, int ranks, int count) {
        Combiner.Function function = combiner.onObjects();
        return fold(function, Arrays.copyOf(parcels().allGather(out.encode(count)), ranks), count);
    }

    private Slice fold(Combiner.Function function, byte[][] parcels, int count) {
        Slice result = unpacked(parcels[parcels.length - 1], count);
        for (int rank = parcels.length - 2; rank >= 0; rank--) {
            function.call(unpacked(parcels[rank], count).array(), result.array(), count);
        }
        return result;
    }

    /** The items in a new array of the class that the program uses. */
    private Slice unpacked(byte[] parcel, int count) {
        int length = count == 0 ? 0 : Math.toIntExact(out.map().end(count) / Kind.OBJECT.bytes());
        Slice items = new Slice(Array.newInstance(out.array().getClass().getComponentType(), length), 0, out.type());
        items.decode(parcel, count);
        return items;
    }

    private Parcels parcels() {
        return new Parcels(comm.collectives(), comm.size());
    }
}
