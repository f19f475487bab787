package vmpi.vprotocol.capture.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import vmpi.memory.Region;
import vmpi.vprotocol.log.FileRecord;
import vmpi.vprotocol.log.FileRecord.Kind;
import vmpi.vprotocol.store.JournalReader;

/** Scans a whole file log, for the rare questions that need that. */
final class Entries {
    private Entries() {}

    static boolean any(JournalReader reader, long from, Predicate<FileRecord> wanted) {
        for (long position = from; reader.seek(position); position = reader.next()) {
            if (wanted.test(FileRecord.decode(reader.head(), reader.position()))) {
                return true;
            }
        }
        return false;
    }

    /** While {@code action} runs, the reader is at its entry. */
    static void forEach(JournalReader reader, long from, Consumer<FileRecord> action) {
        for (long position = from; reader.seek(position); position = reader.next()) {
            action.accept(FileRecord.decode(reader.head(), reader.position()));
        }
    }

    static byte[] body(JournalReader reader) {
        byte[] bytes = new byte[Math.toIntExact(reader.bodyLength())];
        reader.readBody(Region.of(bytes));
        return bytes;
    }

    /** The paths that the log has for some ids. */
    static Map<Long, Path> paths(JournalReader reader, Set<Long> ids, FileSystem system) {
        Map<Long, Path> paths = new HashMap<>();
        forEach(reader, 0, record -> {
            if (record.kind == Kind.NAME && ids.contains(record.path)) {
                paths.put(record.path, path(new String(body(reader), UTF_8), system));
            }
        });
        return paths;
    }

    static Path path(String uri, FileSystem system) {
        return system.provider().getPath(URI.create(uri));
    }
}
