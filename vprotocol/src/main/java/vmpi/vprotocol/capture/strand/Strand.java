package vmpi.vprotocol.capture.strand;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/**
 * A thread or a task, known by its descent: which strand made it, at which line, and for which time. That is the same in
 * every run, whatever the scheduler does. One thread at a time uses it.
 */
public final class Strand {
    private static final long GOLDEN_GAMMA = 0x9E3779B97F4A7C15L;
    private static final int ID_BITS = 48;

    final long id;
    final Series[] series = new Series[ClockKind.values().length];
    private final Map<Long, Long> children = new HashMap<>();
    private long draws;

    Strand(long id) {
        this.id = id;
        reset();
    }

    /** The next strand that this one makes at {@code site}. */
    public Strand child(long site) {
        return new Strand(mix(mix(id + mix(site)) + children.merge(site, 1L, Long::sum)));
    }

    @SuppressWarnings("EnumOrdinal")
    Series series(ClockKind kind) {
        return series[kind.ordinal()];
    }

    long nextDraw() {
        return ++draws;
    }

    /** The next value of this strand's SplitMix64 generator. */
    long nextLong(long seed) {
        return mix(mix(seed + id) + nextDraw() * GOLDEN_GAMMA);
    }

    void write(DataOutput out) throws IOException {
        out.writeLong(draws);
        out.writeInt(children.size());
        for (Map.Entry<Long, Long> site : children.entrySet()) {
            out.writeLong(site.getKey());
            out.writeLong(site.getValue());
        }
        for (Series one : series) {
            out.writeLong(one.count);
            out.writeLong(one.value);
        }
    }

    void read(DataInput in) throws IOException {
        reset();
        draws = in.readLong();
        for (int sites = in.readInt(); sites > 0; sites--) {
            children.put(in.readLong(), in.readLong());
        }
        for (Series one : series) {
            one.count = in.readLong();
            one.value = in.readLong();
        }
    }

    private void reset() {
        children.clear();
        for (int kind = 0; kind < series.length; kind++) {
            series[kind] = new Series(mix(id + kind + 1) >>> (Long.SIZE - ID_BITS));
        }
    }

    private static long mix(long value) {
        long z = (value ^ (value >>> 30)) * 0xBF58476D1CE4E5B9L;
        z = (z ^ (z >>> 27)) * 0x94D049BB133111EBL;
        return z ^ (z >>> 31);
    }
}
