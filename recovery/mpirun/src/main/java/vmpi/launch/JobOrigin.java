package vmpi.launch;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import vmpi.job.GatherFolder;
import vmpi.job.JobFolder;
import vmpi.job.JobRecord;
import vmpi.job.JobSpec;
import vmpi.job.LocalDisks;
import vmpi.mca.ConfigurationException;
import vmpi.mca.Settings;

/** Works out from the command line whether a job is new or continues, and in which folders. */
final class JobOrigin implements AutoCloseable {
    private final MpirunOptions options;
    private final JobSpec spec;

    /** Null for a new job. */
    private @Nullable JobRecord record;

    private @Nullable JobFolder live;
    private @Nullable GatherFolder gathered;

    /** Throws {@link ConfigurationException} if the folders do not allow the job. */
    JobOrigin(MpirunOptions options, Consumer<String> notes) throws IOException {
        this.options = options;
        Path resumed = options.resumedFolder();
        JobSpec given = resumed == null ? options.newJob(notes) : null;
        Path gatherIn = given == null ? gatherFolderOf(requireNonNull(resumed)) : gatherFolderOf(given.settings());
        if (gatherIn != null && JobRecord.existsIn(gatherIn)) {
            if (given != null) {
                requireSameLine(gatherIn);
            }
            gathered = GatherFolder.reopen(gatherIn);
            live = gathered.liveFolder().map(JobFolder::reopen).orElse(null);
            record = JobRecord.read(live == null ? gatherIn : live.path());
        } else if (resumed != null) {
            live = JobFolder.reopen(resumed);
            record = JobRecord.read(resumed);
        } else if (options.acceptsChangedClasses() && gatherIn == null) {
            throw new ConfigurationException("--accept-changed-classes goes with --resume or --gather.");
        }
        spec = record == null
                ? requireNonNull(given)
                : given == null ? options.resumedJob(record.spec(), notes) : continued(record.spec(), given);
    }

    JobSpec spec() {
        return spec;
    }

    /** What the last run has left, if the job continues. */
    Optional<JobRecord> record() {
        return Optional.ofNullable(record);
    }

    /** The folder for the logs on this host. It is made when this is first called. */
    JobFolder liveFolder(Settings settings) throws IOException {
        if (live == null) {
            live = gathered == null || record == null
                    ? JobFolder.create(settings)
                    : gathered.makeLiveFolder(settings.get(JobFolder.DIR));
        }
        return live;
    }

    /** The folder in which the job is gathered as it runs; null if there is none. It is made when this is first called. */
    @Nullable
    GatherFolder gatherFolder(Settings settings) {
        Path path = gatherFolderOf(settings);
        if (gathered == null && path != null && !gathersInPlace(settings)) {
            gathered = GatherFolder.create(path, options.identity());
        }
        return gathered;
    }

    /** Whether the other hosts' logs are to be brought into the live folder, at the end. */
    boolean gathersInPlace(Settings settings) {
        Path path = options.gatherFolder();
        String named = settings.get(JobFolder.DIR);
        return gathered == null
                && path != null
                && (live != null
                        ? path.equals(live.path())
                        : !named.isEmpty() && path.equals(absolute(named)) && !LocalDisks.isShared(path));
    }

    boolean isGathered() {
        return options.gatherFolder() != null;
    }

    /** What {@code --resume} is to be given. */
    Optional<Path> resumePath() {
        return Optional.ofNullable(gathered)
                .map(GatherFolder::path)
                .or(() -> Optional.ofNullable(live).map(JobFolder::path));
    }

    @Override
    public void close() throws IOException {
        if (gathered != null) {
            gathered.close();
        }
    }

    /** Logs cannot be written to a shared file system, so a folder that is named there is used for gathering. */
    private @Nullable Path gatherFolderOf(Settings settings) {
        String named = settings.get(JobFolder.DIR);
        return options.gatherFolder() == null && !named.isEmpty() && LocalDisks.isShared(Path.of(named))
                ? absolute(named)
                : options.gatherFolder();
    }

    /** The gather folder from which a job is resumed; null if that is done in the folder itself. */
    private @Nullable Path gatherFolderOf(Path resumed) throws IOException {
        Path folder = absolute(resumed.toString());
        Path wanted = options.gatherFolder();
        boolean hasAllLogs = JobRecord.read(resumed).places().hosts().stream().allMatch(String::isEmpty);
        Path own = GatherFolder.of(folder)
                .orElse(hasAllLogs && (folder.equals(wanted) || LocalDisks.isShared(folder)) ? folder : null);
        if (own != null && wanted != null && !wanted.equals(own)) {
            throw new ConfigurationException("this job is gathered in " + own
                    + ", which cannot change. Leave --gather out, or copy that folder and resume the copy.");
        }
        return own;
    }

    private void requireSameLine(Path folder) throws IOException {
        if (!GatherFolder.hasLine(folder, options.identity())) {
            throw new ConfigurationException(folder
                    + " already holds a job, of another command line or working directory, and is never overwritten. "
                    + "Name another folder, remove this one, or continue its job with mpirun --resume.");
        }
    }

    /** The same line may name other hosts, and be run with other variables. */
    private static JobSpec continued(JobSpec recorded, JobSpec given) {
        List<JobSpec.Program> programs = IntStream.range(0, given.programs().size())
                .mapToObj(i -> given.programs()
                        .get(i)
                        .withRanks(recorded.programs().get(i).ranks()))
                .toList();
        return recorded.with(programs).with(recorded.settings().with(given.settings()));
    }

    private static Path absolute(String path) {
        return Path.of(path).toAbsolutePath().normalize();
    }
}
