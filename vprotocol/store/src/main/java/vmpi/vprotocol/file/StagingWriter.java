package vmpi.vprotocol.file;

import java.io.IOException;
import org.agrona.DirectBuffer;
import org.jspecify.annotations.Nullable;
import vmpi.memory.OwnWork;
import vmpi.memory.UninterruptibleFiles;
import vmpi.vprotocol.store.DocumentHeader;

/**
 * Writes a segment without waiting for Chronicle, whose first load takes up to a second. Documents go into a
 * {@link StagedFile}. If asked to, a thread of its own makes the queue and copies them there, and later ones go straight in.
 */
final class StagingWriter implements DocumentWriter {
    private final Segment segment;
    private final StagedFile staged;
    private final BufferViews views = new BufferViews();
    private @Nullable QueueWriter queue;
    private boolean moving;
    private boolean closed;

    private StagingWriter(Segment segment, StagedFile staged) {
        this.segment = segment;
        this.staged = staged;
    }

    static StagingWriter start(Segment segment, @Nullable SpareFiles spares) {
        OwnWork.Mode before = OwnWork.begin();
        try {
            return new StagingWriter(segment, StagedFile.create(segment, spares));
        } catch (IOException e) {
            segment.delete();
            throw Failures.ofWriting(segment.archive(), e);
        } finally {
            OwnWork.end(before);
        }
    }

    synchronized StagingWriter moveInBackground(Runnable onLoaded) {
        OwnWork.Mode before = OwnWork.begin();
        try {
            Thread mover = new Thread(null, () -> move(onLoaded), "vmpi-chronicle", 0, false);
            mover.setDaemon(true);
            mover.start();
            moving = true;
            return this;
        } finally {
            OwnWork.end(before);
        }
    }

    @Override
    public synchronized void append(DocumentHeader header, DirectBuffer entries) {
        if (queue != null) {
            queue.append(header, entries);
            return;
        }
        OwnWork.Mode before = OwnWork.begin();
        try {
            staged.append(header, views.of(entries));
        } catch (IOException e) {
            throw Failures.ofWriting(segment.archive(), e);
        } finally {
            OwnWork.end(before);
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (queue != null) {
            queue.close();
        } else if (!moving) {
            staged.close();
        }
    }

    private void move(Runnable onLoaded) {
        OwnWork.begin();
        QueueWriter made = null;
        try {
            made = new QueueWriter(segment);
            onLoaded.run();
            copyInto(made);
        } catch (IOException | RuntimeException e) {
            // The segment has been trimmed away, or stays whole where it is. A full disk shows at the next append.
        } finally {
            finish(made);
        }
    }

    /** Most is copied and forced while appends go on. */
    private void copyInto(QueueWriter made) throws IOException {
        StagedFile source = StagedFile.open(segment);
        if (source != null) {
            try {
                source.copyTo(made, written());
                UninterruptibleFiles.force(segment.file());
                takeOver(source, made);
            } finally {
                source.close();
            }
        }
    }

    private synchronized long written() {
        return staged.written();
    }

    private synchronized void takeOver(StagedFile source, QueueWriter made) throws IOException {
        source.finishMove(made);
        queue = closed ? null : made;
    }

    private synchronized void finish(@Nullable QueueWriter made) {
        moving = false;
        if (queue == null && made != null) {
            made.close();
        }
        if (queue != null || closed) {
            staged.close();
        }
    }
}
