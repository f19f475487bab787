package vmpi.output;

import java.io.IOException;
import java.util.Arrays;
import java.util.function.Consumer;

/**
 * The {@link OutputStore} that the job uses now. A full disk must not end the job, so a failed write is ignored and a
 * failed read gives zeros, which every layout takes to mean "not known".
 */
final class CurrentOutputStore {
    private static final long MEMORY_BYTES = 1 << 20;

    private final Consumer<String> warnings;
    private OutputStore store = new MemoryOutputStore(MEMORY_BYTES);
    private boolean warned;

    CurrentOutputStore(Consumer<String> warnings) {
        this.warnings = warnings;
    }

    /** The path of one of these files. A restart of the whole job keeps those with this ending. */
    static String name(String stem) {
        return "output/" + stem + ".shown";
    }

    void moveTo(OutputStore lasting) {
        MemoryOutputStore memory = (MemoryOutputStore) store;
        store = lasting;
        memory.copyTo(this);
    }

    /** The store itself, for callers that must see its failures. */
    OutputStore store() {
        return store;
    }

    /** Fills all of {@code into}, and returns how much of that was there. */
    int read(String name, long position, byte[] into) {
        int count = readPresent(name, position, into);
        Arrays.fill(into, count, into.length, (byte) 0);
        return count;
    }

    /** The same, but it leaves the rest of {@code into} alone. */
    int readPresent(String name, long position, byte[] into) {
        try {
            return store.read(name, position, into, into.length);
        } catch (IOException e) {
            warn(e);
            return 0;
        }
    }

    void write(String name, long position, byte[] bytes, int length) {
        try {
            store.write(name, position, bytes, length);
        } catch (IOException e) {
            warn(e);
        }
    }

    void delete(String name) {
        try {
            store.delete(name);
        } catch (IOException e) {
            warn(e);
        }
    }

    void force(String name) {
        try {
            store.force(name);
        } catch (IOException e) {
            warn(e);
        }
    }

    private void warn(IOException cause) {
        if (!warned) {
            warned = true;
            warnings.accept("cannot keep the record of the job's output (" + cause.getMessage() + "). A rank that has "
                    + "printed can no longer be replayed alone. Make room in the job's folder.");
        }
    }
}
