package vmpi.vprotocol.capture.files;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import vmpi.error.CallSite;
import vmpi.memory.UninterruptibleFiles;
import vmpi.vprotocol.log.FileRecord;
import vmpi.vprotocol.log.FileRecord.Kind;
import vmpi.vprotocol.undo.UndoLog;

/**
 * A file or folder that the program has open. Its position is kept here and not by the system, so it is right even
 * while a replay has not really opened the file. Any thread may call it.
 */
public final class OpenFile {
    /** Given as an offset, it means: use the file's position, and advance that. */
    public static final long AT_POSITION = -1;

    private static final long SIZE = -1;
    private static final long MAPPING = -2;
    private static final long RESIZE = -1;
    private static final long COPY = -2;
    private static final long NO_SIZE = -1;

    final Contents contents;

    private final Recorder recorder;
    private final OpenFiles open;
    private final Writes writes;
    private final @Nullable InputReads input;
    private final boolean optional;
    private final AtomicInteger locks = new AtomicInteger();
    private volatile boolean logged;
    private long position;
    private boolean written;
    private boolean sought;
    private boolean discarded;
    private @Nullable Thread lastWriter;

    OpenFile(Recorder recorder, OpenFiles open, Contents contents, boolean logged, boolean optional) {
        this.recorder = recorder;
        this.open = open;
        this.contents = contents;
        this.logged = logged;
        this.optional = optional;
        this.writes = new Writes(recorder, contents, this);
        this.input = contents.facts.type() == FileFacts.Type.INPUT ? new InputReads(recorder, contents) : null;
    }

    /** The path by which it was opened, under which it is logged. */
    public FileName name() {
        return contents.name;
    }

    /** Its path after this process's renames. */
    public FileName presentName() {
        return contents.presentName();
    }

    public Opening.Mode mode() {
        return contents.mode;
    }

    public boolean isFolder() {
        return contents.facts.type() == FileFacts.Type.FOLDER;
    }

    /** False if an MPI call has opened it, or if it has no name and nobody else can ever see it. */
    public boolean isLogged() {
        return logged;
    }

    /** The real file, for use inside an action. */
    public FileChannel channel() {
        return contents.channel();
    }

    public synchronized long position() {
        return position;
    }

    public synchronized void seek(long offset) {
        if (!mode().appends()) {
            writes.endRun();
            position = offset;
            sought = true;
        }
    }

    /** Moves on, as reading would. */
    public synchronized void skip(long count) {
        position += count;
    }

    /** Returns how many bytes it has put into {@code into}, or -1 at the end of the file. */
    public int read(ByteBuffer into, long offset) throws IOException {
        if (offset != AT_POSITION) {
            return readAt(into, offset);
        }
        synchronized (this) {
            int count = readAt(into, position);
            position += Math.max(0, count);
            return count;
        }
    }

    /** Writes all that remains of {@code data}. */
    public synchronized void write(ByteBuffer data, long offset) throws IOException {
        boolean atPosition = offset == AT_POSITION || mode().appends();
        int length = data.remaining();
        written = true;
        lastWriter = Thread.currentThread();
        if (discarded) {
            data.position(data.limit());
        } else if (logged) {
            writes.write(data, atPosition ? position : offset);
        } else {
            writes.writeUnlogged(data, atPosition ? position : offset);
        }
        if (atPosition) {
            position += length;
        } else {
            writes.endRun();
        }
    }

    public long size() throws IOException {
        if (input != null) {
            return contents.facts.size();
        }
        return logged ? logNumber(SIZE, () -> channel().size()) : channel().size();
    }

    public synchronized void resize(long size) throws IOException {
        Answer answer = change(RESIZE, size, () -> {
            try {
                FileChannel channel = channel();
                if (size > channel.size()) {
                    UninterruptibleFiles.write(channel, ByteBuffer.allocate(1), size - 1);
                } else {
                    channel.truncate(size);
                }
                return Answer.DONE;
            } catch (IOException e) {
                return Answer.of(e);
            }
        });
        if (answer.failed()) {
            throw answer.asFailure();
        }
        if (logged) {
            contents.resized(size);
        }
    }

    /** Fills this file, which has just been made, with a copy of another. */
    public synchronized Answer copyInto(int caller, Answer.Action action) {
        return change(COPY - caller, NO_SIZE, action);
    }

    /**
     * Forces the file to disk if it is really open, which includes what an earlier process wrote. It is not opened just
     * for this.
     */
    public void force(boolean withAttributes) throws IOException {
        if (contents.isReallyOpen() && !recorder.offline) {
            channel().force(withAttributes);
        }
    }

