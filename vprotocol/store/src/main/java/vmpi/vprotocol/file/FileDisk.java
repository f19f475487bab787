package vmpi.vprotocol.file;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.agrona.BufferUtil;
import org.agrona.concurrent.AtomicBuffer;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;
import vmpi.memory.FileRemoval;
import vmpi.memory.JdkAccess;
import vmpi.memory.UninterruptibleFiles;
import vmpi.vprotocol.store.Archive;
import vmpi.vprotocol.store.Blob;
import vmpi.vprotocol.store.DamagedLogException;
import vmpi.vprotocol.store.Disk;

/** A job's folder, in which rank N's items are the files and folders of {@code rank-N}. Any thread may use it. */
public final class FileDisk implements Disk {
    static final String UNFINISHED = ".new";

    private final Path folder;
    private final Staging staging;
    private final Map<Path, MappedByteBuffer> writable = new HashMap<>();
    private final Map<Path, MappedByteBuffer> readable = new HashMap<>();
    private final Map<Path, Integer> forcedBytes = new HashMap<>();
    private final Set<ChronicleArchive> archives = Collections.synchronizedSet(new HashSet<>());
    private final UnforcedBlobs unforced = new UnforcedBlobs();

    public FileDisk(Path folder) {
        this(folder, Staging.NEVER);
    }

    private FileDisk(Path folder, Staging staging) {
        JdkAccess.open();
        this.folder = folder;
        this.staging = staging;
    }

    /** For a rank, none of whose calls may wait for Chronicle to load. It needs none if the folder is likely to be removed. */
    public static FileDisk ofRank(Path folder, boolean isKept) {
        return new FileDisk(folder, isKept ? Staging.WHILE_LOADING : Staging.UNTIL_SETTLED);
    }

    /** For {@code mpirun}'s own items, which are too small to load Chronicle for while a job runs. */
    public static FileDisk ofMpirun(Path folder) {
        return new FileDisk(folder, Staging.UNTIL_SETTLED);
    }

    public Path rankFolder(int rank) {
        return folder.resolve(rank == MPIRUN ? "mpirun" : "rank-" + rank);
    }

    @Override
    public synchronized AtomicBuffer map(int rank, String name, int size) {
        Path path = rankFolder(rank).resolve(name);
        if (!writable.containsKey(path) && !exists(path)) {
            createZeroed(rank, name, size);
        }
        MappedByteBuffer mapping = mapping(writable, path, FileChannel.MapMode.READ_WRITE, READ, WRITE);
        if (mapping.capacity() != size) {
            throw new DamagedLogException(path + " has " + mapping.capacity() + " bytes, and should have " + size);
        }
        return new UnsafeBuffer(mapping);
    }

    @Override
    public synchronized @Nullable AtomicBuffer peek(int rank, String name) {
        Path path = rankFolder(rank).resolve(name);
        if (!readable.containsKey(path) && !exists(path)) {
            return null;
        }
        return new UnsafeBuffer(mapping(readable, path, FileChannel.MapMode.READ_ONLY, READ));
    }

    @Override
    public Archive archive(int rank, String name) {
        return new ChronicleArchive(rankFolder(rank).resolve(name), staging, archives);
    }

    @Override
    public Blob.Writer create(int rank, String name) {
        try {
            Path unfinished = Files.createDirectories(rankFolder(rank)).resolve(name + UNFINISHED);
            unforced.supply(unfinished);
            BlobFile blob = new BlobFile(unfinished, CREATE, WRITE);
            // An image holds all of the program's memory, and stays private even if it is copied out of the folder.
            Files.setPosixFilePermissions(unfinished, PosixFilePermissions.fromString("rw-------"));
            return blob.becoming(unfinished.resolveSibling(name), unforced);
        } catch (IOException e) {
            throw Failures.ofWriting(rankFolder(rank), e);
        }
    }

