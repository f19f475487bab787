package vmpi.btl.shm;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import vmpi.btl.Lane;
import vmpi.memory.Region;

/** The rings to and from one peer's current incarnation, once they exist. */
final class RingPair implements Lane {
    int incarnation;

    @Nullable
    RingWriter writer;

    @Nullable
    RingReader reader;

    @Override
    public boolean send(long word0, long word1, long word2, long word3, long word4, Region payload) {
        return writer != null && writer.write(word0, word1, word2, word3, word4, payload);
    }

    @Override
    public boolean isOpen() {
        return reader != null;
    }

    @Override
    public boolean hasNext() {
        return reader != null && reader.hasNext();
    }

    @Override
    public long word(int index) {
        return requireNonNull(reader).word(index);
    }

    @Override
    public void take(Region into) {
        requireNonNull(reader).take(into);
    }

    void close() {
        writer = null;
        if (reader != null) {
            reader.close();
            reader = null;
        }
    }
}
