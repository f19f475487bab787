package vmpi.vprotocol.capture.files;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;
import vmpi.memory.UninterruptibleFiles;
import vmpi.vprotocol.log.FileRecord;
import vmpi.vprotocol.log.FileRecord.Kind;
import vmpi.vprotocol.undo.UndoLog;

/**
 * The real file behind an {@link OpenFile}. After a replayed open, the file is really opened only when it is first
 * needed: at the path that it has by then, and without truncating it.
 */
final class Contents {
    final FileName name;
    final Opening.Mode mode;
    final FileFacts facts;

    private final Recorder recorder;
    private volatile @Nullable FileChannel channel;
    private volatile FileName presentName;
    private UndoLog.@Nullable Writer undo;
    private boolean ownsChannel;
    private boolean deleted;
    private long inode;

    /** The file is known to reach this far. */
    private long knownEnd;

    Contents(Recorder recorder, FileName name, Opening.Mode mode, FileFacts facts, @Nullable FileChannel channel) {
        this.recorder = recorder;
        this.name = name;
        this.presentName = name;
        this.mode = mode;
        this.facts = facts;
        this.inode = facts.inode();
        this.channel = channel;
    }

    FileName presentName() {
        return presentName;
    }

    FileChannel channel() {
        FileChannel opened = channel;
        return opened != null ? opened : reopen();
    }

    boolean isReallyOpen() {
        return channel != null;
    }

    /** Null once the file has no name, so that there is nothing to undo. */
    synchronized UndoLog.@Nullable Writer undo() {
        if (undo == null && !deleted) {
            undo = recorder.undo.opened(presentName.path());
        }
        return deleted ? null : undo;
    }

    synchronized long inode() {
        return inode;
    }

    synchronized long knownEnd() {
        return knownEnd;
    }

    synchronized void reaches(long end) {
        knownEnd = Math.max(knownEnd, end);
    }

    synchronized void resized(long size) {
        knownEnd = size;
    }

    synchronized boolean isDeleted() {
        return deleted;
    }

    synchronized void deleted() {
        deleted = true;
    }

    synchronized void renamed(FileName newName) {
        presentName = newName;
        if (undo != null) {
            undo.renamed(newName.path());
        }
    }

    /** The file is now the one that a checkpoint describes. */
    synchronized void restore(SavedFile saved) {
        if (ownsChannel && saved.inode() != inode) {
            close();
            channel = null;
        }
        presentName = saved.presentName();
        inode = saved.inode();
        knownEnd = saved.knownEnd();
    }

    synchronized void close() {
        if (undo != null) {
            undo.close();
            undo = null;
        }
        if (ownsChannel) {
            CloseHelper.quietClose(channel);
        }
    }

    /** Never returns; write {@code throw} before it. */
    Error inputChanged(String how) {
        String reason = name + " " + how + " since the rank first read it";
        if (recorder.otherRanks.haveChanged(name)) {
            return recorder.failures.cannotGoOn("the job has changed " + name + ", which was too big to log");
        }
        return recorder.failures.stop(reason, "Put it back as it was, and continue with mpirun --resume.");
    }

    private synchronized FileChannel reopen() {
        FileChannel opened = channel;
        if (opened == null) {
            try {
                opened = deleted ? openNameless() : openAgain(locate());
            } catch (IOException e) {
                throw recorder.failures.stop(
                        "it cannot open " + presentName + " again (" + e + ")",
                        "Remove the cause, and continue with mpirun --resume.");
            }
            ownsChannel = true;
            channel = opened;
        }
        return opened;
    }

    /** The program may have made the file read-only while it had it open, as a copy of such a file is from the start. */
    private FileChannel openAgain(Path path) throws IOException {
        try {
            return UninterruptibleFiles.open(path, options());
        } catch (AccessDeniedException e) {
            Set<PosixFilePermission> before = Files.getPosixFilePermissions(path);
            if (!mode.writes() || recorder.offline || before.contains(PosixFilePermission.OWNER_WRITE)) {
                throw e;
            }
            Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rw-------"));
            try {
                return UninterruptibleFiles.open(path, options());
            } finally {
                Files.setPosixFilePermissions(path, before);
            }
        }
    }

