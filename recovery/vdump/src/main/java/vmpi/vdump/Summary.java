package vmpi.vdump;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import vmpi.job.JobHistory;
import vmpi.job.JobSpec;
import vmpi.mca.Units;
import vmpi.pml.Interposer;
import vmpi.vprotocol.checkpoint.CheckpointStore;
import vmpi.vprotocol.log.EventRecord;
import vmpi.vprotocol.log.Journal;
import vmpi.vprotocol.log.Ledger;
import vmpi.vprotocol.log.LogLimits;
import vmpi.vprotocol.log.MessageRecord;
import vmpi.vprotocol.store.JournalReader;

/** A job's command line, outcome and history, and a table of its ranks. */
final class Summary {
    private static final String ROW = "%4s %12s %12s %12s %11s %10s %11s %10s";

    private final JobView job;
    private final Consumer<String> out;

    Summary(JobView job, Consumer<String> out) {
        this.job = job;
        this.out = out;
    }

    void print() throws IOException {
        JobSpec spec = job.record().spec();
        out.accept("command   mpirun " + spec.commandLine());
        out.accept("run in    " + spec.programs().get(0).workingFolder());
        out.accept("protocol  " + spec.settings().get(Interposer.SELECTOR));
        out.accept("outcome   " + job.outcome());
        out.accept("");
        out.accept(String.format(
                ROW, "rank", "incarnations", "calls", "messages", "bytes", "choices", "checkpoints", "log size"));
        List<String> remarks = new ArrayList<>();
        for (int rank = 0; rank < job.ranks(); rank++) {
            printRank(rank, remarks);
        }
        remarks.stream().distinct().forEach(out);
        printHistory();
    }

    private void printRank(int rank, List<String> remarks) {
        Ledger ledger = Ledger.peek(job.disk(), rank);
        long messages = 0;
        String host = job.record().places().hosts().get(rank);
        if (!host.isEmpty()) {
            remarks.add("Some logs are on host " + host + ", in "
                    + job.record().places().folders().get(host) + ". mpirun --gather brings them together.");
        }
        if (ledger != null) {
            messages = IntStream.range(0, job.ranks())
                    .mapToLong(peer -> ledger.get(Ledger.Count.SENT, peer))
                    .sum();
            ledger.obstacle().ifPresent(reason -> remarks.add("Not replayable: " + reason + "."));
            if (ledger.oldestCheckpoint() > 0) {
                remarks.add("Bytes and choices count only what checkpoints have not trimmed away.");
            }
        }
        EventRecord event = new EventRecord();
        out.accept(String.format(
                Locale.ROOT,
                ROW,
                rank,
                job.record().incarnations().get(rank) + 1,
                ledger == null ? 0 : ledger.calls(),
                messages,
                Units.bytes(sum(rank, Journal.PAYLOADS, MessageRecord::length)),
                sum(rank, Journal.EVENTS, entry -> event.decode(entry.head()).isChoice() ? 1 : 0),
                new CheckpointStore(
                                job.disk(),
                                rank,
                                LogLimits.of(job.record().spec().settings()))
                        .newest(),
                Units.bytes(logBytes(rank))));
    }

    private long logBytes(int rank) {
        return Arrays.stream(Journal.values())
                .mapToLong(journal -> sum(rank, journal, entry -> entry.next() - entry.position()))
                .sum();
    }

    private long sum(int rank, Journal journal, ToLongFunction<JournalReader> term) {
        long[] sum = {0};
        job.forEach(rank, journal, entry -> sum[0] += term.applyAsLong(entry));
        return sum[0];
    }

    private void printHistory() throws IOException {
        out.accept("");
        JobHistory.forEachLine(job.folder(), out);
    }
}
