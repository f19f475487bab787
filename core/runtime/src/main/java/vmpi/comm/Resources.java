package vmpi.comm;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/** The live resources of one rank, numbered in the order in which they were made. */
public final class Resources {
    private final NavigableMap<Long, Resource> live = new TreeMap<>();
    private long made;
    private long madeInSetUp = Long.MAX_VALUE;

    /** Returns the number with which to {@link #remove} the resource. */
    public long add(Resource resource) {
        live.put(made, resource);
        return made++;
    }

    public void remove(long number) {
        live.remove(number);
    }

    void endSetUp() {
        madeInSetUp = made;
        live.values().forEach(Resource::endSetUp);
    }

    void pause() {
        live.values().forEach(Resource::pause);
    }

    Optional<String> obstacle() {
        Map.Entry<Long, Resource> late = live.lastEntry();
        if (late != null && late.getKey() >= madeInSetUp) {
            return Optional.of(late.getValue().describe() + " that was made after the set-up is still alive");
        }
        return live.values().stream()
                .flatMap(resource -> resource.obstacle().stream())
                .findFirst();
    }

    void save(DataOutput out) throws IOException {
        out.writeInt(live.size());
        for (Map.Entry<Long, Resource> entry : live.entrySet()) {
            out.writeLong(entry.getKey());
            entry.getValue().save(out);
        }
    }

    /** Discards what the set-up has rebuilt and the program had freed before the checkpoint. */
    void restore(DataInput in) throws IOException {
        NavigableMap<Long, Resource> unclaimed = new TreeMap<>(live);
        for (int left = in.readInt(); left > 0; left--) {
            Resource resource = unclaimed.remove(in.readLong());
            if (resource == null) {
                throw new IOException("it holds a communicator, window or file that this set-up has not made");
            }
            resource.restore(in);
        }
        unclaimed.descendingMap().values().forEach(Resource::discard);
    }

    void discardAll() {
        while (!live.isEmpty()) {
            live.pollLastEntry().getValue().discard();
        }
    }
}
