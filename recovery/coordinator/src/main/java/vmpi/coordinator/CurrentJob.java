package vmpi.coordinator;

import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import vmpi.job.JobSpec;
import vmpi.job.Milestone;
import vmpi.job.RegistryChange;
import vmpi.output.Console;

/** The job's description and, if it is protected, its storage. A rank's settings may switch protection on after the start. */
final class CurrentJob {
    private final JobSpec given;
    private final Driver driver;
    private @Nullable JobStorage storage;

    CurrentJob(JobSpec given, Driver driver) {
        this.given = given;
        this.driver = driver;
    }

    void protect(JobStorage opened) {
        storage = opened;
    }

    JobSpec spec() {
        return storage == null ? given : storage.spec();
    }

    boolean isProtected() {
        return storage != null;
    }

    Optional<JobStorage> storage() {
        return Optional.ofNullable(storage);
    }

    /** Shows the user a message, and keeps it in a protected job's history. */
    void tell(String text) {
        driver.show(text);
        if (storage != null) {
            storage.note(Console.harmless(text));
        }
    }

    void note(RegistryChange change, int peers) {
        try {
            if (storage != null) {
                storage.onRegistryChanged(change, peers);
            }
        } catch (IOException e) {
            tell("this job must not be resumed, since its folder cannot be written: " + e.getMessage() + ".");
        }
    }

    void note(int peer, Milestone.Kind kind, long value) {
        if (storage != null) {
            storage.note(peer, kind, value);
        }
    }
}
