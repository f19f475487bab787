package vmpi.sim;

import java.util.List;

/** What may befall a job beside the crashes of its ranks, and the words with which that may take the fallback. */
enum Trouble {
    /** A choice under {@code sender-based}. */
    CHOICE("depends on timing", "any source"),
    DIVERGENCE("diverged"),
    DAMAGED_LOG("damaged", "cannot be replayed", "cannot recover by itself", "may have changed files"),
    DAMAGED_CHECKPOINT,
    TINY_QUOTA("log is full", "stopped logging"),
    FULL_DISK("log is full", "stopped logging", "no room for its log"),
    /** {@code mpirun} and every rank are killed, and the job is resumed. */
    RESUME,
    /** As {@link #RESUME}, and what was not forced may be lost. */
    POWER_CUT("damaged", "diverged", "the power was cut", "may have changed files"),
    /** As {@link #RESUME}, while {@code mpirun} readies the logs for a restart of the whole job. */
    INTERRUPTED_RESTART("damaged", "was cut short"),
    /**
     * A rank that has moved cannot tell a write that was lost with its host from a file that another host has taken.
     * Only the files with these names change hands.
     */
    LOST_HOST("/0 lacks", "/1 lacks", "/2 lacks");

    @SuppressWarnings("ImmutableEnumChecker")
    private final List<String> words;

    Trouble(String... words) {
        this.words = List.of(words);
    }

    boolean explains(String reason) {
        return words.stream().anyMatch(reason::contains);
    }
}
