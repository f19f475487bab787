package vmpi.output;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where standard output has gone in each run of a job, numbered from 1. A run that appends to the file of the run before
 * shares its number.
 *
 * <p>{@code output/targets.shown} has, as {@link DataOutputStream} writes them, the format version and the count as
 * ints, and each path. A path is empty unless it is that of a regular file which still holds the job's lines.
 */
final class OutputHistory {
    /** Something to do with a file. */
    interface Use {
        boolean apply(OutputFile file) throws IOException;
    }

    private static final String FILE = CurrentOutputStore.name("targets");
    private static final int FORMAT = 2;
    private static final int MOST_BYTES = 1 << 20;

    private final CurrentOutputStore records;
    private final Console console;
    private final List<String> paths = new ArrayList<>();

    OutputHistory(CurrentOutputStore records, Console console) {
        this.records = records;
        this.console = console;
    }

    /** The number of the latest; 0 if there is none. */
    int last() {
        return paths.size();
    }

    void load() {
        byte[] bytes = new byte[MOST_BYTES];
        DataInputStream in =
                new DataInputStream(new ByteArrayInputStream(bytes, 0, records.readPresent(FILE, 0, bytes)));
        try {
            for (int left = in.readInt() == FORMAT ? in.readInt() : 0; left > 0; left--) {
                paths.add(in.readUTF());
            }
        } catch (IOException missingOrTorn) {
            // Lines in a target that is not listed are withdrawn in words.
        }
    }

    /**
     * Returns the number of this run's standard output.
     *
     * @param lastIsIntact whether the last target holds what was written to it
     */
    int add(boolean lastIsIntact) {
        OutputFile own = ownFile();
        String path = own == null ? "" : own.path();
        if (!lastIsIntact || own == null || !path.equals(path(last()))) {
            paths.replaceAll(earlier -> earlier.equals(path) ? "" : earlier);
            if (last() < Piece.LAST_TARGET) {
                paths.add(path);
            }
            save();
        }
        return last();
    }

    boolean isFile(int target) {
        return !path(target).isEmpty();
    }

    /** Returns what {@code use} does. Throws if the target is no file, or is gone. */
    boolean open(int target, Use use) throws IOException {
        OutputFile own = ownFile();
        if (!isFile(target)) {
            throw new NoSuchFileException("target " + target);
        } else if (own != null && own.path().equals(path(target))) {
            return use.apply(own);
        }
        try (OutputFile earlier = records.store().reopen(path(target))) {
            return use.apply(earlier);
        }
    }

    private String path(int target) {
        return target >= 1 && target <= last() ? paths.get(target - 1) : "";
    }

    private @Nullable OutputFile ownFile() {
        return console.printer(Console.Channel.STDOUT).file();
    }

    private void save() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            out.writeInt(FORMAT);
            out.writeInt(paths.size());
            for (String path : paths) {
                out.writeUTF(path);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        records.write(FILE, 0, bytes.toByteArray(), bytes.size());
    }
}
