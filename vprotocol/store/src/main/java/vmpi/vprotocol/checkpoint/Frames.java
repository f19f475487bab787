package vmpi.vprotocol.checkpoint;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.nio.ByteBuffer;
import java.util.function.Consumer;
import java.util.zip.CRC32C;
import org.agrona.BufferUtil;
import vmpi.memory.Region;
import vmpi.pml.Checkpointer;
import vmpi.vprotocol.store.Blob;
import vmpi.vprotocol.store.DamagedLogException;

/**
 * A checkpoint's bytes as a blob of checksummed frames, passed through one buffer. The last frame is empty.
 * Little-endian.
 *
 * <pre>
 * 0-3  CRC-32C of the rest of the frame, exclusive-or the low half of its position, and a hash of the checkpoint's number
 * 4-7  length of the contents, with bit 30 set
 * 8-   contents
 * </pre>
 *
 * A checkpoint may be written over an older one, and the hash keeps a power cut from mixing their frames. The frames of format 1
 * have neither it nor the bit.
 */
final class Frames {
    private static final int CHECKSUM = 0;
    private static final int LENGTH = 4;
    private static final int CONTENTS = 8;
    private static final int NUMBERED = 1 << 30;

    /** A frame fits the processor's cache, where it is summed and copied once more. */
    private static final int LONGEST_FRAME = 256 << 10;

    private final CRC32C crc = new CRC32C();
    private final Region contents = new Region();
    private ByteBuffer frame;

    Frames(int frameBytes) {
        frame = allocate(Math.min(frameBytes, LONGEST_FRAME));
    }

    /** Writes and commits a blob. */
    void write(Blob.Writer blob, long sequence, Consumer<Checkpointer.Sink> writer) {
        Output out = new Output(blob, hashOf(sequence));
        writer.accept(out);
        if (out.used > 0) {
            out.flush();
        }
        out.flush();
        blob.commit();
    }

    Input read(Blob.Reader blob, long sequence) {
        return new Input(blob, hashOf(sequence));
    }

    /** Gives its memory back at once. Nothing may be read or written afterwards. */
    void free() {
        BufferUtil.free(frame);
    }

    private static int hashOf(long sequence) {
        return (int) sequence * 0x9E3779B9;
    }

    private ByteBuffer allocate(int bytes) {
        ByteBuffer buffer = ByteBuffer.allocateDirect(bytes).order(LITTLE_ENDIAN);
        contents.wrapBuffer(buffer).narrow(CONTENTS, bytes - CONTENTS);
        return buffer;
    }

    private int checksum(int length, long position) {
        crc.reset();
        crc.update(frame.limit(CONTENTS + length).position(LENGTH));
        return (int) crc.getValue() ^ (int) position;
    }

    private final class Output implements Checkpointer.Sink {
        private final Blob.Writer blob;
        private final int hash;
        private long position;
        private int used;

        Output(Blob.Writer blob, int hash) {
            this.hash = hash;
            this.blob = blob;
        }

        @Override
        public void write(Region bytes) {
            for (long done = 0; done < bytes.length(); ) {
                int count = (int) Math.min(bytes.length() - done, contents.length() - used);
                bytes.copyTo(done, contents, used, count);
                done += count;
                used += count;
                if (used == contents.length()) {
                    flush();
                }
            }
        }

        void flush() {
            frame.clear().putInt(LENGTH, used | NUMBERED);
            blob.write(frame.putInt(CHECKSUM, checksum(used, position) ^ hash).position(0));
            position += CONTENTS + used;
            used = 0;
        }
    }

    /** Throws {@link DamagedLogException} at a frame that is altered or missing. */
    final class Input implements Checkpointer.Source {
        private final Blob.Reader blob;
        private final int hash;
        private long position;
        private int length;
        private int used;

        /** Where the current frame begins among the contents, and how much all frames but the last two hold. */
        private long start;

        private int fullLength;

        private Input(Blob.Reader blob, int hash) {
            this.hash = hash;
            this.blob = blob;
        }

        @Override
        public void read(Region into) {
            for (long done = 0; done < into.length(); ) {
                requireMore();
                int count = (int) Math.min(into.length() - done, length - used);
                contents.copyTo(used, into, done, count);
                done += count;
                used += count;
            }
        }

        /** Passes on the next {@code count} bytes. */
        void copy(long count, Checkpointer.Sink out) {
            Region piece = new Region();
            for (long left = count; left > 0; left -= piece.length()) {
                requireMore();
                out.write(piece.wrap(contents).narrow(used, Math.min(left, length - used)));
                used += (int) piece.length();
            }
        }

        /** How many bytes of contents lie before the next. */
        long offset() {
            return start + used;
        }

        /** Moves to an {@link #offset}, once something has been read. */
        void seek(long offset) {
            if (length == 0 || offset < start || offset > start + length) {
                long frames = Math.max(0, offset - 1) / fullLength;
                position = frames * (CONTENTS + fullLength);
                start = frames * fullLength;
                length = 0;
                used = 0;
                requireMore();
            }
            used = (int) (offset - start);
        }

        /** Checks all the frames that are left. */
        void skipToEnd() {
            while (nextFrame()) {
                used = length;
            }
        }

        private void requireMore() {
            if (used == length && !nextFrame()) {
                throw new DamagedLogException("it ends early, at byte " + position);
            }
        }

        /** If it throws, there is no current frame. */
        private boolean nextFrame() {
            start += length;
            length = 0;
            used = 0;
            blob.read(position, frame.clear().limit(CONTENTS));
            boolean isNumbered = (frame.getInt(LENGTH) & NUMBERED) != 0;
            int stated = frame.getInt(LENGTH) & ~NUMBERED;
            if (stated < 0 || stated > LONGEST_FRAME - CONTENTS) {
                throw altered();
            }
            if (stated > contents.length()) {
                frame = allocate(LONGEST_FRAME);
            }
            blob.read(position, frame.clear().limit(CONTENTS + stated));
            if (frame.getInt(CHECKSUM) != (checksum(stated, position) ^ (isNumbered ? hash : 0))) {
                throw altered();
            }
            position += CONTENTS + stated;
            length = stated;
            fullLength = Math.max(fullLength, stated);
            return length > 0;
        }

        private DamagedLogException altered() {
            return new DamagedLogException("it fails its checksum at byte " + position);
        }
    }
}
