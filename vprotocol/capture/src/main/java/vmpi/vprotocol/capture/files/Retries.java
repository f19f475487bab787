package vmpi.vprotocol.capture.files;

import java.util.ArrayList;
import java.util.List;
import org.agrona.collections.Long2LongHashMap;
import vmpi.vprotocol.log.FileRecord;
import vmpi.vprotocol.log.FileRecord.Kind;

/**
 * Decides which logged file operations a resumed job makes again. A job that failed over a missing input or a full disk
 * is resumed after the user has fixed that, and must not be given the logged failure again. So between the last MPI
 * call and the failure, every failed operation is made again, and so is every query after the last change to its path.
 */
final class Retries {
    private record Span(long afterLastCall, long afterLastChange, long end) {
        boolean holds(FileRecord record) {
            return record.position >= afterLastCall && record.position < end;
        }
    }

    private final List<Span> spans = new ArrayList<>();

    /** By path, the position of its last change that precedes a failure. */
    private final Long2LongHashMap lastChange = new Long2LongHashMap(-1);

    private long afterLastChange;

    /** Is given all entries in order. If there are {@link #any} failures, it must be given them a second time. */
    void see(FileRecord record, boolean again) {
        if (!again && record.kind == Kind.FAILURE) {
            spans.add(new Span(record.place, afterLastChange, record.position));
        } else if (!again && record.hasChanged() && record.kind != Kind.WRITE) {
            afterLastChange = record.position + 1;
        } else if (again && record.hasChanged() && spans.stream().anyMatch(span -> span.holds(record))) {
            lastChange.put(record.path, record.position);
        }
    }

    boolean any() {
        return !spans.isEmpty();
    }

    /** A failure that the program itself went on to fix, as by making a missing folder, is replayed as logged. */
    boolean isRetried(FileRecord record) {
        for (Span span : spans) {
            if (span.holds(record)) {
                boolean looks = !record.kind.changes() && record.kind != Kind.LOCK && record.kind != Kind.UNLOCK;
                boolean mended = record.kind != Kind.WRITE && lastChange.get(record.path) > record.position;
                if ((record.failed && !mended) || (looks && record.position >= span.afterLastChange)) {
                    return true;
                }
            }
        }
        return false;
    }
}
