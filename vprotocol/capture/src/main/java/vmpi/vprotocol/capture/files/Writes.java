package vmpi.vprotocol.capture.files;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.zip.CRC32C;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;
import vmpi.memory.UninterruptibleFiles;
import vmpi.vprotocol.log.FileRecord;
import vmpi.vprotocol.log.FileRecord.Kind;
import vmpi.vprotocol.undo.UndoLog;

/**
 * One open file's writes. Those that the log holds are compared with it and not made. A logger may flush at other places
 * in each run, so they are compared by offset and not by call. One thread at a time uses it.
 */
final class Writes {
    private final Recorder recorder;
    private final Contents contents;
    private final OpenFile file;
    private final FileLog.Run run = new FileLog.Run();
    private final CRC32C checksum = new CRC32C();

    /** The logged run that is being repeated, and how much of it has been. */
    private @Nullable FileRecord expected;

    private long repeated;
    private @Nullable FileChannel library;

    Writes(Recorder recorder, Contents contents, OpenFile file) {
        this.recorder = recorder;
        this.contents = contents;
        this.file = file;
    }

    /** Takes all that remains of {@code data}. */
    void write(ByteBuffer data, long offset) throws IOException {
        int start = data.position();
        int held = repeat(data, offset);
        if (held > 0) {
            reviveLibrary(data.slice(start, held), offset);
        }
        long next = offset + held;
        if (recorder.offline) {
            data.position(data.limit());
        } else if (data.hasRemaining()) {
            make(data, next, true);
        }
    }

    void writeUnlogged(ByteBuffer data, long offset) throws IOException {
        make(data, offset, false);
    }

    /** Ends the current run. The next write gets its own entry, since a replay may make the two in another order. */
    void endRun() {
        recorder.log.finish(run);
    }

    /** Drops the comparison that is under way: the process jumps to a checkpoint beyond it. */
    void forget() {
        expected = null;
    }

    void close() {
        endRun();
        CloseHelper.quietClose(library);
        if (expected != null) {
            differs("it closes " + contents.name + " at byte " + (expected.place + repeated) + " of what it writes, "
                    + "where it had gone on to byte " + (expected.place + expected.value));
        }
    }

    /** Returns how many bytes the log held. */
    private int repeat(ByteBuffer data, long offset) throws IOException {
        int start = data.position();
        while (data.hasRemaining()) {
            long at = offset + data.position() - start;
            FileRecord logged = expected == null ? takeRun(at) : expected;
            if (logged == null) {
                break;
            }
            if (at != logged.place + repeated) {
                differs("it writes " + contents.name + " at byte " + at + ", where it had written at byte "
                        + (logged.place + repeated));
            }
            int limit = data.limit();
            int count = (int) Math.min(data.remaining(), logged.value - repeated);
            checksum.update(data.limit(data.position() + count));
            data.limit(limit);
            repeated += count;
            if (repeated == logged.value) {
                compare(logged);
            }
        }
        return data.position() - start;
    }

    private void reviveLibrary(ByteBuffer bytes, long offset) throws IOException {
        if (offset == 0 && library == null && !contents.mode.appends()) {
            library = recorder.libraries.revive(contents.presentName().path(), bytes);
        }
        if (library != null) {
            UninterruptibleFiles.write(library, bytes, offset);
        }
    }

    private @Nullable FileRecord takeRun(long offset) throws IOException {
        FileRecord logged = recorder.take(Kind.WRITE, contents.name.id(), offset);
        if (logged != null && logged.failed) {
            throw recorder.answerOf(logged).asFailure();
        }
        expected = logged;
        repeated = 0;
        checksum.reset();
        return logged;
    }

    private void compare(FileRecord logged) {
        if ((int) checksum.getValue() != logged.checksum) {
            differs("what it writes to " + contents.name + " differs from what it had written, between bytes "
                    + (logged.extra - logged.value) + " and " + logged.extra);
        }
        expected = null;
        contents.reaches(logged.extra);
        recorder.repeated(logged);
    }

    /** An offline replay only warns, since the user may have added output for debugging. */
    private void differs(String difference) {
        if (!recorder.offline) {
            throw recorder.failures.diverged(difference);
        }
        recorder.failures.warn("would write " + contents.name + " differently than it did. No file is changed.");
    }

    private void make(ByteBuffer data, long offset, boolean logged) throws IOException {
        FileChannel channel = contents.channel();
        int length = data.remaining();
        // Asking for the size is most of what a short append costs. Without it, a kill could not be resolved in a file
        // that others append to. Reading the last byte instead is only a fifth faster, and needs a second descriptor.
        long appendedAt = contents.mode.appends() ? channel.size() : -1;
        UndoLog.Writer undo = contents.undo();
        if (undo != null && appendedAt >= 0) {
            undo.beforeAppend(appendedAt, length);
        } else if (undo != null) {
            undo.beforeWrite(offset, length);
        }
        if (logged) {
            // An append to a deleted file cannot be checked after a kill, but repeating it is harmless.
            recorder.log.announceWrite(run, file, offset, data, contents.isDeleted() ? -1 : appendedAt);
        }
        recorder.stabilize();
        try {
            put(channel, data, offset, appendedAt);
        } catch (IOException e) {
            conclude(undo, false);
            if (logged) {
                recorder.log.withdrawWrite(run);
                recorder.conclude(
                        new FileRecord(Kind.WRITE, contents.name.id(), offset), Answer.of(e), FileLog.NO_SLOT);
            }
            throw e;
        }
        long end = (appendedAt >= 0 ? appendedAt : offset) + length;
        if (logged) {
            recorder.log.commitWrite(run, end);
            contents.reaches(end);
        }
        recorder.unforcedBytes.addAndGet(length);
        conclude(undo, true);
    }

    private static void conclude(UndoLog.@Nullable Writer undo, boolean made) {
        if (undo != null) {
            undo.afterChange(made);
        }
    }

    /** An append that fails half way is taken back, since a resumed job makes all of it again. */
    private static void put(FileChannel channel, ByteBuffer data, long offset, long appendedAt) throws IOException {
        if (appendedAt < 0) {
            UninterruptibleFiles.write(channel, data, offset);
            return;
        }
        long done = 0;
        try {
            while (data.hasRemaining()) {
                done += channel.write(data);
            }
        } catch (IOException e) {
            if (done > 0 && channel.size() == appendedAt + done) {
                channel.truncate(appendedAt);
            }
            throw e;
        }
    }
}
