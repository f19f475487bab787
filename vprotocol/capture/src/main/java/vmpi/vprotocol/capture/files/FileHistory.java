package vmpi.vprotocol.capture.files;

import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.List;
import java.util.Queue;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.agrona.BitUtil;
import org.agrona.collections.Long2LongHashMap;
import org.agrona.collections.Long2ObjectHashMap;
import org.agrona.collections.LongHashSet;
import org.jspecify.annotations.Nullable;
import vmpi.vprotocol.log.FileRecord;
import vmpi.vprotocol.log.FileRecord.Kind;
import vmpi.vprotocol.store.JournalReader;

/**
 * The file log of earlier processes, from which a replay takes each entry once. Threads reach their files in a
 * different order in each run, so an entry is found by its kind, path and offset; entries that are equal in those are
 * taken in order. Any thread may call it.
 */
final class FileHistory {
    private static final int MOST_BUCKETS = 1 << 21;
    private static final int BYTES_PER_BUCKET = 16;

    /** A bucket that has reached this count stays there. */
    private static final byte MANY = Byte.MAX_VALUE;

    /** A search keeps so many of the entries that it passes, since other threads are about to ask for them. */
    private static final int NEARBY = 1024;

    private final JournalReader reader;
    private final long end;
    private final Queue<FileRecord> afterTheJournal;

    /**
     * How many entries are left, by a hash of their key. This usually avoids scanning the log for an entry that does
     * not exist.
     */
    private byte[] left;

    private final Long2ObjectHashMap<ArrayDeque<FileRecord>> passed = new Long2ObjectHashMap<>();

    /** The positions beyond the cursor whose entries have been taken. */
    private final LongHashSet takenEarly = new LongHashSet();

    /** How many more bytes may be read without being kept. It is enough for each slot's runs to span the whole log. */
    private long lookAheadBytes;

    private final Retries retried = new Retries();
    private final Long2LongHashMap heldLocks = new Long2LongHashMap(-1);
    private long cursor;
    private long changesLeft;
    private long setUpEnd = -1;
    private volatile long entriesLeft;

    /** @param retries whether what led up to a failure is left out, so that it is tried again */
    FileHistory(JournalReader reader, long from, List<FileRecord> afterTheJournal, boolean retries) {
        this.reader = reader;
        this.cursor = from;
        this.end = reader.end();
        this.lookAheadBytes = FileSlots.COUNT * (end - from);
        this.afterTheJournal = new ArrayDeque<>(afterTheJournal);
        this.left = new byte
                [BitUtil.findNextPositivePowerOfTwo(
                        (int) Math.min(MOST_BUCKETS, 64 + (end - from) / BYTES_PER_BUCKET))];
        if (retries) {
            Entries.forEach(reader, from, record -> retried.see(record, false));
        }
        if (retried.any()) {
            Entries.forEach(reader, from, record -> retried.see(record, true));
        }
        Entries.forEach(reader, from, this::count);
        afterTheJournal.forEach(this::count);
    }

    /** The next such entry; null if there is none. */
    @Nullable
    FileRecord take(Kind kind, long path, long place) {
        return entriesLeft == 0 ? null : take(kind, key(kind, path, place));
    }

    synchronized byte[] body(FileRecord taken) {
        if (taken.position >= end || !reader.seek(taken.position)) {
            return Answer.DONE.bytes();
        }
        return Entries.body(reader);
    }

    boolean isUsedUp() {
        return entriesLeft == 0;
    }

    /** How many of the changes that were made have yet to be repeated. */
    synchronized long changesLeft() {
        return changesLeft;
    }

    /** The program has repeated all of a change that has been taken. */
    synchronized void repeated(FileRecord change) {
        changesLeft -= isRequired(change) ? 1 : 0;
    }

    /** The id of a path with a change that has not been repeated yet; 0 if the only such change is partly repeated. */
    synchronized long pathLeft() {
        return Stream.concat(
                        passed.values().stream().flatMap(ArrayDeque::stream),
                        Stream.ofNullable(lookAhead(FileHistory::isRequired)))
                .filter(FileHistory::isRequired)
                .min(Comparator.comparingLong(record -> record.position))
                .map(record -> record.path)
                .orElse(0L);
    }

