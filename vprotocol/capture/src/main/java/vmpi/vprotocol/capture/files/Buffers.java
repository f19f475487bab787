package vmpi.vprotocol.capture.files;

import java.util.Optional;

/** The streams, readers and writers that the program has put around its open files, and what they hold. */
public interface Buffers {
    /** Those of a program that has none. */
    Buffers NONE = new Buffers() {};

    /** Flushes those around standard output. Other lines may come in between, so a replay must do it at the same places. */
    default void flushOutput() {}

    /** Flushes those that write, as the program could have. Returns why a checkpoint could not restore one, if so. */
    default Optional<String> flush() {
        return Optional.empty();
    }

    /** Sums up how far the readers around a file have got. */
    default long readingState(OpenFile file) {
        return 0;
    }

    /** The counters of the writers around a file, such as a logger's count of bytes. */
    default byte[] save(OpenFile file) {
        return new byte[0];
    }

    default void restore(OpenFile file, byte[] saved) {}
}
