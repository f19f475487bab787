package vmpi.launch;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import vmpi.control.Notice;
import vmpi.control.Report;
import vmpi.control.Sessions;
import vmpi.job.ClassLists;
import vmpi.job.JobFolder;
import vmpi.job.JobRecord;
import vmpi.job.JobSpec;
import vmpi.mca.ConfigurationException;
import vmpi.net.Secret;
import vmpi.node.Event;
import vmpi.node.JavaLine;
import vmpi.node.LocalNode;
import vmpi.node.Order;
import vmpi.output.Console;
import vmpi.output.JobOutput;
import vmpi.rank.Ranks;
import vmpi.vprotocol.file.FileDisk;
import vmpi.vprotocol.job.JobLogs;
import vmpi.vprotocol.job.LoggedProgress;
import vmpi.vprotocol.log.LogLimits;

/** Runs one rank of a job that is over, from its logs, and stands in for the rest of {@code mpirun}. */
final class LoneReplay {
    /** An empty command stands for the recorded one. */
    record Request(Path folder, int rank, OptionalInt debugPort, List<String> command) {}

    private static final long WAIT_MS = 10;

    private final Request request;
    private final int rank;
    private final JobSpec spec;
    private final Console console;
    private final JobOutput output;
    private final int programIndex;
    private Report.@Nullable Exiting exiting;
    private OptionalInt verdict = OptionalInt.empty();
    private boolean ended;

    /** Throws {@link ConfigurationException} unless the folder allows the replay. */
    LoneReplay(Request request, Console console) {
        JobRecord record = JobRecord.read(request.folder());
        this.request = request;
        this.rank = request.rank();
        this.spec = record.spec();
        this.console = console;
        check(record);
        this.output = new JobOutput(console, false, (peer, notice) -> {});
        int index = 0;
        for (int first = 0; (first += spec.programs().get(index).ranks()) <= rank; ) {
            index++;
        }
        this.programIndex = index;
    }

    /** Returns the exit status: the rank's own, or 0 at the end of its log. */
    int run() throws IOException {
        try (LocalNode node = new LocalNode()) {
            node.order(launch());
            feed(node.input(rank));
            while (!ended) {
                long nowNs = System.nanoTime();
                node.await(node.poll(event -> onEvent(node, event, nowNs), nowNs) ? 0 : WAIT_MS);
                output.flush(nowNs);
            }
        }
        return verdict.orElseThrow();
    }

    private void check(JobRecord record) {
        Path folder = request.folder();
        if (rank < 0 || rank >= spec.ranks()) {
            throw new ConfigurationException(
                    "the job in " + folder + " has ranks 0 to " + (spec.ranks() - 1) + ", and no rank " + rank + ".");
        } else if (JobFolder.isLive(folder)) {
            throw new ConfigurationException(
                    "the job in " + folder + " is still running. Replay it once it has ended.");
        } else if (record.places().hosts().stream().anyMatch(host -> !host.isEmpty())) {
            throw new ConfigurationException("some logs of the job in " + folder
                    + " are on other hosts. A job that is run with --gather DIR brings them together.");
        }
        LoggedProgress standing =
                new JobLogs(() -> new FileDisk(folder), spec.ranks(), LogLimits.of(spec.settings())).standing(rank);
        if (!standing.exists()) {
            throw new ConfigurationException("rank " + rank + " has left no log in " + folder + ".");
        }
        if (!standing.obstacle().isEmpty()) {
            console.tell("warning: the replay may stop early, since " + standing.obstacle() + ".");
        }
    }

    private Order.Launch launch() {
        JobSpec.Program program = spec.programs().get(programIndex);
        boolean recorded = request.command().isEmpty();
        List<String> command = new ArrayList<>(recorded ? program.command() : request.command());
        Map<String, String> variables = new HashMap<>(program.exports());
        variables.putAll(PeerPrograms.variables(rank, spec.ranks(), rank, rank, spec.ranks()));
        variables.put(Sessions.ALONE_VARIABLE, "true");
        request.debugPort().ifPresent(port -> {
            String agent = "-agentlib:jdwp=transport=dt_socket,server=y,suspend=y,address=127.0.0.1:" + port;
            if (JavaLine.isJava(command)) {
                command.add(1, agent);
            } else {
                variables.merge(JavaLine.TOOL_OPTIONS, agent, (given, ours) -> given + " " + ours);
            }
            console.tell("rank " + rank + " waits for a debugger, such as: jdb -attach 127.0.0.1:"
                    + (port == 0 ? "PORT" : port));
        });
        return new Order.Launch(
                rank,
                "alone",
                0,
                command.toArray(String[]::new),
                (recorded ? program.workingFolder() : Path.of("").toAbsolutePath()).toString(),
                variables,
                spec.properties(),
                new Order.Bind("none", 0, 1, false),
                true);
    }

