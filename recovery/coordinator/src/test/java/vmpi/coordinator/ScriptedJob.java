package vmpi.coordinator;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import java.util.function.ObjLongConsumer;
import java.util.stream.IntStream;
import vmpi.control.Notice;
import vmpi.control.Report;
import vmpi.job.JobSpec;
import vmpi.mca.ConfigurationException;
import vmpi.mca.Settings;
import vmpi.name.NameService;
import vmpi.output.Console;
import vmpi.output.MemoryOutputStore;
import vmpi.output.Outlet;
import vmpi.output.OutputStore;
import vmpi.vprotocol.job.LoggedProgress;
import vmpi.vprotocol.job.Logs;

/** A {@link Controller} whose ranks a test plays, event by event. Rank N begins on host "hN". */
final class ScriptedJob {
    static final int KILLED = 128 + 9;

    final ScriptedLogs logs = new ScriptedLogs();
    final Controller controller;

    /** Incarnations as they were last saved, and by rank the first that may write to the logs since it was moved. */
    int[] savedIncarnations;

    final List<Integer> fences = new ArrayList<>();

    private final JobSpec spec;
    private final NameService names = new NameService();
    private final Hosts hosts = new Hosts();
    private final List<Rank> ranks = new ArrayList<>();
    private final List<String> messages = new ArrayList<>();
    private final ByteArrayOutputStream shown = new ByteArrayOutputStream();
    private ObjLongConsumer<Event> inbox;
    private long nowNs;

    ScriptedJob(int size, Settings settings, String... chaos) {
        spec = new JobSpec(
                List.of(new JobSpec.Program(List.of("java", "Main"), size, Path.of("."), Map.of(), "")),
                Map.of(),
                settings,
                false);
        IntStream.range(0, size).forEach(peer -> ranks.add(new Rank(peer, "h" + peer)));
        Outlet out = (bytes, offset, length) -> {
            shown.write(bytes, offset, length);
            return length;
        };
        Driver driver = new Driver() {
            @Override
            public void show(String message) {
                messages.add(message);
            }

            @Override
            public Optional<JobStorage> onNewSettings(Settings asked) {
                return Optional.of(new Storage());
            }
        };
        controller = new Controller(
                spec,
                names,
                hosts,
                driver,
                new Console(out, out, false),
                new Chaos(List.of(chaos), size, () -> 0),
                () -> nowNs);
        inbox = controller::onEvent;
    }

    /** A protected job whose ranks are all past {@code Init}. */
    static ScriptedJob running(int size) {
        return new ScriptedJob(size, Settings.DEFAULTS).protect().start().initAll();
    }

    static ScriptedJob unprotected(int size) {
        return new ScriptedJob(size, Settings.DEFAULTS).start().initAll();
    }

    static ScriptedJob offlineReplay(int size, int rank, Settings settings) {
        ScriptedJob job = new ScriptedJob(size, settings);
        OfflineReplayRules rules =
                new OfflineReplayRules(job.controller, job.hosts, rank, () -> new Notice.Classes(new String[0], 0));
        job.inbox = rules::onEvent;
        rules.start();
        return job.pass(Duration.ZERO);
    }

    ScriptedJob protect() {
        controller.protect(new Storage());
        return this;
    }

    ScriptedJob start() {
        controller.start();
        return pass(Duration.ZERO);
    }

    /** Every rank connects and gets through {@code Init}. The orders and messages so far are forgotten. */
    ScriptedJob initAll() {
        ranks.forEach(rank -> rank.connects().reports(new Report.Initialized()));
        ranks.forEach(Rank::orders);
        messages.clear();
        return this;
    }

    /** Runs a cycle in which no event arrives. */
    ScriptedJob pass(Duration time) {
        nowNs += time.toNanos();
        controller.beginCycle(nowNs);
        controller.endCycle(nowNs);
        return this;
    }

    void lose(String host) {
        controller.onHostLost(host, "it is silent");
        pass(Duration.ZERO);
    }

    Rank rank(int peer) {
        return ranks.get(peer);
    }

    int size() {
        return ranks.size();
    }

    /** vmpi's own messages. */
    String told() {
        return String.join("\n", messages);
    }

    /** What the ranks have printed, as the user sees it. */
    String shown() {
        return shown.toString(UTF_8);
    }

