package vmpi.job;

import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import vmpi.mca.ConfigurationException;
import vmpi.mca.Setting;
import vmpi.mca.Settings;
import vmpi.name.Directory;
import vmpi.vprotocol.log.LogLimits;
import vmpi.vprotocol.undo.Folders;
import vmpi.vprotocol.undo.UnloggedPeriod;

/** A protected job's folder, locked by the one {@code mpirun} that runs the job. */
public final class JobFolder implements AutoCloseable {
    public static final Setting<String> DIR = LogLimits.FOLDER;

    private static final String DYNAMIC = "peers";
    private static final String BOOT = "boot";
    private static final String LOCK = "lock";
    private static final int PEERS_FORMAT = 2;
    static final Pattern GOES_WITH_LOGS = Pattern.compile("peers|format-1|put-back.*");

    private final Path path;
    private final FileChannel lock;
    private final boolean reopened;
    private final HistoryAppender history;
    private final ClassLists classLists;
    private boolean watchesPower;
    private boolean jobEnded;

    private JobFolder(Path path, boolean reopened) throws IOException {
        this.path = path;
        this.reopened = reopened;
        this.history = new HistoryAppender(path);
        this.classLists = new ClassLists(history, path);
        this.lock = lock(path);
    }

    /** Closing the channel releases the lock. */
    static FileChannel lock(Path path) throws IOException {
        FileChannel lock = FileChannel.open(path.resolve(LOCK), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        if (lock.tryLock() == null) {
            lock.close();
            throw new ConfigurationException(path + " is in use by a job that is still running.");
        }
        return lock;
    }

    /** Makes the folder that the settings name, or a temporary one. */
    public static JobFolder create(Settings settings) {
        Path path = make(settings.get(DIR), false);
        try {
            return new JobFolder(path, false);
        } catch (IOException e) {
            throw new ConfigurationException("cannot lock " + path + " (" + e + ").");
        }
    }

    /** Makes a private folder for logs, which is empty unless it may be reused. It is a temporary one unless it is {@code named}, and on a local disk. */
    public static Path make(String named, boolean reuse) {
        try {
            return named.isEmpty() || LocalDisks.isShared(Path.of(named))
                    ? Files.createTempDirectory(LocalDisks.forTemporaryFiles(), "vmpi-job-")
                    : makePrivate(Path.of(named), reuse);
        } catch (IOException e) {
            throw new ConfigurationException("cannot make the job's folder (" + e + "). Set " + DIR.name() + ".");
        }
    }

    static Path makePrivate(Path named, boolean reuse) throws IOException {
        Path path = Files.createDirectories(named.toAbsolutePath().normalize());
        if (!reuse) {
            requireEmpty(path);
        }
        return Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwx------"));
    }

    static void requireUnfinished(Path path) {
        if (JobRecord.read(path).status().equals(OptionalInt.of(0))) {
            throw new ConfigurationException("the job in " + path + " has finished; there is nothing to resume.");
        }
    }

    /** Takes over the folder of a job that has been cut short. */
    public static JobFolder reopen(Path path) {
        requireUnfinished(path);
        try {
            JobFolder folder = new JobFolder(path.toAbsolutePath().normalize(), true);
            folder.loadHistory();
            return folder;
        } catch (IOException e) {
            throw new ConfigurationException("cannot take over " + path + " (" + e + ").");
        }
    }

    /** Whether a {@code mpirun} other than this process holds the folder. */
    public static boolean isLive(Path path) {
        try (FileChannel channel = FileChannel.open(path.resolve(LOCK))) {
            return channel.tryLock(0, Long.MAX_VALUE, true) == null;
        } catch (IOException noLockFile) {
            return false;
        }
    }

    /** When the job ran with format 1, if it was started with that. */
    public Optional<UnloggedPeriod> unloggedPeriod() throws IOException {
        return FormatOneFolder.unloggedPeriod(path);
    }

    /** How many peers the job has had, if it has spawned processes or used ports. */
    public static OptionalInt dynamicPeers(Path path) {
        Path file = path.resolve(DYNAMIC);
        try (InputStream in = Files.newInputStream(file)) {
            if (in.read() > PEERS_FORMAT) {
                throw new ConfigurationException(file + " is damaged, or has an unknown format.");
            }
            return OptionalInt.of((int) Math.min(Directory.MAX_PEERS, Files.size(file)));
        } catch (IOException notDynamic) {
            return OptionalInt.empty();
        }
    }

    /**
     * The number is the length of a file, so that no kill can tear it and no full disk refuse it. The first byte is the
     * format, where 0 means the same as the current one.
     */
    public void markDynamic(int peers) throws IOException {
        if (dynamicPeers(path).orElse(0) < peers) {
            try (RandomAccessFile file =
                    new RandomAccessFile(path.resolve(DYNAMIC).toFile(), "rw")) {
                file.setLength(peers);
                try {
                    file.write(PEERS_FORMAT);
                } catch (IOException noRoom) {
                    // The byte stays 0.
                }
            }
        }
    }

    /** When this host was started, if it has been switched off since a {@code mpirun} last held the folder open. */
    public Optional<Instant> powerBack() throws IOException {
        boolean cut = OneLineFile.holdsOtherThan(path.resolve(BOOT), Boot.id());
        return cut ? Optional.of(Boot.time()) : Optional.empty();
    }

    /** From now until {@link #close}, a power cut shows in {@link #powerBack}. */
    public void watchPower() throws IOException {
        OneLineFile.write(path.resolve(BOOT), Boot.id());
        watchesPower = true;
    }

    public Path path() {
        return path;
    }

    public ClassLists classLists() {
        return classLists;
    }

    public boolean isReopened() {
        return reopened;
    }

    /** Copies the history, and the other files of {@code mpirun}'s that go with the logs. Any thread may call it.
     *
     * @param ended whether the history is complete, and so may move into Chronicle
     */
    public void copyHistoryTo(Path target, boolean ended) throws IOException {
        HistoryAppender copy = new HistoryAppender(target);
        try {
            history.copyTo(copy);
        } finally {
            copy.close(ended);
        }
        for (Path file : Folders.list(path)) {
            if (GOES_WITH_LOGS.matcher(file.getFileName().toString()).matches()) {
                Files.copy(file, target.resolve(file.getFileName()));
            }
        }
    }

    public void save(JobRecord record) throws IOException {
        record.write(path);
        jobEnded = record.status().isPresent();
        if (reopened) {
            FormatOneFolder.finishUpgrade(path);
        }
    }

    public void note(String text) throws IOException {
        history.append(JobHistory.Entry.message(System.currentTimeMillis(), text));
    }

    public void note(RegistryChange change) throws IOException {
        history.append(JobHistory.Entry.of(change));
    }

    public void note(Milestone milestone) throws IOException {
        history.append(milestone);
    }

    @Override
    public void close() throws IOException {
        try (lock) {
            history.close(jobEnded && Files.exists(path.resolve(JobRecord.NAME)));
            if (watchesPower) {
                Files.deleteIfExists(path.resolve(BOOT));
            }
        }
    }

    private void loadHistory() throws IOException {
        if (JobRecord.hasFirstFormat(path)) {
            FormatOneFolder.beginUpgrade(path, history);
        }
        history.forEach(classLists::remember);
    }

    private static void requireEmpty(Path path) throws IOException {
        if (Files.exists(path.resolve(JobRecord.NAME))) {
            throw new ConfigurationException(path + " already holds a job, which is never overwritten. Name another "
                    + "folder in " + DIR.name() + ", remove this one, or continue its job with mpirun --resume.");
        }
        try (Stream<Path> entries = Files.list(path)) {
            if (entries.findAny().isPresent()) {
                throw new ConfigurationException(
                        path + " holds other files. Name a new or empty folder in " + DIR.name() + ".");
            }
        }
    }
}
