package vmpi.vprotocol.capture.files;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import vmpi.memory.UninterruptibleFiles;

/** The files that the program has open, in the order of their opening. Any thread may call it. */
final class OpenFiles {
    /** If more files than this await the next save, the oldest is forced to disk at once. */
    private static final int MOST_UNFORCED = 1 << 16;

    private final Set<OpenFile> all = new LinkedHashSet<>();
    private final Set<Path> unforced = new LinkedHashSet<>();

    /** Files that were open at the checkpoint, and that this process has yet to open. */
    private final List<SavedFile> saved = new ArrayList<>();

    private boolean takesCheckpoints;
    private boolean mappedForWriting;

    synchronized List<OpenFile> list() {
        return List.copyOf(all);
    }

    synchronized void add(OpenFile file) {
        all.add(file);
    }

    void remove(OpenFile file, boolean changed) {
        Path overdue = null;
        synchronized (this) {
            all.remove(file);
            if (changed && unforced.add(file.presentName().path()) && unforced.size() > MOST_UNFORCED) {
                Path earliest = unforced.iterator().next();
                unforced.remove(earliest);
                overdue = takesCheckpoints ? earliest : null;
            }
        }
        if (overdue != null) {
            forceClosed(overdue);
        }
    }

    void deleted(FileName name) {
        for (OpenFile file : list()) {
            if (file.presentName().id() == name.id()) {
                file.deleted();
            }
        }
        synchronized (this) {
            unforced.remove(name.path());
        }
    }

    void renamed(FileName from, FileName to, Function<Path, FileName> names) {
        for (OpenFile file : list()) {
            Path path = file.presentName().path().normalize();
            if (path.startsWith(from.path().normalize()) && !file.contents.isDeleted()) {
                file.contents.renamed(
                        names.apply(to.path().resolve(from.path().normalize().relativize(path))));
            }
        }
        synchronized (this) {
            if (unforced.remove(from.path())) {
                unforced.add(to.path());
            }
        }
    }

    synchronized void onSetUpEnd() {
        takesCheckpoints = true;
    }

    /** Returns once all that has been written would survive a power cut, as far as the files allow. */
    void force() {
        List<Path> closed;
        synchronized (this) {
            closed = List.copyOf(unforced);
            unforced.clear();
        }
        closed.forEach(this::forceClosed);
        for (OpenFile file : list()) {
            try {
                if (file.mode().writes() && !file.contents.isDeleted()) {
                    file.force(false);
                }
            } catch (IOException e) {
                // The program did not ask for this. If the bytes are lost in a power cut, a replay finds that out.
            }
        }
    }

    synchronized void noteWritableMapping() {
        mappedForWriting = true;
    }

    synchronized boolean hasMappedForWriting() {
        return mappedForWriting;
    }

    synchronized void expect(List<SavedFile> files) {
        saved.clear();
        saved.addAll(files);
    }

    synchronized @Nullable SavedFile claimSaved(FileName name) {
        for (int i = 0; i < saved.size(); i++) {
            if (saved.get(i).id() == name.id()) {
                return saved.remove(i);
            }
        }
        return null;
    }

    /** Closing a second descriptor of a file would release the program's locks on it. */
    private void forceClosed(Path path) {
        try {
            if (list().stream().noneMatch(file -> file.presentName().path().equals(path))) {
                UninterruptibleFiles.force(path);
            }
        } catch (IOException e) {
            // Another rank has taken it away.
        }
    }
}
