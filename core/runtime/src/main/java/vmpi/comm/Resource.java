package vmpi.comm;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Optional;

/** An object that ranks make together. One that was made in the set-up may outlive a checkpoint. */
public interface Resource {
    /** A phrase such as "a window". */
    String describe();

    /** The set-up ends with this object alive. */
    default void endSetUp() {}

    /** Withdraws this object's own requests from the PML, until the rank next waits. */
    default void pause() {}

    /** What keeps this object's state from being saved now. */
    default Optional<String> obstacle() {
        return Optional.empty();
    }

    void save(DataOutput out) throws IOException;

    /** Gives an object that the set-up has rebuilt the state that {@link #save} wrote. */
    void restore(DataInput in) throws IOException;

    /** Frees this rank's part without telling the other ranks, and unregisters the object. */
    void discard();

    static void writeWords(DataOutput out, long[] words) throws IOException {
        out.writeInt(words.length);
        for (long word : words) {
            out.writeLong(word);
        }
    }

    static long[] readWords(DataInput in) throws IOException {
        long[] words = new long[in.readInt()];
        for (int i = 0; i < words.length; i++) {
            words[i] = in.readLong();
        }
        return words;
    }
}
