package vmpi.vprotocol.capture.strand;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A thread, a task or a class initialiser. A thread or task is identified by its parent, the site at which that made it,
 * and a count; an initialiser by its class. That is the same in every run, whatever the scheduler does. One thread at a
 * time uses a strand.
 */
public final class Strand {
    /** The site at which fork-join tasks are made. */
    public static final long FORKED = 1;

    private static final int CLOCKS = ClockKind.values().length;
    private static final Series[] NO_SERIES = {};
    private static final Series UNREAD = new Series(0, 0, false);

    private final long id;

    /** Whether it runs again after a jump to a checkpoint, so that its readings must outlast trimming. */
    private final boolean lasting;

    /** Whether it has been restored from a checkpoint, or descends from a strand that had been. */
    private boolean afterJump;

    /** The count for {@link #FORKED}. Most tasks of a recursion need no other, and so no {@link Counts}. */
    private long forks;

    private Series[] series = NO_SERIES;
    private @Nullable Counts counts;
    private @Nullable Draws draws;

    /** While it runs ahead of a jump: a strand that has taken as many readings as the log holds for that time. */
    private @Nullable Strand limits;

    Strand(long id, boolean lasting, boolean afterJump) {
        this.id = id;
        this.lasting = lasting;
        this.afterJump = afterJump;
    }

    public long id() {
        return id;
    }

    /** The next strand that this one makes at {@code site}. */
    public Strand child(long site) {
        return new Strand(next(site), false, afterJump);
    }

    /** The next number in this strand's sequence for {@code key}. It is the same in every job, and not secret. */
    public long next(long key) {
        return nth(id, key, key == FORKED ? ++forks : counts().next(key));
    }

    static long nth(long id, long key, long count) {
        return mix(mix(id + mix(key)) + count);
    }

    void joinAfterJump() {
        afterJump = true;
    }

    boolean isAfterJump() {
        return afterJump;
    }

    /** Its readings of one source. The clocks have the first keys, in the order of {@link ClockKind}. */
    Series series(long key) {
        Series found = find(series, key);
        if (found != null) {
            return found;
        }
        Series added = new Series(key, mix(id + key + 1), lasting);
        Series[] more = Arrays.copyOf(series, series.length + 1);
        more[more.length - 1] = added;
        series = more;
        return added;
    }

    List<Series> allSeries() {
        // Another thread may see the array before its last element.
        return Arrays.stream(series).filter(Objects::nonNull).toList();
    }

    Draws draws() {
        if (draws == null) {
            draws = new Draws();
        }
        return draws;
    }

    boolean isLasting() {
        return lasting;
    }

    boolean isUnused() {
        return drawn() == 0 && forks == 0 && counts == null && series.length == 0;
    }

    /** Until the next {@link #load}, readings beyond those that this state has taken are not logged. */
    void logOnlyUpTo(byte[] state) {
        limits = new Strand(id, lasting, afterJump);
        limits.load(state);
    }

    /** Whether its next reading of this source belongs in the log. */
    boolean logs(long key) {
        return limits == null || series(key).count < limits.series(key).count;
    }

    /**
     * The draws, the counts, each clock's series, and to the end the other series, each after its key. It changes nothing,
     * so another thread may ask for it.
     */
    byte[] savedState() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            out.writeLong(drawn());
            Objects.requireNonNullElseGet(counts, Counts::new).write(out, FORKED, forks);
            Series[] all = allSeries().toArray(NO_SERIES);
            for (int clock = 0; clock < CLOCKS; clock++) {
                Objects.requireNonNullElse(find(all, clock), UNREAD).write(out);
            }
            for (Series one : all) {
                if (one.key >= CLOCKS) {
                    out.writeLong(one.key);
                    one.write(out);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    /** An empty state, which format 1 has under {@code sender-based}, changes nothing. */
    void load(byte[] state) {
        if (state.length == 0) {
            return;
        }
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(state))) {
            limits = null;
            series = NO_SERIES;
            draws().skipTo(in.readLong());
            counts = Counts.read(in);
            forks = counts.take(FORKED);
            for (int clock = 0; clock < CLOCKS; clock++) {
                series(clock).read(in);
            }
            while (in.available() > 0) {
                series(in.readLong()).read(in);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static @Nullable Series find(Series[] all, long key) {
        for (Series one : all) {
            if (one.key == key) {
                return one;
            }
        }
        return null;
    }

    /** SplitMix64's finaliser, which spreads any difference over all the bits. */
    public static long mix(long value) {
        long z = (value ^ (value >>> 30)) * 0xBF58476D1CE4E5B9L;
        z = (z ^ (z >>> 27)) * 0x94D049BB133111EBL;
        return z ^ (z >>> 31);
    }

    /** A key or site for a name. It is never that of a clock, and seldom that of another name. */
    public static long keyOf(String name) {
        return (long) (name.length() + 1) << Integer.SIZE | Integer.toUnsignedLong(name.hashCode());
    }

    private long drawn() {
        return draws == null ? 0 : draws.count();
    }

    private Counts counts() {
        if (counts == null) {
            counts = new Counts();
        }
        return counts;
    }
}
