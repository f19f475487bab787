package vmpi.coordinator;

import java.io.IOException;
import java.util.Optional;
import vmpi.mca.Settings;

/** Whoever runs a {@link Controller}. No method calls back into that. */
public interface Driver {
    /** Shows the user one of vmpi's own messages. */
    void show(String message);

    /**
     * A rank's JVM has settings that {@code mpirun} has not seen, from a script, an argument file or a variable. Checks
     * them, and returns the job's storage if they have just switched protection on.
     *
     * @param settings the job's, with the rank's on top
     * @throws vmpi.mca.ConfigurationException if they are not valid
     */
    default Optional<JobStorage> onNewSettings(Settings settings) throws IOException {
        return Optional.empty();
    }
}
