package vmpi.vdump;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.LongConsumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import vmpi.job.JobHistory;
import vmpi.vprotocol.checkpoint.CheckpointStore;
import vmpi.vprotocol.checkpoint.Snapshot;
import vmpi.vprotocol.job.Audit;
import vmpi.vprotocol.job.LedgerAudit;
import vmpi.vprotocol.log.Journal;
import vmpi.vprotocol.log.LogLimits;
import vmpi.vprotocol.store.DamagedLogException;
import vmpi.vprotocol.store.JournalReader;

@Command(
        name = "verify",
        description = "Checks every log and checkpoint against its checksums, and against the others.")
final class Verify implements Callable<Integer> {
    @Parameters(paramLabel = "DIR", description = "The job's folder.")
    private Path folder = Path.of("");

    @Override
    public Integer call() {
        try (JobView job = new JobView(folder);
                Lines out = new Lines()) {
            List<String> faults;
            try (ProgressLine progress = progressOf(job)) {
                faults = faults(job, Boolean.getBoolean("vmpi.terminal") ? progress : bytes -> {});
            }
            faults.forEach(fault -> Vdump.complain(fault + "."));
            if (faults.isEmpty()) {
                out.print("The logs of " + job.ranks() + " ranks are whole.");
            }
            return faults.isEmpty() ? 0 : 1;
        }
    }

    static List<String> faults(JobView job, LongConsumer progress) {
        List<String> faults = new ArrayList<>(new Audit(job.disk(), job.ranks(), progress).faults());
        for (int rank = 0; rank < job.ranks(); rank++) {
            List<Snapshot> checkpoints = checkCheckpoints(job, rank, faults);
            try {
                // A running rank's ledger changes between two reads, and cannot have been torn.
                if (!job.isLive()) {
                    LedgerAudit.check(job.disk(), rank, job.ranks(), checkpoints);
                }
            } catch (DamagedLogException e) {
                faults.add(e.getMessage());
            }
        }
        try {
            JobHistory.verify(job.folder());
        } catch (DamagedLogException e) {
            faults.add(e.getMessage());
        }
        return faults.stream().distinct().toList();
    }

    private static ProgressLine progressOf(JobView job) {
        return new ProgressLine(System.err, retainedBytes(job), System::nanoTime);
    }

    private static long retainedBytes(JobView job) {
        long bytes = 0;
        for (int rank = 0; rank < job.ranks(); rank++) {
            for (Journal journal : Journal.values()) {
                try {
                    JournalReader reader = job.read(rank, journal);
                    bytes += reader == null ? 0 : reader.end() - Math.max(0, reader.gapEnd() - reader.gapStart());
                } catch (DamagedLogException e) {
                    // The audit reports it.
                }
            }
        }
        return bytes;
    }

    /** Returns those that are whole. */
    private static List<Snapshot> checkCheckpoints(JobView job, int rank, List<String> faults) {
        CheckpointStore store = new CheckpointStore(
                job.disk(), rank, LogLimits.of(job.record().spec().settings()));
        List<Snapshot> whole = new ArrayList<>();
        for (long sequence : store.sequences()) {
            try {
                whole.add(store.verify(sequence));
            } catch (DamagedLogException e) {
                // A running rank may just have deleted it.
                if (store.sequences().contains(sequence)) {
                    faults.add(e.getMessage());
                }
            }
        }
        return whole;
    }
}
