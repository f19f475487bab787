package vmpi.coordinator;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import vmpi.job.JobSpec;
import vmpi.job.Milestone;
import vmpi.output.Console;

/** The job's description and its protection, which a rank's settings may switch on after the start. */
final class CurrentJob {
    private final JobSpec given;
    private final Driver driver;
    private @Nullable Protection protection;

    CurrentJob(JobSpec given, Driver driver) {
        this.given = given;
        this.driver = driver;
    }

    void protect(Protection opened) {
        protection = opened;
    }

    JobSpec spec() {
        return protection == null ? given : protection.spec();
    }

    boolean isProtected() {
        return protection != null;
    }

    Optional<Protection> protection() {
        return Optional.ofNullable(protection);
    }

    /** Shows the user a message, and keeps it in a protected job's history. */
    void tell(String text) {
        driver.show(text);
        if (protection != null) {
            protection.note(Console.harmless(text));
        }
    }

    void note(int peer, Milestone.Kind kind, long value) {
        if (protection != null) {
            protection.note(peer, kind, value);
        }
    }
}
