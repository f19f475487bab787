package vmpi.vprotocol.undo;

import java.nio.file.Path;
import java.util.function.LongSupplier;
import vmpi.vprotocol.log.RankLog;

/**
 * Keeps what is needed to undo one rank's changes to the program's files. It is told before each change that is really
 * made, and never of one that is replayed. A change may then fail, or the process may die before it. Paths are absolute.
 * Any thread may call it.
 */
public final class UndoLog {
    public UndoLog(RankLog log, LongSupplier epochNs) {}

    public UndoLog(RankLog log, LongSupplier epochNs, Path jobFolder) {}

    /** The program has listed a folder. */
    public void onList(Path folder) {}

    /** A file, folder or link may be about to appear here. Something may be there already, which then stays as it is. */
    public void beforeCreate(Path path) {}

    /** Comes before a file, a link or an empty folder is deleted. */
    public void beforeDelete(Path path) {}

    /** Comes before a file or folder is renamed, perhaps over another. */
    public void beforeRename(Path from, Path to) {}

    /** Comes before permissions, the owner or times are set. */
    public void beforeAttributes(Path path) {}

    /** Comes before an open that empties the file, if it exists. */
    public void beforeTruncatingOpen(Path path) {}

    /** The program has opened a file to read it, or has looked at a path or listed it. */
    public void onLook(Path path) {}

    /** A regular file has just been opened for writing, or opened again at the end of a replay. */
    public Writer opened(Path path) {
        return new Writer();
    }

    /** The rank's changes cannot be undone from now on, so a restart of the whole job stops with this reason. */
    public void giveUp(String reason) {}

    /** Ends the set-up, which a restart from a checkpoint replays and does not undo. */
    public void endSetUp() {}

    /** A checkpoint is being saved, while no change is under way. Returns what it holds, to undo back to this point. */
    public byte[] mark() {
        return new byte[0];
    }

    /** The process has jumped to the checkpoint with this mark. */
    public void restored(byte[] mark) {}

    /** This is the mark of the oldest checkpoint that is kept: a restart goes to it, to a later one, or to the top. */
    public void release(byte[] mark) {}

    /** One open file. One thread at a time calls it. */
    public final class Writer {
        private Writer() {}

        /** This process has renamed the file, or a folder above it. */
        public void renamed(Path path) {}

        /** Comes before bytes are written at an offset, within the file or past its end. */
        public void beforeWrite(long offset, long length) {}

        /** Comes before bytes are appended to the file, which has just been seen to have {@code size} bytes. */
        public void beforeAppend(long size, long length) {}

        public void beforeResize(long size) {}

        /** Comes before a stretch is mapped for writing. It may then change at any time, with no further call. */
        public void beforeMap(long offset, long length) {}

        /** The change that was announced last has been made, or has failed. */
        public void afterChange(boolean made) {}

        public void close() {}
    }
}
