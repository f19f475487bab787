package vmpi.output;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;
import org.agrona.ExpandableArrayBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Writes one of {@code mpirun}'s streams in batches, and records a piece as shown only once it has been written.
 *
 * <p>For a file the record first says what is about to be written, so that a resumed job can look what has become of
 * that. A pipe cannot be looked into; it gets batches that it takes whole or not at all.
 */
final class Printer {
    private static final int BATCH_BYTES = 1 << 16;
    private static final int ATOMIC_PIPE_BYTES = 4096;
    private static final byte[] NEWLINE = {'\n'};
    private static final Object NOBODY = new Object();

    private final Outlet outlet;
    private final @Nullable OutputFile file;
    private final LongConsumer onWritten;
    private final ExpandableArrayBuffer batch = new ExpandableArrayBuffer();
    private final List<ShownLines> authors = new ArrayList<>();
    private int batchLength;
    private int batchLimit = BATCH_BYTES;
    private int target = 1;

    private @Nullable Object unfinishedBy;
    private @Nullable IOException failure;

    /** The offset of the batch, which is where all that this process has written ends. */
    private long offset;

    /** What others have written while this process ran lies before this offset. */
    private long foreignEnd;

    /** {@code onWritten} is told the size of each write. */
    Printer(Outlet outlet, LongConsumer onWritten) {
        this.outlet = outlet;
        this.file = outlet instanceof OutputFile regular ? regular : null;
        this.onWritten = onWritten;
        locate();
        foreignEnd = 0;
    }

    @Nullable
    OutputFile file() {
        return file;
    }

    int target() {
        return target;
    }

    /** Once a write has failed, nothing more is written or recorded. */
    @Nullable
    IOException failure() {
        return failure;
    }

    void fail(IOException cause) {
        failure = cause;
    }

    /** The job is protected, and its record knows this outlet by the given number. */
    void protect(int target) {
        this.target = target;
        this.batchLimit = file == null ? ATOMIC_PIPE_BYTES : BATCH_BYTES;
    }

    /** Adds a piece to a rank's stream. With a tag, it is never joined to another author's. */
    void show(ShownLines author, byte[] bytes, int from, int length, int flags) {
        boolean withTag = author.style.hasPrefix() && author != unfinishedBy;
        if (begin(withTag ? author.prefixNow() : null, length)) {
            if (!author.written().isBefore(author.end())) {
                authors.add(author);
            }
            int all = flags | (withTag ? Piece.TAGGED : 0) | (bytes[from + length - 1] == '\n' ? Piece.ENDS_LINE : 0);
            author.append(Piece.of(Piece.fingerprint(bytes, from, length), target, offset + batchLength, all));
            finish(author, bytes, from, length);
        }
    }

    /** Adds a line that is not recorded, and that starts on a line of its own. It gets the tag of a stream, if given. */
    void remark(@Nullable ShownLines about, byte[] bytes, int from, int length) {
        if (begin(about != null ? about.prefixNow() : new byte[0], length)) {
            finish(NOBODY, bytes, from, length);
        }
    }

    void flush() {
        if (batchLength == 0) {
            return;
        }
        if (file != null) {
            authors.forEach(ShownLines::save);
        }
        int count = write();
        if (count < batchLength) {
            dropUnwritten(offset + count);
        }
        for (ShownLines author : authors) {
            author.setWritten();
            author.save();
        }
        authors.clear();
        offset += count;
        batchLength = 0;
        onWritten.accept(count);
    }

    /** Returns once a file would survive a power cut. */
    void force() {
        try {
            if (file != null) {
                file.force();
            }
        } catch (IOException e) {
            failure = e;
        }
    }

    /** This process has written to the same file in another way. */
    void skip(long bytes) {
        offset += bytes;
    }

    /** Whether no other process has been seen to write behind this offset of the file. One that has may do so again. */
    boolean isOnlyWriterFrom(long start) throws IOException {
        locate();
        return file != null && foreignEnd <= start && file.size() == offset;
    }

    /** The file has been cut, or is taken over from an earlier run. It may end in the unfinished line of a stream. */
    void goOnAfter(List<ShownLines> streams) {
        long foreign = foreignEnd;
        locate();
        foreignEnd = foreign;
        unfinishedBy = streams.stream().filter(this::endsHere).findFirst().orElse(null);
    }

    private boolean endsHere(ShownLines stream) {
        Piece last = stream.last();
        return last.target() == target && last.end() == offset && !last.is(Piece.ENDS_LINE);
    }

    /** A prefix, even an empty one, starts a new line. Returns false if nothing can be written. */
    private boolean begin(byte @Nullable [] prefix, int length) {
        if (batchLength + NEWLINE.length + (prefix == null ? 0 : prefix.length) + length > batchLimit) {
            flush();
        }
        if (batchLength == 0) {
            locate();
        }
        if (prefix != null && failure == null) {
            add(NEWLINE, 0, unfinishedBy == null ? 0 : NEWLINE.length);
            add(prefix, 0, prefix.length);
        }
        return failure == null;
    }

    private void finish(Object author, byte[] bytes, int from, int length) {
        add(bytes, from, length);
        unfinishedBy = bytes[from + length - 1] == '\n' ? null : author;
    }

    private void add(byte[] bytes, int from, int length) {
        batch.putBytes(batchLength, bytes, from, length);
        batchLength += length;
    }

    private void locate() {
        try {
            long position = file == null ? offset : file.position();
            foreignEnd = position == offset ? foreignEnd : position;
            offset = position;
        } catch (IOException e) {
            failure = e;
        }
    }

    private int write() {
        int count = 0;
        try {
            while (count < batchLength) {
                count += outlet.write(batch.byteArray(), count, batchLength - count);
            }
        } catch (IOException e) {
            failure = e;
        }
        return count;
    }

    /** The write has ended at this offset, perhaps within a line, which is taken out of a file before it is forgotten. */
    private void dropUnwritten(long end) {
        long whole = authors.isEmpty() ? offset : end;
        for (ShownLines author : authors) {
            Position first = author.written();
            for (Piece last = author.last(); first.isBefore(author.end()) && last.end() > end; last = author.last()) {
                whole = Math.min(whole, OutputReader.start(author, last));
                author.cutTo(author.end().before(last));
            }
        }
        try {
            if (file != null && file.size() == end) {
                file.truncate(whole);
            }
        } catch (IOException e) {
            // The resumed job prints the whole line after its beginning.
        }
    }
}
