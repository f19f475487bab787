package vmpi.vprotocol.undo;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** Gives each file one name, however the program spells it.  */
final class RealPaths {
    private static final int MOST_REMEMBERED = 4096;
    private static final int MOST_LINKS = 40;

    private final Map<Path, Path> withoutLinks = new HashMap<>();

    /** The name of what is at a path, even if that is a link. */
    Path ofEntry(Path path) {

        Path parent = path.getParent();
        return parent == null
                ? path
                : ofContents(parent).resolve(path.getFileName()).normalize();
    }

    /** The name of what a path leads to, which need not exist. */
    Path ofContents(Path path) {

        withoutLinks.remove(path);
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

    /** As {@link #ofContents}, but with no system call if the path has had no link in it. Another rank may have changed that. */
    Path asLastSeen(Path path) {
        Path known = withoutLinks.get(path);
        return known == null ? ofContents(path) : known;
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