    @Override
    public Blob.Reader open(int rank, String name) {
        Path path = rankFolder(rank).resolve(name);
        try {
            return new BlobFile(path, READ);
        } catch (IOException e) {
            throw Failures.ofReading(path, e);
        }
    }

    @Override
    public void startForcingBlobs() {
        unforced.startForcing();
    }

    @Override
    public void forceBlob(int rank, String name) {
        Path path = rankFolder(rank).resolve(name);
        try {
            if (!unforced.awaitForced(path)) {
                UninterruptibleFiles.force(path);
                UninterruptibleFiles.force(rankFolder(rank));
            }
        } catch (NoSuchFileException e) {
            // Its rank has a newer one.
        } catch (IOException e) {
            throw Failures.ofWriting(path, e);
        }
    }

    @Override
    public List<String> list(int rank) {
        return names(rankFolder(rank)).stream()
                .filter(name -> !name.endsWith(UNFINISHED))
                .toList();
    }

    @Override
    public void delete(int rank, String name) {
        Path path = rankFolder(rank).resolve(name);
        unforced.keepIfWanted(path);
        FileRemoval.deleteQuietly(path);
    }

    @Override
    public void deleteUnfinished(int rank) {
        for (String name : Objects.requireNonNullElse(rankFolder(rank).toFile().list(), new String[0])) {
            if (name.endsWith(UNFINISHED)) {
                delete(rank, name);
            }
        }
    }

    @Override
    public synchronized void force(int rank) {
        try {
            writable.forEach((path, mapping) -> mapping.force(0, forcedBytes.getOrDefault(path, mapping.capacity())));
            UninterruptibleFiles.force(rankFolder(rank));
            UninterruptibleFiles.force(folder);
        } catch (IOException | UncheckedIOException e) {
            throw Failures.ofWriting(rankFolder(rank), e);
        }
    }

    @Override
    public synchronized void forceOnlyStart(int rank, String name, int bytes) {
        forcedBytes.put(rankFolder(rank).resolve(name), bytes);
    }

    @Override
    public synchronized void close() {
        unforced.startForcing();
        List.copyOf(archives).forEach(ChronicleArchive::close);
        writable.values().forEach(BufferUtil::free);
        readable.values().forEach(BufferUtil::free);

        writable.clear();
        readable.clear();
    }

    /** The entries of a folder; none if it does not exist. */
    static List<String> names(Path folder) {
        try {
            return UninterruptibleFiles.names(folder);
        } catch (IOException e) {
            throw Failures.ofReading(folder, e);
        }
    }

    /** Unlike {@link Files#exists}, it does not take a file that it may not look at for a missing one. */
    static boolean exists(Path path) {
        try {
            path.getFileSystem().provider().checkAccess(path);
            return true;
        } catch (NoSuchFileException e) {
            return false;
        } catch (IOException e) {
            throw Failures.ofReading(path, e);
        }
    }

    private void createZeroed(int rank, String name, int size) {
        Path path = rankFolder(rank).resolve(name);
        try {
            Path unfinished = Files.createDirectories(rankFolder(rank)).resolve(name + UNFINISHED);
            try (FileChannel channel = UninterruptibleFiles.open(unfinished, CREATE, TRUNCATE_EXISTING, WRITE)) {
                UninterruptibleFiles.allocate(channel, 0, size);
            }
            Files.move(unfinished, path, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw Failures.ofWriting(path, e);
        }
    }

    private static MappedByteBuffer mapping(
            Map<Path, MappedByteBuffer> mapped, Path path, FileChannel.MapMode mode, OpenOption... options) {
        MappedByteBuffer mapping = mapped.get(path);
        if (mapping == null) {
            try (FileChannel channel = UninterruptibleFiles.open(path, options)) {
                mapping = channel.map(mode, 0, Math.min(channel.size(), Integer.MAX_VALUE));
            } catch (IOException e) {
                throw Failures.ofReading(path, e);
            }
            mapped.put(path, mapping);
        }
        return mapping;
    }
}
