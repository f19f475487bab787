package vmpi.job;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;
import vmpi.mca.ConfigurationException;
import vmpi.mca.Setting;
import vmpi.mca.Settings;
import vmpi.name.Directory;
import vmpi.vprotocol.job.JobLogs;
import vmpi.vprotocol.undo.Folders;
import vmpi.vprotocol.undo.UnloggedPeriod;

/** A protected job's folder, locked by the one {@code mpirun} that runs the job. */
public final class JobFolder implements AutoCloseable {
    public static final Setting<String> DIR = Setting.text(
            "mpi.vprotocol.dir",
            "",
            "The job's folder, new or empty, which is then kept. Default: a temporary one, kept only on failure.");

    private static final String DYNAMIC = "peers";
    private static final String FROM_FORMAT_ONE = "format-1";
    private static final String BOOT = "boot";
    private static final String LOCK = "lock";
    private static final String HISTORY = "history.txt";

    private final Path path;
    private final FileChannel lock;
    private final boolean reopened;
    private boolean watchesPower;

    private JobFolder(Path path, boolean reopened) throws IOException {
        this.path = path;
        this.reopened = reopened;
        this.lock = FileChannel.open(path.resolve(LOCK), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        if (lock.tryLock() == null) {
            lock.close();
            throw new ConfigurationException(path + " is in use by a job that is still running.");
        }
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

    /** Makes a private folder, which is a temporary one if it is not {@code named}, and empty unless it may be reused. */
    public static Path make(String named, boolean reuse) {
        try {
            if (named.isEmpty()) {
                return Files.createTempDirectory("vmpi-job-");
            }
            Path path = Files.createDirectories(Path.of(named).toAbsolutePath().normalize());
            if (!reuse) {
                requireEmpty(path);
            }
            return Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwx------"));
        } catch (IOException e) {
            throw new ConfigurationException("cannot make the job's folder (" + e + "). Set " + DIR.name() + ".");
        }
    }

    /** Takes over the folder of a job that has been cut short. */
    public static JobFolder reopen(Path path) {
        if (JobRecord.read(path).status().equals(OptionalInt.of(0))) {
            throw new ConfigurationException("the job in " + path + " has finished; there is nothing to resume.");
        }
        try {
            JobFolder folder = new JobFolder(path.toAbsolutePath().normalize(), true);
            if (JobRecord.hasFirstFormat(path)) {
                LongSummaryStatistics times = new LongSummaryStatistics();
                Milestone.read(path, milestone -> times.accept(milestone.epochMs()));
                UnloggedPeriod period = new UnloggedPeriod(times.getMin(), System.currentTimeMillis());
                Files.writeString(path.resolve(FROM_FORMAT_ONE), period.toString());
            }
            return folder;
        } catch (IOException e) {
            throw new ConfigurationException("cannot lock " + path + " (" + e + ").");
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
        Path file = path.resolve(FROM_FORMAT_ONE);
        return Files.exists(file) ? Optional.of(UnloggedPeriod.parse(Files.readString(file))) : Optional.empty();
    }

    /** The file with all that {@code mpirun} has said about the job, each message after its time. */
    public static Path history(Path path) {
        return path.resolve(HISTORY);
    }

    /** How many peers the job has had, if it has spawned processes or used ports. */
    public static OptionalInt dynamicPeers(Path path) {
        try {
            return OptionalInt.of(Math.min(Directory.MAX_PEERS, (int) Files.size(path.resolve(DYNAMIC))));
        } catch (IOException notDynamic) {
            return OptionalInt.empty();
        }
    }

    /** The number is the length of a file, so that no kill can tear it. */
    public void markDynamic(int peers) throws IOException {
        if (dynamicPeers(path).orElse(0) < peers) {
            try (RandomAccessFile file =
                    new RandomAccessFile(path.resolve(DYNAMIC).toFile(), "rw")) {
                file.setLength(peers);
            }
        }
    }

    /** When this host was started, if it has been switched off since a {@code mpirun} last held the folder open. */
    public Optional<Instant> powerBack() throws IOException {
        Path record = path.resolve(BOOT);
        boolean cut = Files.exists(record) && !Files.readString(record).equals(Boot.id());
        return cut ? Optional.of(Boot.time()) : Optional.empty();
    }

    /** From now until {@link #close}, a power cut shows in {@link #powerBack}. */
    public void watchPower() throws IOException {
        Folders.commit(Files.writeString(path.resolve(BOOT + ".new"), Boot.id()), path.resolve(BOOT));
        watchesPower = true;
    }

    public Path path() {
        return path;
    }

    public boolean isReopened() {
        return reopened;
    }

    /** Copies what {@code mpirun} itself keeps: the history, standard input, and how much output has been shown. */
    public void copyOwnFilesTo(JobFolder target) throws IOException {
        try (Stream<Path> files = Files.find(path, 2, (file, attributes) -> attributes.isRegularFile())) {
            for (Path file : files.map(path::relativize).toList()) {
                boolean own = file.getNameCount() == 1
                        ? !Set.of(LOCK, BOOT, JobRecord.NAME).contains(file.toString())
                        : file.toString().endsWith(JobLogs.LAUNCHERS);
                if (own) {
                    Path copy = target.path.resolve(file);
                    Files.createDirectories(copy.getParent());
                    Files.copy(path.resolve(file), copy, StandardCopyOption.REPLACE_EXISTING);
                }
            }
        }
    }

    public void save(JobRecord record) throws IOException {
        record.write(path);
    }

    public void note(String text) throws IOException {
        TextFiles.append(history(path), Instant.now().truncatedTo(ChronoUnit.MILLIS) + " " + text);
    }

    public void note(Milestone milestone) throws IOException {
        TextFiles.append(path.resolve(Milestone.FILE), milestone.line());
    }

    @Override
    public void close() throws IOException {
        try (lock) {
            if (watchesPower) {
                Files.deleteIfExists(path.resolve(BOOT));
            }
        }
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
