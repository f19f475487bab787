package vmpi.job;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import vmpi.mca.ConfigurationException;
import vmpi.memory.FileRemoval;
import vmpi.vprotocol.job.RankFolders;
import vmpi.vprotocol.undo.Folders;
import vmpi.vprotocol.undo.KeptTransfer;

/**
 * The folder from which a job continues when its hosts' disks are gone. It may be on any file system, since all that is written
 * there is plain files. Beside its {@link SavedSets} it has, always up to date, what cannot be taken back: the record of the
 * output, standard input, and the ranks' undo logs. The logs that the job is writing are in another folder, the <em>live</em> one.
 */
public final class GatherFolder implements AutoCloseable {
    private static final String SAVED = "saved";
    private static final String UNDO = "undo";

    /** In {@code saved}: a digest of the command line, and the path of the live folder. */
    private static final String LINE = "line";

    private static final String LIVE = "live";

    /** In {@code saved}, while the job has gone on since its newest set. Its time is when the job may last have changed a file. */
    private static final String RUNNING = "running";

    /** In the live folder: the path of this one. */
    private static final String GATHERED = "gathered";

    private static final Pattern RECORD_OF_STREAMS = Pattern.compile("output|stdin.*");

    private final Path path;
    private final Path saved;
    private final FileChannel lock;
    private final SavedSets sets;

    private GatherFolder(Path path) throws IOException {
        this.path = path;
        this.lock = JobFolder.lock(path);
        this.saved = Files.createDirectories(path.resolve(SAVED));
        this.sets = new SavedSets(path, saved);
        sets.tidy();
    }

    /** Makes one, in a folder that is new or empty. {@code line} identifies the command line. */
    public static GatherFolder create(Path path, String line) {
        try {
            // A kill may have come before the first record.
            boolean begun = !JobRecord.existsIn(path)
                    && Files.exists(path.resolve(SAVED).resolve(LINE));
            GatherFolder folder = new GatherFolder(JobFolder.makePrivate(path, begun));
            OneLineFile.write(folder.saved.resolve(LINE), line);
            return folder;
        } catch (IOException e) {
            throw new ConfigurationException("cannot gather the job in " + path + " (" + e + ").");
        }
    }

    /** Takes over one whose job has been cut short, or any job's folder that has all of its logs. */
    public static GatherFolder reopen(Path path) {
        JobFolder.requireUnfinished(path);
        try {
            if (JobRecord.hasFirstFormat(path)) {
                try (JobFolder upgraded = JobFolder.reopen(path)) {
                    upgraded.save(JobRecord.read(path));
                }
            }
            return new GatherFolder(path);
        } catch (IOException e) {
            throw new ConfigurationException("cannot take over " + path + " (" + e + ").");
        }
    }

    /** The gather folder that goes with a job's folder, which may be that itself. */
    public static Optional<Path> of(Path folder) throws IOException {
        if (Files.isDirectory(folder.resolve(SAVED))) {
            return Optional.of(folder);
        }
        Optional<Path> named = OneLineFile.read(folder.resolve(GATHERED)).map(Path::of);
        // That may have been removed, and be another job's now.
        return named.isPresent()
                        && OneLineFile.read(named.get().resolve(SAVED).resolve(LIVE))
                                .equals(Optional.of(folder.toString()))
                ? named
                : Optional.empty();
    }

    public static boolean hasLine(Path path, String line) throws IOException {
        return OneLineFile.read(path.resolve(SAVED).resolve(LINE))
                .filter(line::equals)
                .isPresent();
    }

    public Path path() {
        return path;
    }

    public SavedSets sets() {
        return sets;
    }

    public void save(JobRecord record) throws IOException {
        record.write(path);
    }

    /** The live folder of the last run, if this host still has it. */
    public Optional<Path> liveFolder() throws IOException {
        String session = JobRecord.read(path).session();
        return OneLineFile.read(saved.resolve(LIVE))
                .map(Path::of)
                .filter(live -> JobRecord.existsIn(live)
                        && JobRecord.read(live).session().equals(session));
    }

