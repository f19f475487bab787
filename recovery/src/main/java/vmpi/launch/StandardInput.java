package vmpi.launch;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import vmpi.memory.SteadyFiles;

/**
 * Gives {@code mpirun}'s standard input to rank 0, and to each of its replacements from the start. One thread reads the
 * input into a spool, and one for each process feeds it from there.
 *
 * <p>An unprotected job's spool is a ring in memory. It still holds the beginning when a script's JVM asks for
 * protection, unless the script has read more than the ring holds.
 */
final class StandardInput implements AutoCloseable {
    static final String SPOOL = "stdin";

    private static final int RING_BYTES = 1 << 20;
    private static final int CHUNK_BYTES = 32 << 10;

    /** So much is spooled before the program asks for it, so that a resumed job has all of an ordinary input. */
    private static final long READ_AHEAD_BYTES = 64 << 20;

    private static final long BACKGROUND_RETRY_MS = 200;

    private final FileChannel input = new FileInputStream(FileDescriptor.in).getChannel();
    private final Consumer<String> onLoss;
    private final Thread reader = daemon(this::readAll);
    private final byte[] ring = new byte[RING_BYTES];
    private @Nullable FileChannel spool;
    private @Nullable Path endMarker;
    private long length;
    private long fed;
    private boolean ended;

    /** {@code onLoss} is told, on any thread, if the input cannot be kept. */
    StandardInput(Consumer<String> onLoss) {
        this.onLoss = onLoss;
    }

    /** Spools into the job's folder from now on, after what an earlier run has left there. */
    synchronized void keepIn(Path folder) throws IOException {
        spool = SteadyFiles.open(folder.resolve(SPOOL), CREATE, READ, WRITE);
        endMarker = folder.resolve("stdin.end");
        if (length > RING_BYTES) {
            onLoss.accept("a script has read over 1 MiB of standard input before its JVM asked for protection");
        }
        SteadyFiles.write(spool, ByteBuffer.wrap(ring, 0, (int) Math.min(length, RING_BYTES)), 0);
        length = spool.size();
        if (ended || Files.exists(endMarker)) {
            end();
        }
    }

    synchronized void feed(OutputStream process) {
        daemon(() -> feedAll(process)).start();
        if (reader.getState() == Thread.State.NEW) {
            reader.start();
        }
    }

    @Override
    public void close() {
        reader.interrupt();
    }

    private void readAll() {
        ByteBuffer chunk = ByteBuffer.allocate(CHUNK_BYTES);
        try {
            while (awaitRoom() && read(chunk.clear())) {
                append(chunk.flip());
            }
            end();
        } catch (InterruptedException | ClosedByInterruptException jobIsOver) {
            // Nothing more is needed.
        } catch (IOException e) {
            onLoss.accept("cannot keep standard input: " + e.getMessage());
        }
    }

    /** A job in the background is refused its terminal until it is brought to the foreground. */
    private boolean read(ByteBuffer chunk) throws InterruptedException, ClosedByInterruptException {
        try {
            return input.read(chunk) >= 0;
        } catch (ClosedByInterruptException e) {
            throw e;
        } catch (IOException refused) {
            Thread.sleep(BACKGROUND_RETRY_MS);
            return Boolean.getBoolean("vmpi.terminal");
        }
    }

    private synchronized boolean awaitRoom() throws InterruptedException {
        while (length - fed > (spool == null ? RING_BYTES / 2 : READ_AHEAD_BYTES)) {
            wait();
        }
        return !ended;
    }

    private synchronized void append(ByteBuffer chunk) throws IOException {
        int count = chunk.remaining();
        if (spool == null) {
            for (int i = 0; i < count; i++) {
                ring[(int) ((length + i) % RING_BYTES)] = chunk.get();
            }
        } else {
            SteadyFiles.write(spool, chunk, length);
        }
        length += count;
        notifyAll();
    }

    private synchronized void end() throws IOException {
        ended = true;
        notifyAll();
        if (endMarker != null) {
            Files.write(endMarker, new byte[0]);
        }
    }

    private void feedAll(OutputStream process) {
        byte[] chunk = new byte[CHUNK_BYTES];
        try (process) {
            long position = 0;
            for (int count; (count = take(position, chunk)) > 0; position += count) {
                process.write(chunk, 0, count);
                process.flush();
            }
        } catch (IOException | InterruptedException processIsGone) {
            // Its replacement has a feeder of its own.
        }
    }

    private synchronized int take(long position, byte[] chunk) throws InterruptedException, IOException {
        fed = Math.max(fed, position);
        notifyAll();
        while (position >= length && !ended) {
            wait();
        }
        int count = (int) Math.min(chunk.length, length - position);
        if (spool != null) {
            SteadyFiles.read(spool, ByteBuffer.wrap(chunk, 0, count), position);
            return count;
        }
        int offset = (int) (position % RING_BYTES);
        count = Math.min(count, RING_BYTES - offset);
        System.arraycopy(ring, offset, chunk, 0, count);
        return count;
    }

    private static Thread daemon(Runnable task) {
        Thread thread = new Thread(task, "vmpi-stdin");
        thread.setDaemon(true);
        return thread;
    }
}
