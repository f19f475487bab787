package vmpi.vprotocol.log;

/** The head of an entry in the file log. */
public final class FileRecord {
    public static final int BYTES = 36;

    private FileRecord() {}
}
