package vmpi.launch;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import vmpi.coordinator.Chaos;
import vmpi.job.JobFolder;
import vmpi.job.JobRecord;
import vmpi.job.JobSpec;
import vmpi.mca.ConfigurationException;
import vmpi.memory.JdkAccess;
import vmpi.output.Console;

/** The command {@code mpirun}. */
public final class Mpirun {
    private static final int USAGE_ERROR = 1;

    private Mpirun() {}

    public static void main(String[] args) {
        JdkAccess.open();
        Console console =
                new Console(new FileOutputStream(FileDescriptor.out), new FileOutputStream(FileDescriptor.err));
        int status = USAGE_ERROR;
        try {
            MpirunOptions options = MpirunOptions.parse(args);
            status = options == null ? 0 : run(options, console);
        } catch (ConfigurationException e) {
            console.tell(String.valueOf(e.getMessage()));
        } catch (IOException | UncheckedIOException e) {
            console.tell("cannot run the job: " + e);
        }
        System.exit(status);
    }

    private static int run(MpirunOptions options, Console console) throws IOException {
        Path resumed = options.resumedFolder();
        JobFolder folder = resumed == null ? null : JobFolder.reopen(resumed);
        JobRecord record = folder == null ? null : JobRecord.read(folder.path());
        JobSpec spec =
                record == null ? options.newJob(console::tell) : options.resumedJob(record.spec(), console::tell);
        RankCommand command = new RankCommand(spec);
        Chaos chaos = options.chaos(spec.ranks());
        try (Launcher launcher = new Launcher(spec, command, chaos, console)) {
            if (folder == null || record == null) {
                launcher.start();
            } else {
                launcher.resume(folder, record);
            }
            return launcher.run();
        }
    }
}
