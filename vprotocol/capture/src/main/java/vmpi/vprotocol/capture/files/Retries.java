package vmpi.vprotocol.capture.files;

import java.util.ArrayList;
import java.util.List;
import org.agrona.collections.Long2LongHashMap;
import vmpi.vprotocol.log.FileRecord;
import vmpi.vprotocol.log.FileRecord.Kind;

/**
 * What led up to the failures of a rank's processes. A job that ended over a missing input or a full disk is resumed once
 * that has been mended, and must then not be given the same answers again. So between a failure and the last MPI call
 * before it, whatever failed is tried anew, and so is whatever was looked at after the last change.
 */
final class Retries {
    private record Stretch(long afterLastCall, long afterLastChange, long end) {
        boolean holds(FileRecord record) {
            return record.position >= afterLastCall && record.position < end;
        }
    }

    private final List<Stretch> stretches = new ArrayList<>();

    /** By path, the position of its last change, among the entries of all stretches. */
    private final Long2LongHashMap lastChange = new Long2LongHashMap(-1);

    private long afterLastChange;

    /** Takes the entries in order, and if there are {@link #any} failures, takes them again. */
    void see(FileRecord record, boolean again) {
        if (!again && record.kind == Kind.FAILURE) {
            stretches.add(new Stretch(record.place, afterLastChange, record.position));
        } else if (!again && record.hasChanged() && record.kind != Kind.WRITE) {
            afterLastChange = record.position + 1;
        } else if (again && record.hasChanged() && stretches.stream().anyMatch(stretch -> stretch.holds(record))) {
            lastChange.put(record.path, record.position);
        }
    }

    boolean any() {
        return !stretches.isEmpty();
    }

    /** A failure that the program went on to mend itself, as by making a missing folder, stays as it was. */
    boolean isRetried(FileRecord record) {
        for (Stretch stretch : stretches) {
            if (stretch.holds(record)) {
                boolean looks = !record.kind.changes() && record.kind != Kind.LOCK && record.kind != Kind.UNLOCK;
                boolean mended = record.kind != Kind.WRITE && lastChange.get(record.path) > record.position;
                if ((record.failed && !mended) || (looks && record.position >= stretch.afterLastChange)) {
                    return true;
                }
            }
        }
        return false;
    }
}
