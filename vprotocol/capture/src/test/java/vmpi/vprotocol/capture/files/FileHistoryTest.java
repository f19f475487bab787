package vmpi.vprotocol.capture.files;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import org.agrona.concurrent.UnsafeBuffer;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import vmpi.mca.Settings;
import vmpi.memory.Region;
import vmpi.vprotocol.file.FileDisk;
import vmpi.vprotocol.log.FileRecord;
import vmpi.vprotocol.log.FileRecord.Kind;
import vmpi.vprotocol.log.Journal;
import vmpi.vprotocol.log.LogLimits;
import vmpi.vprotocol.store.JournalWriter;
import vmpi.vprotocol.store.Quota;

class FileHistoryTest {
    private static final int ENTRIES = 20_000;
    private static final int IN_SLOTS = 3;

    private record Key(Kind kind, long path, long place) {}

    @TempDir
    Path folder;

    /** Runs of writes are asked for long before their place in the log, and some entries never existed. */
    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void givesEachEntryOnceAndEqualOnesInOrder(long seed) {
        Random random = new Random(seed);
        List<Key> keys = new ArrayList<>();
        Map<Key, Queue<Long>> expected = new HashMap<>();
        List<FileRecord> inSlots = new ArrayList<>();
        try (FileDisk disk = FileDisk.ofMpirun(folder)) {
            JournalWriter writer =
                    Journal.FILES.write(disk, 0, LogLimits.of(Settings.DEFAULTS), new Quota(Long.MAX_VALUE));
            UnsafeBuffer head = new UnsafeBuffer(new byte[FileRecord.BYTES]);
            for (int number = 0; number < ENTRIES; number++) {
                boolean isInSlot = number >= ENTRIES - IN_SLOTS;
                Key key = isInSlot || random.nextInt(500) == 0
                        ? new Key(Kind.WRITE, 1, random.nextInt(12))
                        : new Key(Kind.LOOK, 2, random.nextBoolean() ? 0 : random.nextInt(ENTRIES));
                FileRecord record = new FileRecord(key.kind(), key.path(), key.place());
                record.value = number;
                if (isInSlot) {
                    inSlots.add(record);
                } else {
                    record.encode(head);
                    writer.append(head, new Region());
                }
                keys.add(key);
                expected.computeIfAbsent(key, unused -> new ArrayDeque<>()).add(record.value);
            }
            for (int i = 1; i < keys.size(); i++) {
                if (keys.get(i).kind() == Kind.WRITE) {
                    Collections.swap(keys, i, random.nextInt(Math.min(i, 3000)));
                }
            }
            FileHistory history = new FileHistory(Journal.FILES.readRegardless(disk, 0), 0, inSlots, false);

            for (Key key : keys) {
                assertThat(history.take(key.kind(), key.path(), key.place()).value)
                        .isEqualTo(expected.get(key).remove());
                if (expected.get(key).isEmpty() && key.kind() == Kind.WRITE) {
                    assertThat(history.take(key.kind(), key.path(), key.place()))
                            .isNull();
                }
            }
            assertThat(history.isUsedUp()).isTrue();
            assertThat(history.pathLeft()).isZero();
        }
    }
}