    /**
     * Makes a new live folder, as {@link JobFolder#make} does. It gets the newest set's logs if the job has not gone on since, and
     * otherwise only its history.
     */
    public JobFolder makeLiveFolder(String named) throws IOException {
        if (!named.isEmpty()
                && OneLineFile.read(Path.of(named).resolve(GATHERED))
                        .filter(path.toString()::equals)
                        .isPresent()) {
            // It is from a run before the last, which was on another host.
            FileRemoval.delete(Path.of(named));
        }
        Path live = JobFolder.make(named, false);
        OneLineFile.write(live.resolve(GATHERED), path.toString());
        for (Path set : sets.all().stream().limit(1).toList()) {
            copy(set, live, Pattern.compile("mpirun|" + JobFolder.GOES_WITH_LOGS.pattern()));
            if (lastChange().isEmpty()) {
                copyLogs(set, live);
            }
        }
        JobRecord.read(path).write(live);
        return JobFolder.reopen(live);
    }

    /** Copies a set's logs and kept files into a folder that has none. */
    public static void copyLogs(Path set, Path into) throws IOException {
        for (Path entry : Folders.list(set)) {
            String name = entry.getFileName().toString();
            if (name.matches("rank-\\d{1,9}")) {
                RankFolders.duplicate(set, into, Integer.parseInt(name.substring("rank-".length())), true);
            }
        }
        KeptTransfer.link(set, into);
    }

    /** Call it before the job's ranks start. A job that has not been gathered before brings the record of its streams along. */
    public void follow(Path live) throws IOException {
        if (GatherFolder.of(live).isEmpty()) {
            copy(live, path, RECORD_OF_STREAMS);
        }
        OneLineFile.write(live.resolve(GATHERED), path.toString());
        OneLineFile.write(saved.resolve(LIVE), live.toString());
        if (lastChange().isEmpty()) {
            FileRemoval.delete(path.resolve(UNDO));
            Folders.force(Files.createFile(saved.resolve(RUNNING)));
            Folders.force(saved);
        }
    }

    /** For a live folder that is kept, so that it can be read and replayed by itself. */
    public void copyStreamsTo(Path live) throws IOException {
        copy(path, live, RECORD_OF_STREAMS);
    }

    /** When the job may last have changed a file; empty if its newest set has all that it has done. */
    public Optional<Instant> lastChange() throws IOException {
        Path running = saved.resolve(RUNNING);
        return Files.exists(running)
                ? Optional.of(Files.getLastModifiedTime(running).toInstant())
                : Optional.empty();
    }

    public void noteRunningUntil(Instant time) throws IOException {
        Files.setLastModifiedTime(saved.resolve(RUNNING), FileTime.from(time));
    }

    /** The newest set has all that the job has done. */
    public void noteComplete() throws IOException {
        Files.deleteIfExists(saved.resolve(RUNNING));
        Folders.force(saved);
        forgetUndo();
    }

    public Path undoLogOf(int rank) {
        return path.resolve(UNDO).resolve("rank-" + rank);
    }

    public void forgetUndo() throws IOException {
        FileRemoval.delete(path.resolve(UNDO));
    }

    @Override
    public void close() throws IOException {
        lock.close();
    }

    private static void copy(Path from, Path to, Pattern names) throws IOException {
        for (Path entry : Folders.list(from)) {
            if (names.matcher(entry.getFileName().toString()).matches()) {
                try (Stream<Path> tree = Files.walk(entry)) {
                    for (Path each : tree.toList()) {
                        Path twin = to.resolve(from.relativize(each));
                        if (Files.isDirectory(each)) {
                            Files.createDirectories(twin);
                        } else {
                            Folders.force(Files.copy(each, twin, StandardCopyOption.REPLACE_EXISTING));
                        }
                    }
                }
            }
        }
    }
}
