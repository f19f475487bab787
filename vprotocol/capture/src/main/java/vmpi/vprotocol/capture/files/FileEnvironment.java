package vmpi.vprotocol.capture.files;

import java.nio.file.Path;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import vmpi.control.Supervisor;
import vmpi.name.Directory;
import vmpi.vprotocol.store.Disk;

/**
 * What lies around one rank's files.
 *
 * @param scratchFolder where files with no name may be made
 * @param disks opens this host's logs, to read those of other ranks
 * @param boot differs after each start of the operating system
 */
public record FileEnvironment(
        Path workingFolder,
        Path scratchFolder,
        Path jobFolder,
        Supervisor supervisor,
        Directory directory,
        Supplier<Disk> disks,
        LongSupplier epochUs,
        long boot) {}