    /**
     * Called before a range is mapped for writing, which can be neither compared nor suppressed.
     *
     * @return whether the mapping may change the file; if not, it must be made private
     */
    public boolean beforeWritableMap(long offset, long length) {
        if (logged && !recorder.offline) {
            open.noteWritableMapping();
            recorder.rankLog.cannotReplay(
                    "rank " + recorder.rankLog.rank() + " maps " + name() + " for writing ("
                            + CallSite.here().line() + ")",
                    "Write it through a channel or a stream.");
            UndoLog.Writer undo = contents.undo();
            if (undo != null) {
                undo.beforeMap(offset, length);
                undo.afterChange(true);
            }
            recorder.stabilize();
        }
        return !logged || !recorder.offline;
    }

    /**
     * Called before any other mapping. Reads through one are not logged, so the contents must be the same in a replay. Null if the
     * file is not logged.
     */
    public Mappings.@Nullable Part beforeMap(long offset, long length) throws IOException {
        if (!logged) {
            return null;
        }
        long found = Checksums.of(channel(), offset, length);
        if (logNumber(FileName.mix(MAPPING, offset), () -> found) != found) {
            throw contents.inputChanged("has changed");
        }
        return new Mappings.Part(describeForImage(), offset, length, found);
    }

    void requireMapped(Mappings.Part part) throws IOException {
        if (Checksums.of(channel(), part.offset(), part.length()) != part.checksum()) {
            throw contents.inputChanged("has changed");
        }
    }

    /**
     * Locks a range, whose hash is {@code range}. A lock dies with its process, so one that was still held is taken again.
     *
     * @param action fails unless it gets the lock
     * @param atOnce the same, but does not wait
     */
    public Answer lock(long range, boolean shared, Answer.Action action, Answer.Action atOnce) {
        Answer answer = takeLock(range, shared, action, atOnce);
        locks.addAndGet(answer.failed() ? 0 : 1);
        return answer;
    }

    private Answer takeLock(long range, boolean shared, Answer.Action action, Answer.Action atOnce) {
        FileRecord earlier = logged ? recorder.take(Kind.LOCK, name().id(), range) : null;
        if (earlier != null) {
            Answer answer = recorder.answerOf(earlier);
            if (!recorder.offline && requireNonNull(recorder.history()).isHeldAtTheEnd(earlier)) {
                lockAgain(earlier, atOnce);
            }
            return answer;
        }
        Answer answer = recorder.offline ? Answer.DONE : action.run();
        if (logged) {
            FileRecord record = new FileRecord(Kind.LOCK, name().id(), range);
            record.value = shared ? 1 : 0;
            record.extra = answer.failed() ? 0 : 1;
            recorder.conclude(record, answer, FileLog.NO_SLOT);
        }
        return answer;
    }

    /**
     * Logs the unlock before making it. Otherwise a replay could believe that it holds a lock which another rank has
     * had since.
     */
    public Answer unlock(long range, Answer.Action action) {
        locks.decrementAndGet();
        if (logged && recorder.take(Kind.UNLOCK, name().id(), range) == null) {
            recorder.log.append(new FileRecord(Kind.UNLOCK, name().id(), range), null, FileLog.NO_SLOT);
            recorder.stabilize();
        }
        return contents.isReallyOpen() ? action.run() : Answer.DONE;
    }

    /** The program has closed it. A channel that it came with is the caller's to close. */
    public synchronized void close() {
        finishReading();
        writes.close();
        contents.close();
        open.remove(this, written && contents.isReallyOpen());
    }

    /** What keeps an image from holding this file. */
    public Optional<String> obstacleToImage() {
        return contents.isDeleted() ? Optional.of(name() + " is open and has been deleted") : Optional.empty();
    }

    /** What {@link ProgramFiles#reopen} needs. */
    public synchronized byte[] describeForImage() {
        return new FileInImage(name(), mode(), contents.facts, logged, optional, written, describe(SavedFile.LATER))
                .encode();
    }

    public boolean isLocked() {
        return locks.get() > 0;
    }

    /** Takes a lock on the whole file that an image holds, if it can be had. Nothing relies on it. */
    public void lockWholeAgain() {
        locks.incrementAndGet();
        try {
            if (!recorder.offline) {
                FileLock unused = channel().tryLock();
            }
        } catch (IOException e) {
            // The name stays reserved by the file's existence.
        }
    }

