package vmpi.pml;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import vmpi.control.Supervisor;
import vmpi.mca.Setting;
import vmpi.mca.Settings;
import vmpi.mca.ThreadLevel;
import vmpi.name.Directory;
import vmpi.timer.Timer;

/** A layer between the host and the communicators, found with {@code ServiceLoader} if {@link #SELECTOR} is set. */
public interface Interposer {
    Setting<String> SELECTOR = Setting.text(
            "mpi.vprotocol", "", "The logging protocol: pessimist, sender-based or example. Default: none.");

    /**
     * What the layer is given.
     *
     * @param folder where it may keep files that outlive the process; empty if nobody would restart this rank
     */
    record Below(
            Host host,
            Timer timer,
            Gate gate,
            Idler idler,
            Directory directory,
            Supervisor supervisor,
            Settings settings,
            Optional<Path> folder) {}

    /** The PML and the timer that the layers above use in place of the host's. */
    record Above(Pml pml, Timer timer, ThreadLevel threadLevel) {}

    Above wrap(Below below);

    /** Every setting that it reads. */
    List<Setting<?>> settings();
}
