package vmpi.sim;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.WritableByteChannel;
import java.util.function.Consumer;

/** An open file of a {@link SimFileSystem}. As on Linux, a kill can end a write between two pages. */
final class SimChannel extends FileChannel {
    static final int PAGE_BYTES = 4096;

    private final FileChannel real;
    private final boolean appends;
    private final Volume.Forced forced;
    private final Consumer<Step> steps;

    SimChannel(FileChannel real, boolean appends, Volume.Forced forced, Consumer<Step> steps) {
        this.real = real;
        this.appends = appends;
        this.forced = forced;
        this.steps = steps;
    }

    @Override
    public int write(ByteBuffer data) throws IOException {
        long offset = real.position();
        int count = write(data, offset);
        real.position(offset + count);
        return count;
    }

    @Override
    public int write(ByteBuffer data, long offset) throws IOException {
        steps.accept(Step.CHANGE_FILE);
        int length = data.remaining();
        for (long at = appends ? real.size() : offset; data.hasRemaining(); ) {
            int count = (int) Math.min(data.remaining(), PAGE_BYTES - at % PAGE_BYTES);
            at += real.write(data.slice(data.position(), count), at);
            data.position(data.position() + count);
            steps.accept(data.hasRemaining() ? Step.NEXT_PAGE : Step.FILE_CHANGED);
        }
        return length;
    }

    @Override
    public FileChannel truncate(long size) throws IOException {
        steps.accept(Step.CHANGE_FILE);
        real.truncate(size);
        forced.atMost(size);
        steps.accept(Step.FILE_CHANGED);
        return this;
    }

    @Override
    public void force(boolean withAttributes) throws IOException {
        steps.accept(Step.FORCE);
        forced.bytes = real.size();
    }

    @Override
    public int read(ByteBuffer into) throws IOException {
        steps.accept(Step.LOAD);
        return real.read(into);
    }

    @Override
    public int read(ByteBuffer into, long offset) throws IOException {
        steps.accept(Step.LOAD);
        return real.read(into, offset);
    }

    @Override
    public long size() throws IOException {
        steps.accept(Step.LOAD);
        return real.size();
    }

    @Override
    public long position() throws IOException {
        return real.position();
    }

    @Override
    public FileChannel position(long offset) throws IOException {
        real.position(offset);
        return this;
    }

    @Override
    public FileLock lock(long offset, long length, boolean shared) throws IOException {
        return real.lock(offset, length, shared);
    }

    @Override
    public FileLock tryLock(long offset, long length, boolean shared) {
        throw new UnsupportedOperationException();
    }

    @Override
    public long read(ByteBuffer[] into, int first, int count) {
        throw new UnsupportedOperationException();
    }

    @Override
    public long write(ByteBuffer[] data, int first, int count) {
        throw new UnsupportedOperationException();
    }

    @Override
    public long transferTo(long offset, long length, WritableByteChannel target) {
        throw new UnsupportedOperationException();
    }

    @Override
    public long transferFrom(ReadableByteChannel source, long offset, long length) {
        throw new UnsupportedOperationException();
    }

    @Override
    public MappedByteBuffer map(MapMode mode, long offset, long length) {
        throw new UnsupportedOperationException();
    }

    @Override
    protected void implCloseChannel() throws IOException {
        real.close();
    }
}
