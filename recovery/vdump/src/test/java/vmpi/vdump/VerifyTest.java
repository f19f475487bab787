package vmpi.vdump;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import vmpi.job.JobFolder;
import vmpi.job.JobRecord;
import vmpi.job.JobSpec;
import vmpi.mca.Settings;
import vmpi.memory.Region;
import vmpi.pml.HostState;
import vmpi.vprotocol.checkpoint.CheckpointStore;
import vmpi.vprotocol.checkpoint.Snapshot;
import vmpi.vprotocol.file.FileDisk;
import vmpi.vprotocol.log.Call;
import vmpi.vprotocol.log.EventRecord;
import vmpi.vprotocol.log.Item;
import vmpi.vprotocol.log.Journal;
import vmpi.vprotocol.log.Ledger;
import vmpi.vprotocol.log.LogLimits;
import vmpi.vprotocol.store.Disk;
import vmpi.vprotocol.store.JournalWriter;
import vmpi.vprotocol.store.PackedHead;
import vmpi.vprotocol.store.Quota;

/** One rank has logged a choice in each of its first four calls. The digest of call N is 100 + N. */
class VerifyTest {
    private static final LogLimits LIMITS = LogLimits.of(Settings.DEFAULTS);

    @TempDir
    Path folder;

    private Disk disk;
    private JournalWriter events;

    @BeforeEach
    void run() throws IOException {
        JobSpec.Program program = new JobSpec.Program(List.of("java"), 1, folder, Map.of(), "");
        JobSpec spec = new JobSpec(List.of(program), Map.of(), Settings.DEFAULTS, false);
        try (JobFolder job = JobFolder.create(Settings.DEFAULTS.with(JobFolder.DIR, folder))) {
            job.save(new JobRecord(spec, List.of(0), OptionalInt.empty(), "", JobRecord.Places.allHere(1)));
        }
        disk = new FileDisk(folder);
        change(ledger -> ledger.add(Journal.EVENTS));
        events = Journal.EVENTS.write(disk, 0, LIMITS, new Quota(Long.MAX_VALUE));
        for (int call = 1; call <= 4; call++) {
            log(call, false);
        }
        change(ledger -> ledger.setCalls(4, 104));
    }

    @AfterEach
    void close() {
        disk.close();
    }

    @Test
    void whatAKillLeavesIsWhole() {
        save(1, 2);
        assertThat(faults()).isEmpty();
        log(5, false);
        assertThat(faults()).isEmpty();
        log(6, true);
        log(6, false);
        assertThat(faults()).isEmpty();
    }

    @Test
    void aCountOfCallsThatIsBehindTheEventLog() {
        change(ledger -> ledger.setCalls(2, 102));
        assertFault("it counts 2 calls, though its event log has call 4");
    }

    @Test
    void aNewCountWithAnOldDigest() {
        change(ledger -> ledger.setCalls(4, 102));
        assertFault("it has the wrong digest for call 4");
    }

    @Test
    void aLedgerThatIsOlderThanACheckpoint() {
        save(1, 9);
        assertFault("it is older than its checkpoint 1");
    }

    @Test
    void aJournalThatIsOlderThanACheckpoint() {
        save(1, 4);
        events.rewind(0);
        assertFault("logs end before its checkpoint 1");
    }

    @Test
    void aLedgerThatDoesNotKnowOfTrimming() {
        save(1, 4);
        events.trim(0, events.end());
        assertFault("it allows a replay from the top");
        change(ledger -> ledger.setOldestCheckpoint(1));
        assertThat(faults()).isEmpty();
        disk.delete(0, CheckpointStore.name(1));
        assertFault("has no whole checkpoint left");
    }

    @Test
    void aLedgerThatDoesNotListAJournal() {
        disk.map(0, Ledger.NAME, Ledger.bytesFor(1)).putLong(8, 0);
        assertFault("it does not list its events log");
    }

    @Test
    void aListedItemThatIsMissing() {
        change(ledger -> ledger.add(Item.CLOCK_SLOTS));
        assertFault("clocks.slots is missing");
    }

    @Test
    void countsThatContradictEachOther() {
        change(ledger -> ledger.raise(Ledger.Count.RELEASED, 0, 1));
        assertFault("counts of rank 0's messages that contradict each other");
    }

    private void change(Consumer<Ledger> change) {
        Ledger.rebuild(disk, 0, 1, change);
    }

    private void log(int call, boolean turnThatSuspends) {
        EventRecord event = new EventRecord();
        event.call = Call.WAIT_ANY;
        event.position = call;
        event.digest = 100 + call;
        event.turn = turnThatSuspends;
        event.suspends = turnThatSuspends;
        events.append(event.encode(new PackedHead()), Region.of(new byte[0]));
    }

    private void save(long sequence, int calls) {
        Snapshot.Point point = new Snapshot.Point(calls, 100 + calls, 0, 0, events.end());
        HostState host = new HostState(List.of(new HostState.Channel(0, 0, 0)), 0, List.of());
        Snapshot.Side side = new Snapshot.Side(0, 0, new byte[0]);
        new CheckpointStore(disk, 0, LIMITS)
                .write(
                        new Snapshot(
                                sequence,
                                false,
                                point,
                                0,
                                true,
                                point,
                                host,
                                side,
                                new long[0],
                                Snapshot.Files.NONE,
                                0,
                                0,
                                Ledger.NEWEST_REVISION,
                                List.of()),
                        out -> {});
    }

    private void assertFault(String text) {
        assertThat(faults()).singleElement().asString().contains(text);
    }

    private List<String> faults() {
        try (JobView job = new JobView(folder)) {
            return Verify.faults(job, bytes -> {});
        }
    }
}
