package vmpi.launch;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import org.agrona.IoUtil;
import vmpi.error.Shell;
import vmpi.job.JobFolder;
import vmpi.job.JobRecord;
import vmpi.job.JobSpec;
import vmpi.mca.Settings;
import vmpi.name.NameService;
import vmpi.output.Console;
import vmpi.vprotocol.ProtocolComponent;
import vmpi.vprotocol.VLayer;
import vmpi.vprotocol.file.FileDisk;
import vmpi.vprotocol.job.JobLogs;
import vmpi.vprotocol.log.LogLimits;
import vmpi.vprotocol.store.Disk;

/** {@code mpirun}'s hold on a protected job's folder. */
final class Protection {
    private final JobFolder folder;
    private final JobSpec spec;
    private final Path session;
    private final Console console;
    private final FileDisk ownDisk;
    private final JobLogs logs;

    Protection(JobFolder folder, JobSpec spec, Path session, Console console) {
        this.folder = folder;
        this.spec = spec;
        this.session = session;
        this.console = console;
        this.ownDisk = new FileDisk(folder.path());
        this.logs = new JobLogs(() -> new FileDisk(folder.path()), spec.ranks(), LogLimits.of(spec.settings()));
    }

    /** Whether these settings select a protocol that can replay a rank. */
    static boolean isWanted(Settings settings) {
        return VLayer.select(settings).filter(ProtocolComponent::logs).isPresent();
    }

    /** Gives each rank its share of half of the free disk, unless the user has set a quota. */
    static Settings withQuota(Settings settings, JobFolder folder, int ranks) {
        long share = folder.path().toFile().getUsableSpace() / 2 / ranks;
        return settings.has(LogLimits.MAX_SIZE) ? settings : settings.with(LogLimits.MAX_SIZE, share);
    }

    Path path() {
        return folder.path();
    }

    /** For the items that {@code mpirun} itself keeps beside each rank's logs. */
    Disk disk() {
        return ownDisk;
    }

    JobLogs logs() {
        return logs;
    }

    /** A full disk must not end the job, so this and {@link #note} only try. Neither is needed to replay a rank. */
    void record(NameService names, OptionalInt status) {
        List<Integer> incarnations = Arrays.stream(names.incarnations()).boxed().toList();
        try {
            folder.save(new JobRecord(spec, incarnations, status, session.toString()));
        } catch (IOException e) {
            console.tell("cannot write to " + folder.path() + ": " + e.getMessage() + ".");
        }
    }

    void markDynamic(int peers) throws IOException {
        folder.markDynamic(peers);
    }

    void note(String text) {
        try {
            folder.note(text);
        } catch (IOException e) {
            // The user has seen it.
        }
    }

    /** Removes the folder or leaves it ready for reading, once every rank has ended. */
    void close(NameService names, int status, boolean cutShort) throws IOException {
        ownDisk.close();
        if (status == 0 && spec.settings().get(JobFolder.DIR).isEmpty()) {
            IoUtil.delete(folder.path().toFile(), true);
        } else {
            record(names, cutShort ? OptionalInt.empty() : OptionalInt.of(status));
            String path = Shell.quote(folder.path().toString());
            if (status != 0) {
                console.tell("the logs are kept. "
                        + (cutShort ? "Continue with: mpirun --resume " : "Read them with: vdump ") + path);
            }
            if (!cutShort) {
                logs.settle();
            }
        }
        folder.close();
    }
}