    /** Whether no later entry releases this lock. */
    boolean isHeldAtTheEnd(FileRecord lock) {
        return heldLocks.get(key(Kind.LOCK, lock.path, lock.place)) == lock.position;
    }

    /** The position after the set-up's entries; -1 if the log does not say. */
    long setUpEnd() {
        return setUpEnd;
    }

    private synchronized @Nullable FileRecord take(Kind kind, long key) {
        if (left[bucket(key)] == 0) {
            return null;
        }
        ArrayDeque<FileRecord> earlier = passed.get(key);
        FileRecord found = earlier == null ? readOnTo(kind, key) : earlier.remove();
        if (earlier != null && earlier.isEmpty()) {
            passed.remove(key);
        }
        if (found != null) {
            tally(key, -1);
            left = entriesLeft == 0 ? new byte[1] : left;
        }
        return found;
    }

    /**
     * A run of writes, or a range of an input, is logged as it ends and asked for as it begins. All that lies in between would
     * fill the heap, and so would a search for an entry that does not exist.
     */
    private @Nullable FileRecord readOnTo(Kind kind, long key) {
        FileRecord record;
        for (long count = 1; (record = next()) != null && key(record) != key; count++) {
            pass(record);
            if (count == NEARBY && lookAheadBytes > 0) {
                FileRecord far = lookAhead(each -> key(each) == key);
                if (far == null) {
                    return null;
                } else if (kind == Kind.WRITE || kind == Kind.INPUT) {
                    if (!afterTheJournal.remove(far)) {
                        takenEarly.add(far.position);
                    }
                    return far;
                }
            }
        }
        return record;
    }

    /** The first such entry beyond the cursor, which stays where it is. */
    private @Nullable FileRecord lookAhead(Predicate<FileRecord> wanted) {
        for (long at = cursor; reader.retainedFrom(at) < end && reader.seek(at); at = reader.next()) {
            FileRecord record = FileRecord.decode(reader.head(), reader.position());
            lookAheadBytes -= reader.next() - record.position;
            if (wanted.test(record) && isReplayed(record) && !takenEarly.contains(record.position)) {
                return record;
            }
        }
        return afterTheJournal.stream().filter(wanted).findFirst().orElse(null);
    }

    private synchronized void tally(long key, int change) {
        int bucket = bucket(key);
        left[bucket] = left[bucket] == MANY ? MANY : (byte) (left[bucket] + change);
        entriesLeft = entriesLeft + change;
    }

    private void pass(FileRecord record) {
        passed.computeIfAbsent(key(record), key -> new ArrayDeque<>(1)).add(record);
    }

    private @Nullable FileRecord next() {
        while (reader.retainedFrom(cursor) < end && reader.seek(cursor)) {
            FileRecord record = FileRecord.decode(reader.head(), reader.position());
            cursor = reader.next();
            if (isReplayed(record) && !takenEarly.remove(record.position)) {
                return record;
            }
        }
        return afterTheJournal.poll();
    }

    private synchronized void count(FileRecord record) {
        if (record.kind == Kind.SET_UP_END) {
            setUpEnd = reader.next();
        } else if (isReplayed(record)) {
            tally(key(record), 1);
            changesLeft += isRequired(record) ? 1 : 0;
            if (record.kind == Kind.LOCK && record.extra != 0) {
                heldLocks.put(key(record), record.position);
            } else if (record.kind == Kind.UNLOCK) {
                heldLocks.remove(key(Kind.LOCK, record.path, record.place));
            }
        }
    }

    private boolean isReplayed(FileRecord record) {
        return switch (record.kind) {
            case NAME, SET_UP_END, FAILURE -> false;
            default -> !retried.isRetried(record);
        };
    }

    private int bucket(long key) {
        return (int) (key >>> 16) & (left.length - 1);
    }

    private static boolean isRequired(FileRecord record) {
        return record.hasChanged() && !record.optional;
    }

    private static long key(FileRecord record) {
        return key(record.kind, record.path, record.place);
    }

    private static long key(Kind kind, long path, long place) {
        return FileName.mix(path * 16 + kind.code(), place) << 16 ^ place;
    }
}
