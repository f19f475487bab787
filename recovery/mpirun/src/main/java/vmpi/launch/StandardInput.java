package vmpi.launch;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import vmpi.error.Surroundings;
import vmpi.mca.ConfigurationException;
import vmpi.mca.Setting;
import vmpi.mca.Settings;

/**
 * Gives {@code mpirun}'s standard input to its reader, which is usually rank 0, and to each of its replacements from the start. One thread reads the
 * input, and one for each process feeds it.
 *
 * <p>A protected job keeps the input in an {@link InputSpool}. What that has no room for passes through a ring in memory, as
 * all of an unprotected job's does. The ring still holds the beginning when a script's JVM asks for protection, unless the
 * script has read more than it holds.
 */
final class StandardInput implements AutoCloseable {
    static final Setting<String> READER = new Setting<>(
            "mpi.stdin",
            "0",
            "a rank, all or none",
            "Who gets standard input. Also --stdin.",
            StandardInput::parseReader);

    static final String SPOOL = "stdin";

    private static final int RING_BYTES = 1 << 20;
    private static final int CHUNK_BYTES = 32 << 10;

    /** So much is spooled before the program asks for it, so that a resumed job has all of an ordinary input. */
    private static final long FILE_READ_AHEAD_BYTES = 64 << 20;

    /** A pipe or a device may have no end. */
    private static final long STREAM_READ_AHEAD_BYTES = 4 << 20;

    private static final long BACKGROUND_RETRY_MS = 200;

    private final FileChannel input = new FileInputStream(FileDescriptor.in).getChannel();

    /** Asked once: while a thread waits for input, the channel answers nothing else. */
    private final boolean isFile = hasSize();

    /** What the threads here have to say, until {@code mpirun}'s own thread takes it. */
    private final Queue<String> notes = new ConcurrentLinkedQueue<>();

    private final Queue<String> failures = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean moved = new AtomicBoolean();
    private final Thread source = daemon(this::readAll);
    private final String reader;
    private final int ranks;
    private final byte[] ring = new byte[RING_BYTES];
    private @Nullable InputSpool spool;
    private long readAheadBytes = RING_BYTES / 2;
    private long length;
    private long fed;
    private boolean ended;

    StandardInput(Settings settings, int ranks) {
        this.reader = settings.get(READER);
        this.ranks = ranks;
        if (!reader.equals("none") && IntStream.range(0, ranks).noneMatch(this::isFor)) {
            throw new ConfigurationException(
                    "--stdin is " + reader + ", and the job has ranks 0 to " + (ranks - 1) + ".");
        }
    }

    static boolean isFor(int rank, Settings settings) {
        return isFor(rank, settings.get(READER));
    }

    boolean isFor(int peer) {
        return peer < ranks && isFor(peer, reader);
    }

    boolean hasManyReaders() {
        return reader.equals("all");
    }

    /** Hands over what the user must be told, such as where the kept input ends. */
    void takeNotes(Consumer<String> user) {
        for (String note; (note = notes.poll()) != null; ) {
            user.accept(note);
        }
    }

    /** Whether a process has been given input since this was last asked. */
    boolean hasMoved() {
        return moved.getAndSet(false);
    }

    /** Why the reader cannot be given its input, which must stop the job. */
    Optional<String> takeFailure() {
        return Optional.ofNullable(failures.poll());
    }

    /** Spools into the job's folder from now on, after what an earlier run has left there. */
    synchronized void keepIn(Path folder, long quotaBytes) throws IOException {
        // The pipe to the reader takes some input even if nobody reads it, and that must not use up the quota.
        InputSpool opened = new InputSpool(folder, Math.max(RING_BYTES, quotaBytes));
        readAheadBytes = Math.min(opened.quotaBytes() / 4, isFile ? FILE_READ_AHEAD_BYTES : STREAM_READ_AHEAD_BYTES);
        if (length > RING_BYTES) {
            failures.add("a script has read over 1 MiB of standard input before its JVM asked for protection");
        } else {
            opened.append(ByteBuffer.wrap(ring, 0, (int) length)).ifPresent(this::onCut);
        }
        spool = opened;
        length = Math.max(length, opened.length());
        if (ended || opened.hasEnded()) {
            end();
        }
    }

    synchronized void feed(OutputStream process) {
        daemon(() -> feedAll(process)).start();
        if (source.getState() == Thread.State.NEW) {
            source.start();
        }
    }

    @Override
    public void close() {
        source.interrupt();
    }

    private void readAll() {
        ByteBuffer chunk = ByteBuffer.allocate(CHUNK_BYTES);
        try {
            if (joinEarlierInput()) {
                while (awaitRoom() && read(chunk.clear())) {
                    append(chunk.flip());
                }
                end();
            }
        } catch (InterruptedException | ClosedByInterruptException jobIsOver) {
            // Nothing more is needed.
        } catch (IOException e) {
            failures.add("cannot keep standard input: " + e.getMessage());
        }
    }

