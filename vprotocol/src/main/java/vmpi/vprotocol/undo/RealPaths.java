package vmpi.vprotocol.undo;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** Gives each file one name, however the program spells it. It asks the system only once about a path without links. */
final class RealPaths {
    private static final int MOST_REMEMBERED = 4096;
    private static final int MOST_LINKS = 40;

    private final Map<Path, Path> withoutLinks = new HashMap<>();

    /** The name of what is at a path, even if that is a link. */
    Path ofEntry(Path path) {
        Path known = withoutLinks.get(path);
        if (known != null) {
            return known;
        }
        Path parent = path.getParent();
        return parent == null
                ? path
                : ofContents(parent).resolve(path.getFileName()).normalize();
    }

    /** The name of what a path leads to, which need not exist. */
    Path ofContents(Path path) {
        Path known = withoutLinks.get(path);
        if (known != null) {
            return known;
        }
        try {
            Path real = path.toRealPath();
            if (real.equals(path.normalize())) {
                if (withoutLinks.size() == MOST_REMEMBERED) {
                    withoutLinks.clear();
                }
                withoutLinks.put(path, real);
            }
            return real;
        } catch (IOException missing) {
            return followDangling(ofEntry(path));
        }
    }

    /** What is at a path is about to go, and a link may take its place. */
    void onRemoved(Path path, Path entry, boolean folder) {
        if (folder) {
            withoutLinks.clear();
        } else {
            withoutLinks.remove(path);
            withoutLinks.remove(entry);
        }
    }

    private static Path followDangling(Path entry) {
        Path end = entry;
        try {
            for (int links = 0; links < MOST_LINKS && Files.isSymbolicLink(end); links++) {
                Path next = end.resolveSibling(Files.readSymbolicLink(end));
                end = requireNonNull(next.getParent()).toRealPath().resolve(next.getFileName());
            }
        } catch (IOException leadsNowhere) {
            // Nothing can be created through it.
        }
        return end;
    }
}
