package vmpi.vdump;

import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import vmpi.error.SurroundingsException;
import vmpi.mca.ConfigurationException;
import vmpi.output.Console;
import vmpi.output.Version;
import vmpi.vprotocol.store.DamagedLogException;

/** The command line, and what becomes of errors. */
@Command(
        name = "vdump",
        mixinStandardHelpOptions = true,
        scope = CommandLine.ScopeType.INHERIT,
        versionProvider = Version.class,
        subcommands = {StatusCommand.class, Messages.class, Events.class, Verify.class, Page.class, Trace.class},
        description = "Summarises a finished, crashed or running job, and lists each rank's messages and choices.")
public final class Vdump implements Callable<Integer> {
    private static final int FAILURE = 1;
    private static final int USAGE_ERROR = 2;
    private static final int BROKEN_PIPE = 128 + 13;
    private static final long PREVIEW = 20;

    @Parameters(
            paramLabel = "DIR",
            arity = "0..1",
            scope = CommandLine.ScopeType.LOCAL,
            description = "The job's folder.")
    private @Nullable Path folder;

    @Option(
            names = "--all",
            description = "List every message and choice, and not just each rank's first " + PREVIEW + ".")
    private boolean all;

    private Vdump() {}

    public static void main(String[] args) {
        System.exit(new CommandLine(new Vdump())
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setParameterExceptionHandler((e, words) -> usageError(e))
                .setExecutionExceptionHandler((e, command, parsed) -> failure(e))
                .execute(args));
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (folder == null) {
            throw new ConfigurationException("name a job's folder: vdump DIR. See vdump --help.");
        }
        try (JobView job = new JobView(folder);
                Lines out = new Lines()) {
            new Summary(job, out::print).print();
            for (int rank = 0; rank < job.ranks(); rank++) {
                new Messages().preview(job, rank, all ? Long.MAX_VALUE : PREVIEW, out);
                new Events().preview(job, rank, all ? Long.MAX_VALUE : PREVIEW, out);
            }
        }
        return 0;
    }

    static void complain(String text) {
        System.err.println("vdump: " + Console.harmless(text));
    }

    private static int usageError(CommandLine.ParameterException e) {
        String hint = e instanceof CommandLine.UnmatchedArgumentException unknown
                        && !unknown.getSuggestions().isEmpty()
                ? " Did you mean " + unknown.getSuggestions().get(0) + "?"
                : "";
        complain(e.getMessage() + "." + hint + " See vdump --help.");
        return USAGE_ERROR;
    }

    private static int failure(Exception e) throws Exception {
        if (e instanceof Lines.Closed) {
            return BROKEN_PIPE;
        } else if (e instanceof DamagedLogException) {
            complain("a log is damaged: " + e.getMessage() + ".");
        } else if (e instanceof ConfigurationException
                || e instanceof IOException
                || e instanceof SurroundingsException) {
            complain(String.valueOf(e.getMessage()));
        } else {
            throw e;
        }
        return FAILURE;
    }
}
