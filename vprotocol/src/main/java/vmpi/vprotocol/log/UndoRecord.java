package vmpi.vprotocol.log;

/** The head of an entry in the undo log. */
public final class UndoRecord {
    public static final int BYTES = 44;

    private UndoRecord() {}
}
