package vmpi.vprotocol.capture.files;

import java.nio.file.Path;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import vmpi.control.Supervisor;
import vmpi.name.Directory;
import vmpi.vprotocol.store.Disk;
import vmpi.vprotocol.undo.UnloggedPeriod;

/**
 * What one rank's file log needs from its process and its job.
 *
 * @param scratchFolder where files with no name may be made
 * @param disks opens this host's logs, to read those of other ranks
 * @param boot differs after each start of the operating system
 * @param unlogged files that were last changed in this period may hold what a restart has failed to undo
 */
public record FileEnvironment(
        Path workingFolder,
        Path scratchFolder,
        Path jobFolder,
        Supervisor supervisor,
        Directory directory,
        Supplier<Disk> disks,
        LongSupplier epochUs,
        long boot,
        UnloggedPeriod unlogged) {}
