package vmpi.vprotocol.undo;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystem;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;
import vmpi.memory.UninterruptibleFiles;

/** Puts targets back: first what is where, then the patches, and last times and permissions. */
final class Restoration {
    private final FileSystem fileSystem;
    private final List<UndoTarget> parentsFirst;
    private final List<UndoTarget> parentsLast;
    private final KeptFiles keptFiles;

    Restoration(FileSystem fileSystem, List<UndoTarget> sorted, KeptFiles keptFiles) {
        this.fileSystem = fileSystem;
        this.parentsFirst = sorted;
        this.parentsLast = new ArrayList<>(sorted);
        this.keptFiles = keptFiles;
        Collections.reverse(parentsLast);
    }

    void prepare() throws IOException {
        for (UndoTarget target : parentsFirst) {
            PathState now = PathState.ofReal(pathOf(target));
            if (now.isFolder()) {
                now.unlock(pathOf(target));
            }
        }
        for (UndoTarget target : parentsLast) {
            if (target.replaces(PathState.ofReal(pathOf(target)))) {
                Files.delete(pathOf(target));
            }
        }
        for (UndoTarget target : parentsFirst) {
            if (target.wanted().exists()) {
                make(target, pathOf(target));
            }
        }
    }

    /** Takes the bytes of all patches, in order. */
    OutputStream patchStream() {
        return new PatchStream();
    }

    /** Returns once all would survive a power cut. */
    void finish() throws IOException {
        Set<Path> parents = new HashSet<>();
        for (UndoTarget target : parentsLast) {
            Path path = pathOf(target);
            if (target.wanted().isFile() || target.wanted().isFolder()) {
                target.wanted().giveTo(path);
                force(path);
            }
            parents.add(path.resolveSibling("."));
        }
        for (Path parent : parents) {
            force(parent);
        }
    }

    private void make(UndoTarget target, Path path) throws IOException {
        PathState wanted = target.wanted();
        if (!Files.exists(path, NOFOLLOW_LINKS)) {
            switch (wanted.kind()) {
                case FOLDER -> Files.createDirectory(path, ownerOnly("rwx------"));
                case LINK -> Files.createSymbolicLink(path, fileSystem.getPath(wanted.target()));
                default -> makeFile(target, path);
            }
        }
        PathState now = PathState.of(path);
        if (wanted.isFile() && (now.size() != wanted.size() || !target.patches().isEmpty())) {
            keptFiles.unshare(path, now);
            now.unlock(path);
            try (FileChannel file = FileChannel.open(path, StandardOpenOption.WRITE)) {
                file.truncate(wanted.size());
            }
        }
    }

    private void makeFile(UndoTarget target, Path path) throws IOException {
        KeptLink base = target.base();
        if (base == null) {
            Files.createFile(path, ownerOnly("rw-------"));
            return;
        }
        Path kept = keptFiles.find(base);
        if (!target.patches().isEmpty()
                || Files.size(kept) != target.wanted().size()
                || !keptFiles.isFoundByInode(kept)
                || !Folders.tryToLink(kept, path)) {
            Files.copy(kept, path);
        }
    }

    private static FileAttribute<?> ownerOnly(String permissions) {
        return PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(permissions));
    }

    private static void force(Path path) throws IOException {
        if (Files.isReadable(path)) {
            Folders.force(path);
        }
    }

    private Path pathOf(UndoTarget target) {
        return fileSystem.getPath(target.path());
    }

    private final class PatchStream extends OutputStream {
        private final Iterator<UndoTarget> targets = parentsFirst.iterator();
        private Iterator<Ranges.Range> patches = Collections.emptyIterator();
        private @Nullable FileChannel file;
        private long at;
        private long end;

        @Override
        public void write(int value) throws IOException {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            for (int done = 0, count; done < length; done += count) {
                if (at == end && !nextPatch()) {
                    throw new IOException("there are more old bytes than places for them");
                }
                count = (int) Math.min(length - done, end - at);
                UninterruptibleFiles.write(requireNonNull(file), ByteBuffer.wrap(bytes, offset + done, count), at);
                at += count;
            }
        }

        @Override
        public void close() throws IOException {
            boolean unfinished = at != end || nextPatch();
            CloseHelper.quietClose(file);
            if (unfinished) {
                throw new IOException("the old bytes have ended too soon");
            }
        }

        private boolean nextPatch() throws IOException {
            while (!patches.hasNext() && targets.hasNext()) {
                UndoTarget target = targets.next();
                patches = target.patches().iterator();
                if (patches.hasNext()) {
                    CloseHelper.quietClose(file);
                    file = FileChannel.open(pathOf(target), StandardOpenOption.WRITE);
                }
            }
            if (!patches.hasNext()) {
                return false;
            }
            Ranges.Range patch = patches.next();
            at = patch.from();
            end = patch.to();
            return true;
        }
    }
}