    synchronized void restore(FileInImage saved) {
        restore(saved.place(), true);
        written = saved.written();
    }

    boolean isOptional() {
        return optional;
    }

    void finishReading() {
        if (input != null) {
            input.finish();
        }
    }

    /**
     * A file that is deleted while still empty is scratch space. It is not logged, and a replay really writes it again.
     */
    synchronized void deleted() {
        contents.deleted();
        if (mode().writes() && contents.facts.size() == 0 && !written) {
            logged = false;
        }
    }

    /** Whether the program has set the position since this was last asked. */
    synchronized boolean wasSought() {
        boolean was = sought;
        sought = false;
        return was;
    }

    synchronized @Nullable Thread lastWriter() {
        return lastWriter;
    }

    synchronized SavedFile describe(int setUpIndex) {
        return new SavedFile(name().id(), presentName(), setUpIndex, position, contents.inode(), contents.knownEnd());
    }

    synchronized void restore(SavedFile saved, boolean withPosition) {
        writes.forget();
        contents.restore(saved);
        position = withPosition ? saved.position() : 0;
    }

    /**
     * The rank had closed this file before its checkpoint, so its contents are on disk already. Further writes are
     * dropped.
     */
    synchronized void discard() {
        writes.forget();
        discarded = true;
        contents.close();
    }

    private int readAt(ByteBuffer into, long offset) throws IOException {
        if (!logged) {
            return channel().read(into, offset);
        } else if (input != null) {
            return input.read(into, offset);
        }
        FileRecord record = new FileRecord(Kind.READ, name().id(), FileName.mix(offset, into.remaining()));
        FileRecord earlier = recorder.take(record.kind, record.path, record.place);
        if (earlier != null) {
            byte[] bytes = bytesOf(recorder.answerOf(earlier));
            into.put(bytes);
            return bytes.length == 0 ? -1 : bytes.length;
        }
        if (!recorder.offline) {
            recorder.undo.onLook(presentName().path());
        }
        int from = into.position();
        try {
            int count = channel().read(into, offset);
            recorder.log.append(record, into.duplicate().flip().position(from), FileLog.NO_SLOT);
            return count;
        } catch (IOException e) {
            recorder.conclude(record, Answer.of(e), FileLog.NO_SLOT);
            throw e;
        }
    }

    private interface Measure {
        long take() throws IOException;
    }

    private long logNumber(long question, Measure measure) throws IOException {
        FileRecord earlier = recorder.take(Kind.LOOK, name().id(), question);
        if (earlier != null) {
            return earlier.value;
        }
        FileRecord record = new FileRecord(Kind.LOOK, name().id(), question);
        record.value = recorder.offline && optional && !contents.isReallyOpen() ? position() : measure.take();
        recorder.log.append(record, null, FileLog.NO_SLOT);
        return record.value;
    }

    private Answer change(long place, long newSize, Answer.Action action) {
        written = true;
        writes.endRun();
        FileRecord earlier = logged ? recorder.take(Kind.CHANGE, name().id(), place) : null;
        if (earlier != null) {
            return recorder.answerOf(earlier);
        } else if (logged && (recorder.offline || discarded)) {
            return Answer.DONE;
        }
        FileRecord record = new FileRecord(Kind.CHANGE, name().id(), place);
        record.optional = optional || (logged && recorder.admit("changes the length of", name(), false));
        channel();
        UndoLog.Writer undo = contents.undo();
        if (undo != null && newSize != NO_SIZE) {
            undo.beforeResize(newSize);
        } else if (undo != null) {
            undo.beforeFill();
        }
        recorder.stabilize();
        Answer answer = action.run();
        if (undo != null) {
            undo.afterChange(!answer.failed());
        }
        if (logged) {
            recorder.log.name(name());
            recorder.conclude(record, answer, FileLog.NO_SLOT);
        }
        return answer;
    }

    private void lockAgain(FileRecord lock, Answer.Action atOnce) {
        if (atOnce.run().failed()
                || recorder.otherRanks.anyOther(other -> other.kind == Kind.LOCK
                        && other.path == lock.path
                        && other.extra != 0
                        && other.stamp >= lock.stamp
                        && other.place == lock.place
                        && other.value + lock.value < 2)) {
            throw recorder.failures.cannotGoOn(
                    "it died with a lock on " + name() + ", which another process has taken since");
        }
    }

    private static byte[] bytesOf(Answer answer) throws IOException {
        if (answer.failed()) {
            throw answer.asFailure();
        }
        return answer.bytes();
    }
}
