package vmpi.coll;

import org.jspecify.annotations.Nullable;
import vmpi.datatype.Access;
import vmpi.datatype.TypeMap;
import vmpi.handle.Arguments;
import vmpi.jit.DontInline;
import vmpi.memory.Element;
import vmpi.memory.Region;

/** One view for each rank of a collective. The methods that fill it check every argument. Reusable. */
final class Blocks {
    private final Schedule schedule;
    private Region[] views = {};
    private int size;

    Blocks(Schedule schedule) {
        this.schedule = schedule;
    }

    Region get(int rank) {
        return views[rank];
    }

    /** The block that is {@code distance} after that of {@code rank}, around the ring. */
    Region after(int rank, int distance) {
        return views[Math.floorMod(rank + distance, size)];
    }

    int size() {
        return size;
    }

    long totalBytes() {
        long bytes = 0;
        for (int i = 0; i < size; i++) {
            bytes += views[i].length();
        }
        return bytes;
    }

    /** {@code count} items for each rank, one block after another. */
    @DontInline
    Blocks uniform(Access access, @Nullable Object buffer, int count, TypeMap type, int ranks) {
        size = 0;
        for (int i = 0; i < ranks; i++) {
            add(schedule.view(access, buffer, type.displacement((long) i * count), count, type));
        }
        return this;
    }

    /** Blocks whose displacements count extents of the type. */
    Blocks varying(Access access, @Nullable Object buffer, int[] counts, int[] displacements, TypeMap type, int ranks) {
        checkLengths(counts, displacements, ranks);
        size = 0;
        for (int i = 0; i < ranks; i++) {
            add(schedule.view(access, buffer, type.displacement(displacements[i]), counts[i], type));
        }
        return this;
    }

    /** Blocks with a type each, whose displacements count bytes. */
    Blocks typed(
            Access access, @Nullable Object buffer, int[] counts, int[] displacements, TypeMap[] types, int ranks) {
        checkLengths(counts, displacements, ranks);
        Arguments.requireLength(types.length, ranks, "the types");
        size = 0;
        for (int i = 0; i < ranks; i++) {
            add(
                    counts[i] == 0
                            ? schedule.nothing()
                            : schedule.view(access, buffer, displacements[i], counts[i], types[i]));
        }
        return this;
    }

    /** The same data for every rank. */
    Blocks repeated(Region data, int ranks) {
        size = 0;
        for (int i = 0; i < ranks; i++) {
            add(data);
        }
        return this;
    }

    /** Cuts contiguous data into nearly equal blocks of whole items. */
    Blocks split(Region data, long itemBytes, int ranks) {
        long items = data.length() == 0 ? 0 : data.length() / itemBytes;
        size = 0;
        for (int i = 0; i < ranks; i++) {
            long first = items * i / ranks;
            add(schedule.slice(data, first * itemBytes, (items * (i + 1) / ranks - first) * itemBytes));
        }
        return this;
    }

    /** Cuts contiguous data into blocks of the given numbers of items. */
    Blocks split(Region data, long itemBytes, int[] counts, int ranks) {
        size = 0;
        long from = 0;
        for (int i = 0; i < ranks; i++) {
            add(schedule.slice(data, from, counts[i] * itemBytes));
            from += counts[i] * itemBytes;
        }
        return this;
    }

    /** Cuts contiguous data into blocks as long as those of {@code model}. */
    Blocks splitLike(Region data, Blocks model) {
        size = 0;
        long from = 0;
        for (int i = 0; i < model.size(); i++) {
            add(schedule.slice(data, from, model.get(i).length()));
            from += model.get(i).length();
        }
        return this;
    }

    /** Replaces the blocks with copies, so that receiving into the same buffer cannot change what is sent. */
    void detach() {
        Region copies = schedule.temporary(totalBytes(), Element.BYTE);
        long from = 0;
        for (int i = 0; i < size; i++) {
            Region copy = schedule.slice(copies, from, views[i].length()).as(views[i].element());
            schedule.copy(views[i], copy);
            views[i] = copy;
            from += copy.length();
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private void add(Region view) {
        if (size == views.length) {
            views = ArrayGrowth.of(views, schedule::nothing);
        }
        if (views[size] != view) {
            views[size] = view;
        }
        size++;
    }

    private static void checkLengths(int[] counts, int[] displacements, int ranks) {
        Arguments.atLeast(counts, ranks, "the counts");
        Arguments.atLeast(displacements, ranks, "the displacements");
    }
}