    /** Finds where a resumed job's input goes on. Returns false if a part of it is lost. */
    private boolean joinEarlierInput() throws IOException {
        InputSpool earlier = unfinishedSpool();
        if (earlier == null) {
            return true;
        }
        String kept = "the first " + earlier.length() + " bytes of standard input";
        boolean cut = earlier.isCut();
        long start = isFile ? input.position() : 0;
        if ((cut || isFile) && earlier.isRepeatedBy(input)) {
            notes.add("the job has kept " + kept + ", and reads on from there.");
        } else if (cut) {
            failures.add("the job has kept only " + kept + ". Resume it with the same input, from its beginning");
            return false;
        } else {
            if (isFile) {
                input.position(start);
            }
            notes.add("the job has kept " + kept + ", which had not ended. Whatever came after them is lost, and "
                    + "what this mpirun is given follows on them.");
        }
        return true;
    }

    private synchronized @Nullable InputSpool unfinishedSpool() {
        return spool == null || ended || (length == 0 && !spool.isCut()) ? null : spool;
    }

    private boolean hasSize() {
        try {
            return input.size() > 0;
        } catch (IOException closed) {
            return false;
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

    /** Reading ahead never cuts the spool at its quota: only input that the reader is waiting for does. */
    private synchronized boolean awaitRoom() throws InterruptedException {
        while (length - fed > aheadBytes()) {
            wait();
        }
        return !ended;
    }

    private long aheadBytes() {
        if (spool == null || spool.length() < length) {
            return RING_BYTES / 2;
        }
        return length + CHUNK_BYTES > spool.quotaBytes() ? 0 : readAheadBytes;
    }

    private synchronized void append(ByteBuffer chunk) throws IOException {
        if (spool != null && spool.length() == length) {
            spool.append(chunk).ifPresent(this::onCut);
        }
        int offset = (int) (length % RING_BYTES);
        length += chunk.remaining();
        chunk.get(ring, offset, Math.min(chunk.remaining(), RING_BYTES - offset));
        chunk.get(ring, 0, chunk.remaining());
        notifyAll();
    }

    private void onCut(String reason) {
        notes.add("no more of standard input is kept (" + reason + "). A crash of " + describeReader()
                + " now stops the job, which "
                + "can be resumed with the same input. Raise mpi.vprotocol.max.size, or read the input from a file.");
    }

    private synchronized void end() throws IOException {
        if (spool != null && spool.length() == length) {
            spool.end();
        }
        ended = true;
        notifyAll();
    }

    private void feedAll(OutputStream process) {
        byte[] chunk = new byte[CHUNK_BYTES];
        try {
            long position = 0;
            for (int count; (count = take(position, chunk)) > 0; position += count) {
                process.write(chunk, 0, count);
                process.flush();
                moved.set(true);
            }
            process.close();
        } catch (IOException | InterruptedException processIsGone) {
            // Its replacement has a feeder of its own.
        } catch (UncheckedIOException e) {
            // The pipe stays open, or the program would take this for the end of its input.
            failures.add(describeReader() + " cannot be given its standard input again: " + e.getMessage());
        }
    }

    private synchronized int take(long position, byte[] chunk) throws InterruptedException {
        fed = Math.max(fed, position);
        notifyAll();
        while (position >= length && !ended) {
            wait();
        }
        try {
            return copy(position, chunk);
        } catch (IOException e) {
            throw new UncheckedIOException(Surroundings.reason(e), e);
        }
    }

    private int copy(long position, byte[] chunk) throws IOException {
        long spooled = spool == null ? 0 : spool.length();
        if (spool != null && position < spooled) {
            int count = (int) Math.min(chunk.length, spooled - position);
            spool.read(position, ByteBuffer.wrap(chunk, 0, count));
            return count;
        } else if (position < length - RING_BYTES) {
            throw new IOException("only its first " + spooled
                    + " bytes are kept. Resume the job with the same input, from its beginning");
        }
        int offset = (int) (position % RING_BYTES);
        int count = (int) Math.min(Math.min(chunk.length, length - position), RING_BYTES - offset);
        System.arraycopy(ring, offset, chunk, 0, count);
        return count;
    }

    private String describeReader() {
        return hasManyReaders() ? "a rank" : "rank " + reader;
    }

    private static boolean isFor(int rank, String reader) {
        return reader.equals("all") || reader.equals(String.valueOf(rank));
    }

    private static String parseReader(String typed) {
        String text = typed.toLowerCase(Locale.ROOT);
        return text.equals("all") || text.equals("none") ? text : String.valueOf(Integer.parseUnsignedInt(text));
    }

    private static Thread daemon(Runnable task) {
        Thread thread = new Thread(task, "vmpi-stdin");
        thread.setDaemon(true);
        return thread;
    }
}
