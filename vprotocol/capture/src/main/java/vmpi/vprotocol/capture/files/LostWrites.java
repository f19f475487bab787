package vmpi.vprotocol.capture.files;

import static java.util.Objects.requireNonNull;

import java.nio.file.FileSystem;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import vmpi.vprotocol.log.FileRecord;
import vmpi.vprotocol.log.FileRecord.Kind;
import vmpi.vprotocol.store.JournalReader;

/**
 * Looks for writes that are in the log but not in the files. Writes that were still in the page cache are lost in a
 * power cut, or with a host that had not yet sent them to its file server.
 */
final class LostWrites {
    private LostWrites() {}

    /** A file that is shorter than this rank left it, and that no other rank has changed. */
    static Optional<Path> find(JournalReader reader, ChangesByOtherRanks otherRanks, FileSystem system) {
        Map<Long, Long> ends = new HashMap<>();
        Entries.forEach(reader, reader.gapEnd(), record -> {
            if (record.hasChanged()) {
                follow(record, ends);
            }
        });
        return Entries.paths(reader, ends.keySet(), system).entrySet().stream()
                .filter(file -> isShort(file.getValue(), requireNonNull(ends.get(file.getKey()))))
                .filter(file -> !otherRanks.anyOther(other -> takesAway(other, file.getKey())))
                .map(Map.Entry::getValue)
                .findFirst();
    }

    private static void follow(FileRecord change, Map<Long, Long> ends) {
        if (change.kind == Kind.WRITE) {
            ends.merge(change.stamp, change.extra, Math::max);
        } else if (change.kind == Kind.OPEN_TO_WRITE) {
            ends.put(change.path, change.value);
        } else {
            Long end = ends.remove(change.path);
            if (change.kind == Kind.RENAME) {
                ends.compute(change.place, (path, replaced) -> end);
            }
        }
    }

    private static boolean takesAway(FileRecord other, long path) {
        boolean keeps = other.kind == Kind.WRITE || (other.kind == Kind.OPEN_TO_WRITE && other.value > 0);
        return !keeps && ChangesByOtherRanks.touches(other, path);
    }

    /** If a file's folder is gone, the folder has been moved, and the file does not count as lost. */
    private static boolean isShort(Path path, long end) {
        FileFacts facts = FileFacts.of(path);
        return facts == null
                ? Files.isDirectory(path.resolveSibling("."))
                : facts.type() == FileFacts.Type.FILE && facts.size() < end;
    }
}
