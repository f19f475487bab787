package vmpi.launch;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import vmpi.control.Sessions;
import vmpi.coordinator.Chaos;
import vmpi.coordinator.Controller;
import vmpi.coordinator.Event;
import vmpi.coordinator.JobHosts;
import vmpi.coordinator.OfflineReplayRules;
import vmpi.coordinator.Order;
import vmpi.job.ClassLists;
import vmpi.job.JobFolder;
import vmpi.job.JobRecord;
import vmpi.job.JobSpec;
import vmpi.mca.ConfigurationException;
import vmpi.mca.Settings;
import vmpi.name.NameService;
import vmpi.net.Secret;
import vmpi.node.JavaLine;
import vmpi.node.LocalNode;
import vmpi.node.Pace;
import vmpi.output.Console;
import vmpi.rank.Ranks;
import vmpi.vprotocol.file.FileDisk;
import vmpi.vprotocol.job.JobLogs;
import vmpi.vprotocol.job.LoggedProgress;
import vmpi.vprotocol.log.LogLimits;

/** {@code mpirun --replay}: runs one rank of a job that is over, from its logs. */
final class OfflineReplay {
    /** An empty command stands for the recorded one. */
    record Request(Path folder, int rank, OptionalInt debugPort, List<String> command) {}

    private static final long WAIT_MS = 10;

    private final Request request;
    private final int rank;
    private final JobSpec spec;
    private final Console console;

    /** Throws {@link ConfigurationException} unless the folder allows the replay. */
    OfflineReplay(Request request, Console console) {
        JobRecord record = JobRecord.read(request.folder());
        this.request = request;
        this.rank = request.rank();
        this.spec = record.spec();
        this.console = console;
        check(record);
    }

    /** Returns the exit status: the rank's own, or 0 at the end of its log. */
    int run() throws IOException {
        try (LocalNode node = new LocalNode()) {
            JobHosts host = new ReplayHost(node);
            JobSpec untagged = new JobSpec(spec.programs(), spec.properties(), spec.settings(), false);
            Controller controller = new Controller(
                    untagged, new NameService(), host, console::tell, console, Chaos.none(), System::nanoTime);
            OfflineReplayRules rules = new OfflineReplayRules(
                    controller, host, rank, () -> ClassLists.read(request.folder(), rank, console::tell));
            rules.start();
            while (!controller.isOver()) {
                long nowNs = System.nanoTime();
                controller.beginCycle(nowNs);
                boolean busy = node.poll(event -> rules.onEvent(event, nowNs), nowNs);
                controller.endCycle(nowNs);
                node.await(new Pace.Wait(busy || controller.isOver() ? 0 : WAIT_MS, false));
            }
            return controller.finish(false).status();
        }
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
        LoggedProgress progress =
                new JobLogs(() -> new FileDisk(folder), spec.ranks(), LogLimits.of(spec.settings())).progressOf(rank);
        if (!progress.exists()) {
            throw new ConfigurationException("rank " + rank + " has left no log in " + folder + ".");
        }
        if (!progress.obstacle().isEmpty()) {
            console.tell("warning: the replay may stop early, since " + progress.obstacle() + ".");
        }
    }

    /** The recorded launch, with the user's command and debugger. */
    private Order.Launch adapt(Order.Launch launch) {
        boolean recorded = request.command().isEmpty();
        List<String> command = new ArrayList<>(recorded ? List.of(launch.command()) : request.command());
        Map<String, String> variables = new HashMap<>(launch.variables());
        variables.put(Sessions.OFFLINE_REPLAY_VARIABLE, "true");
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
                launch.name(),
                launch.incarnation(),
                command.toArray(String[]::new),
                recorded ? launch.workingFolder() : Path.of("").toAbsolutePath().toString(),
                variables,
                launch.properties(),
                launch.dialect(),
                Order.Bind.NONE,
                true,
                false);
    }

    private void feed(OutputStream process) {
        Thread feeder = new Thread(
                () -> {
                    try (process) {
                        if (StandardInput.isFor(rank, spec.settings())) {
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

    /** This host, as if the whole job ran on it. */
    private final class ReplayHost implements JobHosts {
        private final LocalNode node;
        private final Event.Ready ready;

        ReplayHost(LocalNode node) {
            this.node = node;
            this.ready = node.describe(false);
        }

        @Override
        public void order(int peer, Order order) {
            if (order instanceof Order.Launch launch) {
                node.order(adapt(launch));
                feed(node.input(rank));
            } else {
                node.order(order);
            }
        }

        @Override
        public Place placeOf(int peer) {
            return new Place("", peer, ready.session(), request.folder().toString(), ready.processors());
        }

        @Override
        public String secretFor(Settings ofRank) {
            return Ranks.mayUseNetwork(ofRank) ? Secret.draw().text() : "";
        }
    }
}
