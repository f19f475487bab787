package vmpi.vdump;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A subcommand that writes one document about a job. */
abstract class Export implements Callable<Integer> {
    @Parameters(paramLabel = "DIR", description = "The job's folder.")
    private Path folder = Path.of("");

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "Default: standard output.")
    private @Nullable Path file;

    abstract void write(JobView job, Lines out) throws IOException;

    @Override
    public final Integer call() throws IOException {
        try (JobView job = new JobView(folder)) {
            if (file == null) {
                try (Lines out = new Lines()) {
                    write(job, out);
                }
            } else {
                writeFile(job, file);
            }
        }
        return 0;
    }

    private void writeFile(JobView job, Path target) throws IOException {
        try (OutputStream stream = new FileOutputStream(target.toFile());
                Lines out = new Lines(stream)) {
            write(job, out);
        } catch (Lines.Closed e) {
            throw new IOException("cannot write " + target + ".", e);
        }
    }
}
