package vmpi.btl.tcp;

import java.io.IOException;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** A thread that sends the bytes which a full socket did not take, while the rank is outside MPI. */
final class Flusher implements AutoCloseable {
    private static final long PAUSE_NS = TimeUnit.MILLISECONDS.toNanos(2);

    private final Supplier<FrameStream[]> streams;
    private final Thread thread = new Thread(null, this::run, "vmpi-tcp", 0, false);
    private volatile boolean wanted;
    private volatile boolean closed;

    Flusher(Supplier<FrameStream[]> streams) {
        this.streams = streams;
        thread.setDaemon(true);
        thread.start();
    }

    void wake() {
        if (!wanted) {
            wanted = true;
            LockSupport.unpark(thread);
        }
    }

    @Override
    public void close() {
        closed = true;
        LockSupport.unpark(thread);
    }

    private void run() {
        while (!closed) {
            if (wanted) {
                LockSupport.parkNanos(PAUSE_NS);
                wanted = false;
                Arrays.stream(streams.get()).filter(FrameStream::isUnflushed).forEach(this::flush);
            } else {
                LockSupport.park();
            }
        }
    }

    private void flush(FrameStream stream) {
        try {
            if (!stream.flush()) {
                wanted = true;
            }
        } catch (IOException e) {
            // The rank's thread meets the same failure, and reports it.
        }
    }
}
