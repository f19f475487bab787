package vmpi.control;

import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Recognises a JVM that something else than vmpi has started as one of several, each of which would be rank 0 of 1. */
final class OtherLaunchers {
    private OtherLaunchers() {}

    /** What to tell the user; empty if the process is on its own. */
    static Optional<String> complaint(Map<String, String> environment) {
        String launcher;
        if (isSeveral(environment.get("OMPI_COMM_WORLD_SIZE"))) {
            launcher = "Open MPI's mpirun";
        } else if (isSeveral(environment.get("SLURM_STEP_NUM_TASKS")) && !environment.containsKey("SLURM_PTY_PORT")) {
            launcher = "srun";
        } else if (isSeveral(environment.get("PMI_SIZE"))
                || isSeveral(environment.get("MV2_COMM_WORLD_SIZE"))
                || isSeveral(environment.get("PALS_LOCAL_SIZE"))) {
            launcher = "another MPI's launcher";
        } else {
            return Optional.empty();
        }
        return Optional.of("this JVM is one of several that " + launcher
                + " has started, and each would be rank 0 of 1. "
                + "Start the job with vmpi's bin/mpirun instead: mpirun -np N java Main"
                + (launcher.equals("srun") ? ", inside salloc or sbatch." : ". Put that folder first on PATH."));
    }

    private static boolean isSeveral(@Nullable String count) {
        return count != null && count.matches("[2-9]|[1-9]\\d+");
    }
}
