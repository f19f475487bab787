package vmpi.pml;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.nio.ByteBuffer;
import java.util.function.Consumer;
import vmpi.memory.Region;

/** Stores what the layers above the PML give it, beside the state of those below. The caller holds the gate. */
public interface Checkpointer {
    /** For a rank that is never restarted. */
    Checkpointer IDLE = new Checkpointer() {
        @Override
        public boolean restore(Consumer<Source> reader) {
            return false;
        }

        @Override
        public void save(boolean always, Consumer<Sink> writer) {}
    };

    /** Takes a checkpoint's bytes. Numbers are little-endian. */
    interface Sink {
        void write(Region bytes);

        default void writeLong(long value) {
            write(Region.of(ByteBuffer.allocate(Long.BYTES).order(LITTLE_ENDIAN).putLong(value)));
        }

        default void writeBytes(byte[] bytes) {
            writeLong(bytes.length);
            write(Region.of(bytes));
        }
    }

    /** Gives back what a {@link Sink} took. It has passed its checksums. */
    interface Source {
        void read(Region into);

        default long readLong() {
            ByteBuffer bytes = ByteBuffer.allocate(Long.BYTES).order(LITTLE_ENDIAN);
            read(Region.of(bytes));
            return bytes.getLong();
        }

        default byte[] readBytes() {
            byte[] bytes = new byte[Math.toIntExact(readLong())];
            read(Region.of(bytes));
            return bytes;
        }
    }

    /** Ends the set-up, with no request active. If there is a checkpoint, has it read, jumps to it and returns true. */
    boolean restore(Consumer<Source> reader);

    /** Saves, with no request active; unless {@code always}, only if that is due. A replay skips its saves. */
    void save(boolean always, Consumer<Sink> writer);
}
