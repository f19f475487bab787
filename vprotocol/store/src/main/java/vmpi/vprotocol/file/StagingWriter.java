package vmpi.vprotocol.file;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import org.agrona.DirectBuffer;
import org.jspecify.annotations.Nullable;
import vmpi.memory.OwnWork;
import vmpi.memory.UninterruptibleFiles;

/**
 * Writes a segment without waiting for Chronicle, whose first load takes up to a second. Blocks go into a
 * {@link StagedFile} until a thread of its own has made the queue, and has copied them there.
 */
final class StagingWriter implements BlockWriter {
    private final Segment segment;
    private final long capacity;
    private final StagedFile staged;
    private @Nullable SegmentWriter queue;
    private volatile long end;
    private boolean moving = true;
    private boolean closed;

    private StagingWriter(Segment segment, long capacity, StagedFile staged) {
        this.segment = segment;
        this.capacity = capacity;
        this.staged = staged;
        this.end = segment.start();
    }

    static StagingWriter start(Segment segment, long capacity, Runnable onLoaded) {
        OwnWork.Mode before = OwnWork.begin();
        try {
            StagingWriter writer = new StagingWriter(segment, capacity, StagedFile.create(segment));
            Thread mover = new Thread(null, () -> writer.move(onLoaded), "vmpi-chronicle", 0, false);
            mover.setDaemon(true);
            mover.start();
            return writer;
        } catch (IOException e) {
            segment.delete();
            throw Failures.ofWriting(segment.archive(), e);
        } finally {
            OwnWork.end(before);
        }
    }

    @Override
    public synchronized void append(long position, DirectBuffer block, int length) {
        if (queue != null) {
            queue.append(position, block, length);
            return;
        }
        OwnWork.Mode before = OwnWork.begin();
        try {
            staged.write(position, requireNonNull(block.byteBuffer()).slice(block.wrapAdjustment(), length));
            end = position + length;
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
        SegmentWriter made = null;
        try {
            made = new SegmentWriter(segment, capacity);
            onLoaded.run();
            long copied = end;
            staged.copyTo(made, segment.start(), copied);
            UninterruptibleFiles.force(segment.file());
            takeOver(made, copied);
        } catch (IOException | RuntimeException e) {
            // The segment has been trimmed away, or stays whole where it is. A full disk shows at the next append.
        } finally {
            finish(made);
        }
    }

    private synchronized void takeOver(SegmentWriter made, long copied) throws IOException {
        staged.copyTo(made, copied, end);
        staged.giveWay();
        queue = closed ? null : made;
    }

    private synchronized void finish(@Nullable SegmentWriter made) {
        moving = false;
        if (queue == null && made != null) {
            made.close();
        }
        if (queue != null || closed) {
            staged.close();
        }
    }
}
