package vmpi.vprotocol.capture.jdk;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import vmpi.vprotocol.capture.files.OpenFile;

/**
 * Maps this process's file descriptors to the program's files. After a replayed open the descriptor is a
 * <em>stand-in</em>, which really names {@code /dev/null}. A lookup takes no lock and allocates nothing, since sockets
 * and vmpi's own files pass through it too.
 */
final class Descriptors {
    private volatile @Nullable OpenFile[] files = new OpenFile[256];

    /** How many descriptors a file has beside its first. */
    private final Map<OpenFile, Integer> duplicates = new HashMap<>();

    @Nullable
    OpenFile get(int number) {
        @Nullable OpenFile[] known = files;
        return number >= 0 && number < known.length ? known[number] : null;
    }

    @Nullable
    OpenFile of(@Nullable Object holder) {
        return get(Internals.numberOf(holder));
    }

    synchronized void put(int number, OpenFile file) {
        @Nullable OpenFile[] known = number < files.length ? files : Arrays.copyOf(files, 2 * number);
        known[number] = file;
        files = known;
    }

    synchronized void putDuplicate(int number, OpenFile file) {
        duplicates.put(file, duplicates.getOrDefault(file, 0) + 1);
        put(number, file);
    }

    /** Called before the descriptor is closed, and its number can be used again. */
    void close(int number) {
        OpenFile last = remove(number);
        if (last != null) {
            last.close();
        }
    }

    private synchronized @Nullable OpenFile remove(int number) {
        OpenFile file = get(number);
        if (file == null) {
            return null;
        }
        files[number] = null;
        Integer others = duplicates.remove(file);
        if (others != null && others > 1) {
            duplicates.put(file, others - 1);
        }
        return others == null ? file : null;
    }
}
