package vmpi.vprotocol.log;

/** The small mapped items that a rank may have beside its ledger and journals. */
public enum Item {
    /** The runs of equal clock readings that are still growing. */
    CLOCK_RUNS("clocks.runs", 16),
    /** The seed of its random numbers. */
    SEED("seed", 32),
    /** The checksums of the class files that it has loaded. */
    CLASSES("classes", 64);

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
