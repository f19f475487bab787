package vmpi.vprotocol.undo;

/** The program's files cannot be put back, so the whole job cannot be restarted. The message names the file. */
public final class CannotUndoException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public CannotUndoException(String message) {
        super(message);
    }
}