    /**
     * No other process can reach a deleted file, so a new temporary file can replace it, unless the program reads the
     * old contents.
     */
    private FileChannel openNameless() throws IOException {
        if (facts.type() == FileFacts.Type.INPUT || (mode.reads() && Math.max(facts.size(), knownEnd) > 0)) {
            throw recorder.failures.cannotGoOn("it still reads " + presentName + ", which it has deleted");
        }
        Path scratch = Files.createTempFile(recorder.around.scratchFolder(), "vmpi-", "");
        return UninterruptibleFiles.open(scratch, READ, WRITE, DELETE_ON_CLOSE);
    }

    private Path locate() {
        FileFacts found = FileFacts.of(presentName.path());
        if (found == null || found.inode() != inode) {
            found = followOrAccept(found);
        }
        if (facts.type() == FileFacts.Type.INPUT && found.size() != facts.size()) {
            throw inputChanged("has changed its length");
        }
        if (found.size() < knownEnd && !recorder.otherRanks.anyOther(this::empties)) {
            throw recorder.failures.cannotGoOn(presentName + " has " + found.size()
                    + " bytes, and the rank had written " + "it up to byte " + knownEnd);
        }
        return presentName.path();
    }

    /**
     * The path now names another file, or none. Follows a rename by another rank, or accepts a copy, which moving or
     * undoing a job leaves.
     */
    private FileFacts followOrAccept(@Nullable FileFacts found) {
        Optional<Path> moved = inode == 0 ? Optional.empty() : findBeside();
        boolean byTheJob =
                recorder.otherRanks.anyOther(other -> (other.kind == Kind.DELETE || other.kind == Kind.RENAME)
                        && other.stamp / 1000 >= facts.modifiedMs()
                        && touches(other));
        if (moved.isPresent() && recorder.otherRanks.anyOther(other -> isRenameTo(other, moved.get()))) {
            presentName = nameOf(moved.get());
            return requireNonNullElse(FileFacts.of(moved.get()), facts);
        } else if (facts.type() == FileFacts.Type.INPUT) {
            if (found == null) {
                throw inputChanged("has gone");
            }
        } else if (found == null || byTheJob) {
            throw recorder.failures.cannotGoOn(
                    presentName + ", which it had open, " + (found == null ? "is gone" : "has been replaced"));
        }
        return found;
    }

    private Optional<Path> findBeside() {
        try (Stream<Path> siblings =
                Files.list(requireNonNull(presentName.path().getParent()))) {
            return siblings.filter(sibling -> {
                        FileFacts candidate = FileFacts.of(sibling, LinkOption.NOFOLLOW_LINKS);
                        return candidate != null && candidate.inode() == inode;
                    })
                    .findFirst();
        } catch (IOException | UncheckedIOException gone) {
            return Optional.empty();
        }
    }

    private boolean isRenameTo(FileRecord other, Path target) {
        return other.kind == Kind.RENAME
                && other.hasChanged()
                && other.place == nameOf(target).id()
                && other.extra == inode;
    }

    private boolean empties(FileRecord other) {
        return touches(other) && (other.kind == Kind.CHANGE || (other.kind == Kind.OPEN_TO_WRITE && other.value == 0));
    }

    private boolean touches(FileRecord other) {
        return ChangesByOtherRanks.touches(other, presentName.id());
    }

    private FileName nameOf(Path path) {
        return FileName.of(path, recorder.around.workingFolder().toString());
    }

    private OpenOption[] options() {
        if (!mode.writes() || recorder.offline) {
            return new OpenOption[] {READ};
        }
        OpenOption access = mode.appends() ? APPEND : mode.reads() ? READ : WRITE;
        return new OpenOption[] {WRITE, access, mode.syncs() ? StandardOpenOption.SYNC : WRITE};
    }
}
