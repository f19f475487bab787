package vmpi.vprotocol.undo;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Hard links to big old files, in {@code kept/INODE/OWNER-NUMBER} in a host's folder. All ranks on the host share them,
 * so that whoever is about to overwrite such a file can find its links and turn them into copies.
 */
final class KeptFiles {
    static final String FOLDER = "kept";

    /** No smaller file is linked. */
    static final long SMALLEST = 1 << 20;

    private static final String LOCK = "lock";
    private static final String UNFINISHED = ".new";

    private final Path folder;

    private final boolean mayLink;

    KeptFiles(Path jobFolder) {
        this(jobFolder, true);
    }

    private KeptFiles(Path jobFolder, boolean mayLink) {
        this.folder = jobFolder.resolve(FOLDER);
        this.mayLink = mayLink;
    }

    /** Links on a host's own disk would be lost with it. So a host that does not see the gather folder makes none. */
    static KeptFiles inGatherFolder(Path gatherFolder) {
        return new KeptFiles(gatherFolder, Files.isDirectory(gatherFolder));
    }

    /** Returns null if the file cannot be linked, as on another file system. */
    @Nullable
    KeptLink link(Path file, PathState state, String name) {
        if (!mayLink) {
            return null;
        }
        Path link = linksOf(state).resolve(name);
        try {
            Files.createDirectories(linksOf(state));
            Files.deleteIfExists(link);
            Files.createLink(link, file);
            PathState linked = PathState.of(link);
            if (linked.inode() == state.inode()) {
                return new KeptLink(
                        folder.toString(), folder.relativize(link).toString(), linked.size(), linked.modifiedNs());
            }
        } catch (IOException | UnsupportedOperationException e) {
            // It is copied instead.
        }
        remove(link);
        return null;
    }

    /** Where a link is now: in this folder if the job's has been moved or gathered, or else where it was made. */
    Path find(KeptLink kept) {
        Path here = folder.resolve(kept.name());
        return Files.exists(here) ? here : folder.getFileSystem().getPath(kept.folder(), kept.name());
    }

    /** Whether {@link #linksTo} would find this link. It would not once that has become a copy, or on another host. */
    boolean isFoundByInode(Path link) throws IOException {
        return linksOf(PathState.of(link)).equals(link.getParent());
    }

    /** The links here to a file. */
    List<Path> linksTo(Path file, PathState state) throws IOException {
        List<Path> links = new ArrayList<>();
        for (Path link : state.links() > 1 ? Folders.list(linksOf(state)) : List.<Path>of()) {
            if (Files.exists(link) && Files.isSameFile(link, file)) {
                links.add(link);
            }
        }
        return links;
    }

    /** Called before a file's bytes are destroyed in place. */
    void unshare(Path file, PathState state) throws IOException {
        if (linksTo(file, state).isEmpty()) {
            return;
        }
        try (FileChannel unused = lock()) {
            for (Path link : linksTo(file, state)) {
                Path copy = folder.resolve("copy" + UNFINISHED);
                PathState old = PathState.of(link);
                Files.copy(link, copy, StandardCopyOption.REPLACE_EXISTING);
                old.giveTo(copy);
                Folders.force(copy);
                Files.move(copy, link, ATOMIC_MOVE, StandardCopyOption.REPLACE_EXISTING);
            }
        }
    }

    /**
     * Empties a file by keeping the old one here and putting a new, empty one at its path. It does not if that would be
     * noticed, because the file is open or has other links. Several ranks may try at once.
     *
     * @param record is given the link before the file is replaced
     */
    void replaceWithEmpty(Path file, String name, Consumer<KeptLink> record) throws IOException {
        if (!mayLink) {
            return;
        }
        try (FileChannel unused = lock()) {
            PathState state = PathState.of(file);
            boolean replaceable = state.size() >= SMALLEST
                    && state.links() == 1 + linksTo(file, state).size()
                    && Files.isWritable(file)
                    && Files.isWritable(requireNonNull(file.getParent()));
            KeptLink kept = replaceable ? link(file, state, name) : null;
            if (kept == null) {
                return;
            }
            Path link = find(kept);
            Path empty = folder.resolve("empty" + UNFINISHED);
            if (FilesInUse.mayInclude(file, link) || !makeEmptyTwin(empty, state)) {
                remove(link);
                return;
            }
            record.accept(kept);
            Files.move(empty, file, ATOMIC_MOVE);
            if (FilesInUse.mayInclude(file, link) || !kept.isIntact(PathState.of(link))) {
                // Somebody has opened it just now.
                Files.move(Files.createLink(empty, link), file, ATOMIC_MOVE);
            }
        }
    }

    /** Removes the links whose names start with {@code owner}, but for some. */
    void removeAllBut(String owner, Set<String> needed) throws IOException {
        for (String name : names()) {
            if (name.contains("/" + owner) && !needed.contains(name)) {
                remove(folder.resolve(name));
            }
        }
    }

    /** Those of all links. */
    List<String> names() throws IOException {
        List<String> names = new ArrayList<>();
        for (Path links : Folders.list(folder)) {
            for (Path link : Files.isDirectory(links) ? Folders.list(links) : List.<Path>of()) {
                names.add(folder.relativize(link).toString());
            }
        }
        return names;
    }

    /** The link, if it is in this folder and is still the old file. */
    Optional<Path> findHere(KeptLink kept) {
        Path link = folder.resolve(kept.name());
        try {
            return kept.isIntact(PathState.of(link)) ? Optional.of(link) : Optional.empty();
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    private static boolean makeEmptyTwin(Path empty, PathState state) throws IOException {
        Files.deleteIfExists(empty);
        state.giveTo(Files.createFile(empty));
        PathState twin = PathState.of(empty);
        return twin.uid() == state.uid() && twin.gid() == state.gid();
    }

    private static void remove(Path link) {
        try {
            Files.deleteIfExists(link);
            Files.delete(requireNonNull(link.getParent()));
        } catch (IOException hasOtherLinks) {
            // The folder stays for those.
        }
    }

    private Path linksOf(PathState state) {
        return folder.resolve(Long.toUnsignedString(state.inode()));
    }

    /** Closing the channel releases the lock, and so does a kill. */
    private FileChannel lock() throws IOException {
        FileChannel channel = Folders.open(
                Files.createDirectories(folder).resolve(LOCK), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        try {
            channel.lock();
            return channel;
        } catch (IOException e) {
            channel.close();
            throw e;
        }
    }
}
