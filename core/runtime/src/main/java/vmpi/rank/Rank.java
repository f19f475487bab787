package vmpi.rank;

import java.nio.file.Path;
import java.util.Optional;
import vmpi.control.Supervisor;
import vmpi.mca.Settings;
import vmpi.mca.ThreadLevel;
import vmpi.name.Directory;
import vmpi.pml.BackgroundProgress;
import vmpi.pml.Checkpointer;
import vmpi.pml.Gate;
import vmpi.pml.Pml;
import vmpi.timer.Timer;

/**
 * One running rank, as the communicator layer sees it.
 *
 * @param pml enabled, with every peer of the directory added; V's if a protocol is selected
 * @param timer the program's clock, which a protocol may replay
 * @param threadLevel the strongest level that all selected components support
 * @param closer stops the PML and reports the end; the last step of {@code Finalize}, after its barrier
 * @param leaver takes the place of {@code Finalize} when the program has ended without it
 */
public record Rank(
        Pml pml,
        Checkpointer checkpointer,
        Gate gate,
        Timer timer,
        Directory directory,
        Supervisor supervisor,
        Settings settings,
        ThreadLevel threadLevel,
        Runnable closer,
        Runnable leaver,
        Unlogged unlogged) {
    /**
     * What a rank may do behind the back of the PML, and so only without a protocol.
     *
     * @param background present if a core is free
     * @param sharedMemory a folder in which the ranks of its host may share files
     */
    public record Unlogged(Optional<BackgroundProgress> background, Optional<Path> sharedMemory) {
        static final Unlogged NOTHING = new Unlogged(Optional.empty(), Optional.empty());

        void stop() {
            background.ifPresent(BackgroundProgress::stop);
        }
    }
}
