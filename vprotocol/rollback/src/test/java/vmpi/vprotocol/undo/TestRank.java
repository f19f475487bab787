package vmpi.vprotocol.undo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.function.LongSupplier;
import vmpi.control.Supervisor;
import vmpi.vprotocol.file.FileDisk;
import vmpi.vprotocol.log.Journal;
import vmpi.vprotocol.log.LogLimits;
import vmpi.vprotocol.log.RankLog;
import vmpi.vprotocol.store.JournalReader;

/** One process of a rank. It changes files, and tells its undo log first, as the JDK's hooks do. */
final class TestRank implements AutoCloseable {
    final UndoLog undo;

    private final FileDisk disk;
    private final RankLog log;

    TestRank(Path logs, int rank, LogLimits limits, LongSupplier clock, Path jobFolder) {
        disk = new FileDisk(logs);
        log = new RankLog(disk, rank, limits, new Unsupervised());
        undo = new UndoLog(log, clock, jobFolder);
    }

    /** Its ledger says that it has made so many MPI calls. */
    void hasMadeCalls(long calls) {
        log.ledger().setCalls(calls, 0);
    }

    void append(Path file, String text) throws IOException {
        append(file, text.getBytes(UTF_8));
    }

    void append(Path file, byte[] bytes) throws IOException {
        try (OpenFile open = open(file, CREATE, APPEND)) {
            undo.stabilize(() -> {});
            open.append(bytes);
        }
    }

    void rewrite(Path file, byte[] bytes) throws IOException {
        undo.beforeTruncatingOpen(file);
        try (OpenFile open = open(file, CREATE, TRUNCATE_EXISTING, WRITE)) {
            open.write(0, bytes);
        }
    }

    void write(Path file, long offset, byte[] bytes) throws IOException {
        try (OpenFile open = open(file, CREATE, WRITE)) {
            open.write(offset, bytes);
        }
    }

    void cut(Path file, long size) throws IOException {
        try (OpenFile open = open(file, WRITE)) {
            open.writer.beforeResize(size);
            open.channel.truncate(size);
            open.writer.afterChange(true);
        }
    }

    void delete(Path path) throws IOException {
        undo.beforeDelete(path);
        Files.delete(path);
    }

    void rename(Path from, Path to) throws IOException {
        undo.beforeRename(from, to);
        Files.move(from, to, StandardCopyOption.REPLACE_EXISTING);
    }

    void makeFolder(Path path) throws IOException {
        undo.beforeCreate(path);
        Files.createDirectory(path);
    }

    void makeLink(Path path, Path target) throws IOException {
        undo.beforeCreate(path);
        Files.createSymbolicLink(path, target);
    }

    void setPermissions(Path path, String permissions) throws IOException {
        undo.beforeAttributes(path);
        Files.setPosixFilePermissions(path, PosixFilePermissions.fromString(permissions));
    }

    OpenFile open(Path file, OpenOption... options) throws IOException {
        if (List.of(options).contains(CREATE)) {
            undo.beforeCreate(file);
        }
        FileChannel channel = FileChannel.open(file, options);
        return new OpenFile(channel, undo.opened(file));
    }

    long undoLogBytes() {
        JournalReader journal = Journal.UNDO.readRegardless(disk, log.rank());
        return journal.end() - journal.gapEnd();
    }

    /** Like a kill, it tells the undo log nothing. */
    @Override
    public void close() {
        disk.close();
    }

    record OpenFile(FileChannel channel, UndoLog.Writer writer) implements AutoCloseable {
        void append(byte[] bytes) throws IOException {
            writer.beforeAppend(channel.size(), bytes.length);
            channel.write(ByteBuffer.wrap(bytes));
            writer.afterChange(true);
        }

        void write(long offset, byte[] bytes) throws IOException {
            writer.beforeWrite(offset, bytes.length);
            channel.write(ByteBuffer.wrap(bytes), offset);
            writer.afterChange(true);
        }

        @Override
        public void close() throws IOException {
            writer.close();
            channel.close();
        }
    }

    private static final class Unsupervised implements Supervisor {
        @Override
        public void warn(String text) {}

        @Override
        public void caughtUp(long calls, long messages) {}

        @Override
        public void unprotected(String warning, int appliedEpoch) {}

        @Override
        public Error replayFailed(String report) {
            return new AssertionError(report);
        }

        @Override
        public Error abort(int status, String report) {
            return new AssertionError(report);
        }
    }
}
