package vmpi.vprotocol.undo;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * The files as one host sees them, while no rank runs. Targets are sorted by path. Each undo has a number, under which
 * the host keeps what it needs to reverse that undo.
 */
public interface HostFiles {
    /** Writes the bytes of some targets' patches, in order. */
    interface Patches {
        void writeTo(OutputStream out) throws IOException;
    }

    /** Stands for no undo. */
    long NO_UNDO = 0;

    /** How far the host's clock is ahead of the caller's. */
    long clockOffsetNs() throws IOException;

    /** For each path a text that is the same on two hosts only if they share what is, or would be, at that path. */
    List<String> identify(List<String> paths) throws IOException;

    /** For each path the size of the regular file there, or -1. */
    List<Long> sizes(List<String> paths) throws IOException;

    /** Why the targets cannot be put back, and then an earlier undo redone, if they cannot. It changes nothing. */
    Optional<String> check(List<UndoTarget> targets, long thenRedone) throws IOException;

    /** Keeps what putting the targets back will destroy. Returns false if there is no room for that. */
    boolean keepForRedo(long undo, List<UndoTarget> targets) throws IOException;

    void putBack(List<UndoTarget> targets, Patches patches) throws IOException;

    boolean canRedo(long undo) throws IOException;

    /** Does nothing if the host keeps nothing for it. */
    void redo(long undo) throws IOException;

    /** Drops all that is kept to redo undos. */
    void dropRedo() throws IOException;

    /** Whether a rank has changed files from this host since the job last started from the top. */
    boolean hasChanged(int rank) throws IOException;

    /** The job starts from the top, so that no rank has changed anything. */
    void forgetChanges() throws IOException;

    /** Brings the old files that the host's ranks have kept into another job folder, on the caller's host. */
    void gatherKept(Path jobFolder) throws IOException;
}
