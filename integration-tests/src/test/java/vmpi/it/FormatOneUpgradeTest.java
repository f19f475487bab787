package vmpi.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.agrona.concurrent.AtomicBuffer;
import org.agrona.concurrent.UnsafeBuffer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import vmpi.job.JobFolder;
import vmpi.job.JobHistory;
import vmpi.job.JobRecord;
import vmpi.job.Milestone;
import vmpi.mca.Settings;
import vmpi.memory.Region;
import vmpi.vprotocol.file.FileDisk;
import vmpi.vprotocol.job.JobLogs;
import vmpi.vprotocol.log.Journal;
import vmpi.vprotocol.log.Ledger;
import vmpi.vprotocol.log.LogLimits;
import vmpi.vprotocol.log.MessageRecord;
import vmpi.vprotocol.store.Disk;
import vmpi.vprotocol.store.JournalReader;
import vmpi.vprotocol.store.JournalWriter;
import vmpi.vprotocol.store.Quota;

class FormatOneUpgradeTest {
    @TempDir
    Path folder;

    /** The stored journal has entries both in its archive and in its tail. */
    @Test
    void aKillAtAnyStoreOfAJournalsUpgradeLosesNothing() throws IOException {
        try (Disk disk = new FileDisk(StoredSample.unpack("/format-1-flood.zip", folder))) {
            JournalReader openedBefore = Journal.PAYLOADS.readRegardless(disk, 0);
            List<Integer> entries = entries(Journal.PAYLOADS.readRegardless(disk, 0));
            assertThat(entries).hasSizeGreaterThanOrEqualTo(17);

            int stores = 0;
            for (; isKilledAfter(stores, disk); stores++) {
                assertThat(entries(Journal.PAYLOADS.readRegardless(disk, 0))).isEqualTo(entries);
            }
            assertThat(stores).isGreaterThan(2);

            JournalWriter writer = open(disk);
            for (int round = 0; round < 20; round++) {
                byte[] body = new byte[50_000 + round];
                writer.append(new UnsafeBuffer(new byte[MessageRecord.BYTES]), Region.of(body));
                entries.add(Arrays.hashCode(body));
            }
            assertThat(entries(openedBefore)).isEqualTo(entries);
            assertThat(entries(Journal.PAYLOADS.readRegardless(disk, 0).fromArchive()))
                    .isEqualTo(entries);
        }
    }

    /** A kill leaves what a step has done, or a part of the new history. */
    @Test
    void aKillAtAnyStepOfTheFoldersUpgradeLosesNothing() throws IOException {
        StoredSample.unpack("/format-1-rows.zip", folder);
        Path messages = folder.resolve("history.txt");
        byte[] stored = Files.readAllBytes(messages);
        List<Object> before = history();
        assertThat(before).containsAll(Files.readAllLines(messages)).hasAtLeastOneElementOfType(Milestone.class);

        JobFolder.reopen(folder).close();
        assertThat(folder.resolve("job.properties")).content().contains("format=1");
        Files.write(folder.resolve("mpirun/history.tail"), new byte[] {2});
        assertThat(history()).isEqualTo(before);

        for (int attempt = 0; attempt < 2; attempt++) {
            try (JobFolder job = JobFolder.reopen(folder)) {
                job.save(JobRecord.read(folder));
                assertThat(job.unloggedPeriod()).isPresent();
            }
            assertThat(messages).doesNotExist();
            Files.write(messages, stored);
            assertThat(history()).isEqualTo(before);
        }
    }

    /** The names of a rank's series of readings depend on it. */
    @Test
    void aRestartThatHasLostTheLedgersKeepsTheRevision() throws IOException {
        StoredSample.unpack(folder);
        Files.delete(folder.resolve("rank-0/ledger"));
        Files.delete(folder.resolve("rank-1/ledger"));

        assertThat(new JobLogs(() -> new FileDisk(folder), 2, LogLimits.of(Settings.DEFAULTS)).rewind(true))
                .isTrue();

        try (Disk disk = new FileDisk(folder)) {
            assertThat(Ledger.peek(disk, 0).revision()).isZero();
        }
    }

    private List<Object> history() throws IOException {
        List<Object> all = new ArrayList<>();
        JobHistory.forEachLine(folder, all::add);
        JobHistory.forEachMilestone(folder, all::add);
        return all;
    }

    private static boolean isKilledAfter(int stores, Disk disk) {
        Disk fatal = (Disk) Proxy.newProxyInstance(
                Disk.class.getClassLoader(), new Class<?>[] {Disk.class}, (proxy, method, arguments) -> {
                    Object result = method.invoke(disk, arguments);
                    return method.getName().equals("map") ? new FatalBuffer((AtomicBuffer) result, stores) : result;
                });
        try {
            open(fatal);
            return false;
        } catch (Killed e) {
            return true;
        }
    }

    private static JournalWriter open(Disk disk) {
        return Journal.PAYLOADS.write(disk, 0, LogLimits.of(Settings.DEFAULTS), new Quota(Long.MAX_VALUE));
    }

    /** A hash of each body. */
    private static List<Integer> entries(JournalReader reader) {
        List<Integer> hashes = new ArrayList<>();
        for (long position = 0; reader.seek(position); position = reader.next()) {
            byte[] body = new byte[(int) reader.bodyLength()];
            reader.readBody(Region.of(body));
            hashes.add(Arrays.hashCode(body));
        }
        return hashes;
    }

    private static final class Killed extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    private static final class FatalBuffer extends UnsafeBuffer {
        private int storesLeft;

        FatalBuffer(AtomicBuffer mapping, int stores) {
            super(mapping);
            this.storesLeft = stores;
        }

        @Override
        public void putLongRelease(int index, long value) {
            if (storesLeft-- == 0) {
                throw new Killed();
            }
            super.putLongRelease(index, value);
        }
    }
}
