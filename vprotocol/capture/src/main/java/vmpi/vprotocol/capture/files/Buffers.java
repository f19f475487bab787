package vmpi.vprotocol.capture.files;

import java.util.Optional;

/** The streams, readers and writers that the program has put around its open files, and what they hold. */
public interface Buffers {
    /** For a program whose streams are not tracked. */
    Buffers NONE = new Buffers() {};

    /**
     * Flushes the streams around standard output. That decides how lines interleave, so a replay must flush at the same
     * places.
     */
    default void flushOutput() {}

    /** Flushes the streams that write to files. Returns the reason if a checkpoint could not restore one of them. */
    default Optional<String> flush() {
        return Optional.empty();
    }

    /** A hash of the positions of the readers around a file. It changes when one of them reads. */
    default long readingState(OpenFile file) {
        return 0;
    }

    /** The counters of the writers around a file, such as a logger's count of bytes. */
    default byte[] save(OpenFile file) {
        return new byte[0];
    }

    default void restore(OpenFile file, byte[] saved) {}
}
