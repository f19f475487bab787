package vmpi.vprotocol.image.jdk;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import org.agrona.UnsafeApi;
import vmpi.vprotocol.image.jvm.Jvm;
import vmpi.vprotocol.image.jvm.Mismatch;
import vmpi.vprotocol.image.jvm.Obstacle;

/** Counts what the program reads from standard input. A restored process is given all of it again, and skips as much. */
final class StandardInput extends FilterInputStream implements Global {
    private static final long SOURCE = UnsafeApi.objectFieldOffset(FilterInputStream.class, "in");

    private final InputStream buffered = System.in;
    private long count;

    /** Puts itself below the buffer of {@code System.in}. */
    StandardInput() {
        super((InputStream) UnsafeApi.getReference(System.in, SOURCE));
        UnsafeApi.putReference(buffered, SOURCE, this);
    }

    @Override
    public int read() throws IOException {
        int value = in.read();
        count += value < 0 ? 0 : 1;
        return value;
    }

    @Override
    public int read(byte[] into, int from, int length) throws IOException {
        int got = in.read(into, from, length);
        count += Math.max(0, got);
        return got;
    }

    @Override
    public long skip(long length) throws IOException {
        long skipped = in.skip(length);
        count += skipped;
        return skipped;
    }

    /** How much the program has taken, and whether it has closed the stream. */
    @Override
    public Object save() {
        Obstacle.require((Integer) Jvm.get(buffered, "markpos") < 0, "System.in has a mark");
        int unread = (Integer) Jvm.get(buffered, "count") - (Integer) Jvm.get(buffered, "pos");
        return new long[] {count - unread, Jvm.find(buffered, "buf") == null ? 1 : 0};
    }

    @Override
    public void restore(Object saved) {
        long[] parts = (long[]) saved;
        try {
            byte[] passed = new byte[1 << 16];
            while (parts[1] == 0 && count < parts[0]) {
                if (read(passed, 0, (int) Math.min(passed.length, parts[0] - count)) < 0) {
                    throw new Mismatch("standard input ends after " + count + " bytes, and it had read " + parts[0]);
                }
            }
            if (parts[1] != 0) {
                buffered.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
