package vmpi.job;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.agrona.DirectBuffer;
import org.agrona.MutableDirectBuffer;
import vmpi.memory.Region;
import vmpi.vprotocol.file.FileDisk;
import vmpi.vprotocol.store.DamagedLogException;
import vmpi.vprotocol.store.Disk;
import vmpi.vprotocol.store.JournalReader;

/**
 * Reads {@code mpirun}'s own journal: what it has said, the ranks' milestones, and the class files that they have loaded.
 * The head of an entry is little-endian, and its body is text in UTF-8.
 *
 * <pre>
 *  0-7   when mpirun learnt of it, in milliseconds since 1970
 *  8-15  a milestone's value, or the call of a change
 * 16-17  the rank
 * 18     0 a message, 1 lines of a class list, 2 START, 3 LIVE, 4 CHECKPOINT, 5 END, 6 a {@link RegistryChange}
 * 19     zero
 * </pre>
 */
public final class JobHistory {
    static final String NAME = "history";
    static final int HEAD_BYTES = 20;

    private static final int EPOCH_MS = 0;
    private static final int VALUE = 8;
    private static final int RANK = 16;
    private static final int KIND = 18;

    private JobHistory() {}

    /** One entry. {@code kind} is as stored. */
    record Entry(int kind, long epochMs, int rank, long value, String text) {
        static final int MESSAGE = 0;
        static final int CLASSES = 1;
        static final int REGISTRY = 6;

        private static final int FIRST_MILESTONE = 2;

        static Entry message(long epochMs, String text) {
            return new Entry(MESSAGE, epochMs, 0, 0, text);
        }

        static Entry classes(int rank, String lines) {
            return new Entry(CLASSES, System.currentTimeMillis(), rank, 0, lines);
        }

        static Entry of(RegistryChange change) {
            return new Entry(REGISTRY, System.currentTimeMillis(), change.peer(), change.call(), change.encode());
        }

        static Entry of(Milestone milestone) {
            int kind = FIRST_MILESTONE + milestone.kind().code();
            return new Entry(kind, milestone.epochMs(), milestone.rank(), milestone.value(), "");
        }

        static Entry read(JournalReader reader) {
            DirectBuffer head = reader.head();
            byte[] text = new byte[(int) reader.bodyLength()];
            reader.readBody(Region.of(text));
            return new Entry(
                    head.getByte(KIND),
                    head.getLong(EPOCH_MS, LITTLE_ENDIAN),
                    head.getShort(RANK, LITTLE_ENDIAN),
                    head.getLong(VALUE, LITTLE_ENDIAN),
                    new String(text, UTF_8));
        }

        void encodeHead(MutableDirectBuffer head) {
            head.putLong(EPOCH_MS, epochMs, LITTLE_ENDIAN);
            head.putLong(VALUE, value, LITTLE_ENDIAN);
            head.putShort(RANK, (short) rank, LITTLE_ENDIAN);
            head.putByte(KIND, (byte) kind);
        }
    }

    /** Hands over each line that {@code mpirun} has said, with the time before the first of a message. */
    public static void forEachLine(Path folder, Consumer<String> reader) throws IOException {
        forEach(folder, entry -> {
            if (entry.kind() == Entry.MESSAGE) {
                (Instant.ofEpochMilli(entry.epochMs()) + " " + entry.text())
                        .lines()
                        .forEach(reader);
            }
        });
    }

    public static void forEachMilestone(Path folder, Consumer<Milestone> reader) throws IOException {
        forEach(folder, entry -> {
            for (Milestone.Kind kind : Milestone.Kind.values()) {
                if (entry.kind() == Entry.FIRST_MILESTONE + kind.code()) {
                    reader.accept(new Milestone(entry.epochMs(), entry.rank(), kind, entry.value()));
                }
            }
        });
    }

    /** In the order in which they were made. */
    public static List<RegistryChange> registryChanges(Path folder) throws IOException {
        List<RegistryChange> changes = new ArrayList<>();
        forEach(folder, entry -> {
            if (entry.kind() == Entry.REGISTRY) {
                changes.add(RegistryChange.decode(entry.rank(), entry.value(), entry.text()));
            }
        });
        return changes;
    }

    /** Throws {@link DamagedLogException} unless all of it can be read. */
    public static void verify(Path folder) {
        try (Disk disk = new FileDisk(folder)) {
            JournalReader journal = JournalReader.open(disk, Disk.MPIRUN, NAME);
            if (journal != null) {
                journal.fromArchive().verifyCounts();
                forEach(journal, entry -> {});
            }
        }
    }

    /** Throws {@link DamagedLogException} where it is damaged, after all that comes before. */
    static void forEach(Path folder, Consumer<Entry> reader) throws IOException {
        if (JobRecord.hasFirstFormat(folder)) {
            FormatOneFolder.readHistory(folder, reader);
            return;
        }
        try (Disk disk = new FileDisk(folder)) {
            JournalReader journal = JournalReader.open(disk, Disk.MPIRUN, NAME);
            if (journal != null) {
                forEach(journal, reader);
            }
        }
    }

    static void forEach(JournalReader journal, Consumer<Entry> reader) {
        for (long at = 0, end = journal.end(); at < end && journal.seek(at); at = journal.next()) {
            reader.accept(Entry.read(journal));
        }
    }
}
