package vmpi.sim;

import java.util.List;

/** What may befall a job beside the crashes of its ranks, and the words with which that may take the fallback. */
enum Trouble {
    /** A choice under {@code sender-based}. */
    CHOICE("depends on timing", "any source"),
    DIVERGENCE("diverged"),
    DAMAGED_LOG("damaged", "cannot be replayed"),
    DAMAGED_CHECKPOINT,
    TINY_QUOTA("log is full", "stopped logging"),
    FULL_DISK("log is full", "stopped logging"),
    /** {@code mpirun} and every rank are killed, and the job is resumed. */
    RESUME,
    /** As {@link #RESUME}, and what was not forced may be lost. */
    POWER_CUT("damaged", "diverged"),
    /** As {@link #RESUME}, while {@code mpirun} readies the logs for a restart of the whole job. */
    INTERRUPTED_RESTART("damaged");

    @SuppressWarnings("ImmutableEnumChecker")
    private final List<String> words;

    Trouble(String... words) {
        this.words = List.of(words);
    }

    boolean explains(String reason) {
        return words.stream().anyMatch(reason::contains);
    }
}