    Controller.Outcome outcome() {
        return controller.finish(false);
    }

    /** One peer, across its processes. */
    final class Rank {
        private final int peer;
        private final List<Order> orders = new ArrayList<>();
        private String host;
        private Order.Launch launch;

        private Rank(int peer, String host) {
            this.peer = peer;
            this.host = host;
        }

        Rank connects() {
            return connects(Map.of());
        }

        Rank connects(Map<String, String> settings) {
            sends(new Event.Started(peer, new byte[0], ""));
            return reports(new Report.Hello(launch.name(), launch.incarnation(), 0, settings));
        }

        Rank reports(Report report) {
            return sends(new Event.Reported(peer, report));
        }

        Rank prints(String text) {
            return sends(new Event.Output(peer, false, text.getBytes(UTF_8)));
        }

        Rank ends(int status) {
            return sends(Event.Ended.of(peer, status, LoggedProgress.NONE));
        }

        Rank dies() {
            return ends(KILLED);
        }

        Rank exits(int status) {
            return reports(new Report.Exiting(status, "called System.exit")).ends(status);
        }

        Rank finishes() {
            return reports(new Report.Finalized()).exits(0);
        }

        /** Its latest. */
        Order.Launch launch() {
            return launch;
        }

        /** The orders since the last look, such as "Launch" and "Kill". A notice goes by its own name. */
        List<String> orders() {
            List<String> kinds = orders.stream()
                    .map(order -> order instanceof Order.Notify notify ? notify.notice() : order)
                    .map(order -> order.getClass().getSimpleName())
                    .toList();
            orders.clear();
            return kinds;
        }

        <N extends Notice> N lastNotice(Class<N> kind) {
            return kind.cast(((Order.Notify) orders.get(orders.size() - 1)).notice());
        }

        private Rank sends(Event event) {
            inbox.accept(event, nowNs);
            pass(Duration.ZERO);
            return this;
        }
    }

    /** Logs that say what the test wants. */
    static final class ScriptedLogs implements Logs {
        long calls;
        long checkpoints;
        String obstacle;

        @Override
        public void grow(int peers) {}

        @Override
        public long calls(int rank) {
            return calls;
        }

        @Override
        public long checkpoints(int rank) {
            return checkpoints;
        }

        @Override
        public Optional<String> obstacle(IntPredicate crashed, IntPredicate initialized) {
            return obstacleToResume();
        }

        @Override
        public Optional<String> obstacleToResume() {
            return Optional.ofNullable(obstacle);
        }

        @Override
        public boolean rewind(boolean tryCheckpoints) {
            obstacle = null;
            return tryCheckpoints && checkpoints > 0;
        }
    }

    private final class Hosts implements JobHosts {
        @Override
        public void order(int peer, Order order) {
            rank(peer).orders.add(order);
            if (order instanceof Order.Launch launch) {
                rank(peer).launch = launch;
            }
        }

        @Override
        public Place placeOf(int peer) {
            return new Place(rank(peer).host, 0, "", "", 1);
        }

        @Override
        public String secretFor(Settings ofRank) {
            return "";
        }

        @Override
        public void checkSpawn(int parent, List<JobSpec.Program> programs) {
            if (programs.stream().anyMatch(program -> !program.command().contains("java"))) {
                throw new ConfigurationException("no such program");
            }
        }

        @Override
        public void placeChildOf(int parent) {
            ranks.add(new Rank(ranks.size(), rank(parent).host));
        }
    }

    private final class Storage implements JobStorage {
        @Override
        public JobSpec spec() {
            return spec;
        }

        @Override
        public String describePlaces() {
            return "memory";
        }

        @Override
        public Logs logs() {
            return logs;
        }

        @Override
        public OutputStore outputStore() {
            return new MemoryOutputStore(Long.MAX_VALUE);
        }

        @Override
        public void saveIncarnations() {
            savedIncarnations = names.incarnations();
        }

        @Override
        public void evacuate(String host, IntUnaryOperator nextIncarnation) {
            for (Rank rank : ranks) {
                if (rank.host.equals(host)) {
                    fences.add(nextIncarnation.applyAsInt(rank.peer));
                    rank.host = "spare";
                }
            }
        }
    }
}
