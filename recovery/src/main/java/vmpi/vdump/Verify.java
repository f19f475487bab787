package vmpi.vdump;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import vmpi.vprotocol.checkpoint.CheckpointStore;
import vmpi.vprotocol.job.Audit;
import vmpi.vprotocol.log.LogLimits;
import vmpi.vprotocol.store.DamagedLogException;

@Command(
        name = "verify",
        description = "Checks every log and checkpoint: checksums, gaps, and choices that name no message.")
final class Verify implements Callable<Integer> {
    @Parameters(paramLabel = "DIR", description = "The job's folder.")
    private Path folder = Path.of("");

    @Override
    public Integer call() {
        try (JobView job = new JobView(folder);
                Lines out = new Lines()) {
            List<String> faults = new ArrayList<>(new Audit(job.disk(), job.ranks()).faults());
            for (int rank = 0; rank < job.ranks(); rank++) {
                checkCheckpoints(job, rank, faults);
            }
            faults.forEach(fault -> Vdump.complain(fault + "."));
            if (faults.isEmpty()) {
                out.print("The logs of " + job.ranks() + " ranks are whole.");
            }
            return faults.isEmpty() ? 0 : 1;
        }
    }

    private static void checkCheckpoints(JobView job, int rank, List<String> faults) {
        CheckpointStore store = new CheckpointStore(
                job.disk(), rank, LogLimits.of(job.record().spec().settings()));
        for (long sequence : store.sequences()) {
            try {
                store.verify(sequence);
            } catch (DamagedLogException e) {
                // A running rank may just have deleted it.
                if (store.sequences().contains(sequence)) {
                    faults.add(e.getMessage());
                }
            }
        }
    }
}
