package vmpi.sim;

import com.google.common.jimfs.Configuration;
import com.google.common.jimfs.Jimfs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystem;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** The file system that all of a job's hosts share, with its clock, and how much of each file would survive a power cut. */
final class Volume implements AutoCloseable {
    /** The program's files. */
    static final String WORK = "/work";

    /** The part of the job's folder that is not in the {@link Storage}: kept files, and the record of a restart. */
    static final String JOB = "/job";

    /** It lies outside {@link #WORK}, and is too long to be logged. */
    static final String BIG_INPUT = "/input";

    static final byte[] BIG_BYTES = new byte[(1 << 20) + 5_000];

    private static final long EPOCH_NS = 1_700_000_000_000_000_000L;
    private static final long READING_NS = 1_000;
    private static final Configuration UNIX = Configuration.unix().toBuilder()
            .setAttributeViews("basic", "owner", "posix", "unix")
            .build();

    static {
        new SplittableRandom(0).nextBytes(BIG_BYTES);
    }

    /** How much of a file's length is on disk. */
    static final class Forced {
        long bytes;

        void atMost(long size) {
            bytes = Math.min(bytes, size);
        }
    }

    /** What was there before the job, by name. */
    final SortedMap<String, Entry.Bytes> original = new TreeMap<>();

    private final Scheduler scheduler;
    private final long tickNs;
    private final FileSystem system;
    private final Map<Object, Forced> forced = new HashMap<>();
    private long skippedNs;
    private int powerCuts;

    Volume(Scheduler scheduler, SplittableRandom dice) {
        this.scheduler = scheduler;
        this.tickNs = dice.nextBoolean() ? 1_000 : 1_000_000;
        this.system = Jimfs.newFileSystem(UNIX.toBuilder()
                .setFileTimeSource(() -> FileTime.from(nowNs(), TimeUnit.NANOSECONDS))
                .build());
        try {
            Files.createDirectories(system.getPath(JOB));
            Files.createDirectories(system.getPath(WORK));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** What is done through it takes no step. */
    FileSystem system() {
        return system;
    }

    /** No two readings fall into one microsecond, as no two real system calls do that follow each other. */
    long nowNs() {
        skippedNs += READING_NS;
        return EPOCH_NS + scheduler.ticks() * tickNs + skippedNs;
    }

    void passAMinute() {
        skippedNs += TimeUnit.MINUTES.toNanos(1);
    }

    int powerCuts() {
        return powerCuts;
    }

    /** Makes a file that is older than the job. */
    void provide(String name, byte[] bytes) {
        try {
            Path file = system.getPath(WORK).resolve(name);
            Files.createDirectories(file.getParent());
            forced(Files.write(file, bytes)).bytes = bytes.length;
            Files.setLastModifiedTime(file, FileTime.fromMillis(0));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        if (!name.equals(BIG_INPUT)) {
            original.put(name, new Entry.Bytes(bytes));
        }
    }

    Forced forced(Path file) throws IOException {
        return forced.computeIfAbsent(
                Files.readAttributes(file, BasicFileAttributes.class).fileKey(), key -> new Forced());
    }

    /** Some of the program's files lose some of the length that has not been forced. All else is on disk. */
    void cutPower(SplittableRandom dice) {
        powerCuts++;
        for (String name : tree().keySet()) {
            Path path = system.getPath(WORK, name);
            if (!name.endsWith("/")) {
                tear(path, dice);
            }
        }
        passAMinute();
    }

    /** The program's files by name. A folder's ends in a slash. */
    SortedMap<String, Entry.Bytes> tree() {
        SortedMap<String, Entry.Bytes> tree = new TreeMap<>();
        Path work = system.getPath(WORK);
        try (Stream<Path> paths = Files.walk(work)) {
            for (Path path : paths.skip(1).toList()) {
                boolean folder = Files.isDirectory(path);
                tree.put(
                        work.relativize(path) + (folder ? "/" : ""),
                        new Entry.Bytes(folder ? new byte[0] : Files.readAllBytes(path)));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return tree;
    }

    @Override
    public void close() {
        try {
            system.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void tear(Path path, SplittableRandom dice) {
        try (FileChannel file = FileChannel.open(path, StandardOpenOption.WRITE)) {
            Forced known = forced(path);
            if (known.bytes < file.size() && dice.nextBoolean()) {
                file.truncate(dice.nextLong(known.bytes, file.size()));
            }
            known.bytes = file.size();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
