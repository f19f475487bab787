package vmpi.rank;

import vmpi.control.Supervisor;
import vmpi.mca.Settings;
import vmpi.mca.ThreadLevel;
import vmpi.name.Directory;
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
        Runnable leaver) {}