    private void feed(OutputStream process) {
        Thread feeder = new Thread(
                () -> {
                    try (process) {
                        if (rank == 0) {
                            Files.copy(request.folder().resolve(StandardInput.SPOOL), process);
                        }
                    } catch (IOException noInputOrNoReader) {
                        // The rank sees the end of its input.
                    }
                },
                "vmpi-stdin");
        feeder.setDaemon(true);
        feeder.start();
    }

    private void onEvent(LocalNode node, Event event, long nowNs) {
        if (event instanceof Event.Output printed) {
            output.onPrinted(rank, printed.isError(), printed.bytes(), nowNs);
        } else if (event instanceof Event.JvmOutput printed) {
            output.onJvmPrinted(rank, printed.bytes());
        } else if (event instanceof Event.Started started) {
            output.onStarted(rank, started.echo());
        } else if (event instanceof Event.Failed failed) {
            conclude(1, failed.text());
        } else if (event instanceof Event.Ended end) {
            onEnded(end.status());
        } else if (event instanceof Event.Reported reported) {
            Notice answer = onReport(node, reported.report());
            if (answer != null) {
                node.order(new Order.Notify(rank, answer));
            }
        }
        if (!ended && (verdict.isPresent() || console.failure().isPresent())) {
            node.order(new Order.Kill(rank));
        }
    }

    private @Nullable Notice onReport(LocalNode node, Report report) {
        if (report instanceof Report.Hello) {
            return welcome(node.describe(false));
        } else if (report instanceof Report.Initialized || report instanceof Report.SetUpEnded) {
            return new Notice.Granted();
        } else if (report instanceof Report.AskDescent) {
            return new Notice.Descent(0, spec.ranks(), programIndex, new int[0], 0);
        } else if (report instanceof Report.AskClasses) {
            return new ClassLists(request.folder()).answer(rank);
        } else if (report instanceof Report.LookUp) {
            return new Notice.Address("");
        } else if (report instanceof Report.ResumeOutput) {
            console.tell("rank " + rank + " goes on from its oldest checkpoint, since the logs have been trimmed.");
            return new Notice.Granted();
        } else if (report instanceof Report.Warning warning) {
            console.tell(warning.text());
        } else if (report instanceof Report.Exiting exit) {
            exiting = exit;
        } else if (report instanceof Report.Abort abort) {
            conclude(abort.status(), abort.text());
        } else if (report instanceof Report.Refusal refusal) {
            conclude(1, refusal.text());
        } else if (report instanceof Report.ReplayFailed failure) {
            conclude(1, failure.text());
        } else if (report instanceof Report.Spawn || report instanceof Report.Exchange) {
            conclude(1, "the replay ends here: a rank that runs alone cannot spawn processes or use ports.");
        }
        return null;
    }

    private Notice welcome(Event.Ready here) {
        return new Notice.Welcome(
                rank,
                new int[spec.ranks()],
                0,
                false,
                spec.settings().asMap(),
                here.session(),
                request.folder().toString(),
                0,
                0,
                Ranks.mayUseNetwork(spec.settings()) ? Secret.draw().text() : "",
                here.processors(),
                new Notice.Layout(new int[0], new String[0], ""));
    }

    private void onEnded(int processStatus) {
        ended = true;
        Report.Exiting exit = Objects.requireNonNullElse(exiting, new Report.Exiting(processStatus, "ended"));
        int status = exit.status() == Report.Exiting.UNKNOWN ? processStatus : exit.status() & 0xFF;
        conclude(status, "rank " + rank + " " + exit.how() + ", which ends its replay with status " + status + ".");
    }

    private void conclude(int status, String text) {
        if (verdict.isEmpty()) {
            verdict = OptionalInt.of(status);
            output.finish(true, false);
            console.tell(text);
        }
    }
}
