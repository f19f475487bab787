package vmpi.vprotocol.log;

/** The small mapped items that a rank may have beside its ledger and journals. */
public enum Item {
    /** The runs of equal clock readings that were still growing; only in format 1. */
    CLOCK_RUNS("clocks.runs", 16),
    /** The newest readings, which are not yet in the clock log. */
    CLOCK_SLOTS("clocks.slots", 1024),
    /** What its first process was like: its id, its host and its cores; and the seed of its random numbers. */
    PROCESS("process", 2048),
    /** The seed of its random numbers; only in format 1. The ledger lists it as {@link Ledger#hasSeed}. */
    SEED("seed", 0),
    /** The checksums of the class files that it has loaded; only in format 1. */
    CLASSES("classes", 64),
    /** The writes to files that are still growing, and the changes that are under way. */
    FILE_SLOTS("files.slots", 512),
    /** The undo log's running counts for the files that were written last. */
    UNDO_SLOTS("undo.slots", 4096),

    /** The last message that has come from each peer; only in a job on several hosts. */
    ARRIVALS("arrivals", 8192),
    /** The choices that have come with its peers' messages; only in a job on several hosts. */
    RIDERS("riders", 32768);

    final int bit;
    private final String fileName;

    Item(String fileName, int bit) {
        this.fileName = fileName;
        this.bit = bit;
    }

    public String fileName() {
        return fileName;
    }
}
