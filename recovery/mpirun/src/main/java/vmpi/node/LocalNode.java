package vmpi.node;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Selector;
import java.nio.file.InvalidPathException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import vmpi.control.ControlLink;
import vmpi.control.Notice;
import vmpi.control.Report;
import vmpi.coordinator.Event;
import vmpi.coordinator.Order;
import vmpi.job.JobSpec;
import vmpi.mca.ConfigurationException;
import vmpi.os.ProcessTree;
import vmpi.vprotocol.job.LoggedProgress;

/** This host's processes. */
public final class LocalNode implements HostNode {
    private final SessionFolder session = new SessionFolder();
    private final ProgramDialect dialects = new ProgramDialect();
    private final Map<Integer, Running> running = new TreeMap<>();
    private final Queue<Event> pending = new ArrayDeque<>();
    private IntFunction<LoggedProgress> progress = peer -> LoggedProgress.NONE;
    private long nowNs = System.nanoTime();

    private record Running(Order.Launch launch, RankProcess process, Pipes pipes) {}

    public LocalNode() throws IOException {}

    /** Throws {@link ConfigurationException} if a launch would fail for its folder or its program. */
    public static void check(JobSpec.Program program) {
        RankCommand.locate(program.command().get(0), program.workingFolder(), program.exports());
    }

    /** Counting the cores takes time, and most jobs do not need it. */
    public Event.Ready describe(boolean withCores) {
        return new Event.Ready(
                session.path().toString(),
                Runtime.getRuntime().availableProcessors(),
                withCores ? Cores.ofThisHost().counts() : new int[0]);
    }

    /** Links that are registered with it end an {@link #await}. */
    public Selector selector() {
        return session.selector();
    }

    /** Returns when the wait is over, or some link can be read. */
    public void await(Pace.Wait wait) throws IOException {
        long stepMs = wait.watchesPipes() ? Pace.LOOK_MS : wait.millis();
        long leftMs = wait.millis();
        while (!session.await(Math.min(stepMs, leftMs)) && leftMs > stepMs && !hasOutput()) {
            leftMs -= stepMs;
        }
    }

    /** With no process, all that can happen wakes the {@link #selector}. */
    public boolean isEmpty() {
        return running.isEmpty();
    }

    public void suspendThisProcess() {
        session.watchdog().signal("STOP", ProcessHandle.current().pid());
    }

    public void reportProgressFrom(IntFunction<LoggedProgress> source) {
        progress = source;
    }

    @Override
    public void order(Order order) {
        if (order instanceof Order.Launch launch) {
            launch(launch);
        } else if (order instanceof Order.Kill kill) {
            with(kill.peer(), rank -> rank.process().tree().kill());
        } else if (order instanceof Order.Terminate terminate) {
            with(terminate.peer(), rank -> {
                rank.pipes().stopHolding();
                rank.process().tree().terminate(nowNs);
            });
        } else if (order instanceof Order.Signal signal) {
            with(signal.peer(), rank -> rank.process().tree().signal(signal.name()));
        } else if (order instanceof Order.Notify notify) {
            with(notify.peer(), rank -> send(rank, notify.notice()));
        }
    }

    @Override
    public OutputStream input(int peer) {
        Running rank = running.get(peer);
        return rank == null
                ? OutputStream.nullOutputStream()
                : rank.process().tree().root().getOutputStream();
    }

    @Override
    public boolean poll(Consumer<Event> events, long nowNs) throws IOException {
        this.nowNs = nowNs;
        session.check(nowNs);
        for (Event event; (event = pending.poll()) != null; ) {
            events.accept(event);
        }
        boolean busy = false;
        for (Running rank : List.copyOf(running.values())) {
            busy |= pollRank(rank, events);
        }
        session.accept((hello, link) -> onHello(hello, link, events));
        return busy;
    }

    @Override
    public void close() {
        session.close();
    }

    private boolean hasOutput() {
        for (Running rank : running.values()) {
            if (!rank.pipes().areEmpty()) {
                return true;
            }
        }
        return false;
    }

    private void launch(Order.Launch launch) {
        try {
            session.prepareFor(launch.peer(), launch.incarnation());
            RankCommand command = new RankCommand(launch, dialects.of(launch));
            ProcessTree tree = new ProcessTree(command.builder(session.path()), session.watchdog());
            running.put(
                    launch.peer(),
                    new Running(
                            launch, new RankProcess(tree), new Pipes(launch.peer(), tree.root(), !command.isJava())));
            pending.add(new Event.Started(launch.peer(), command.echo(), command.processors()));
        } catch (IOException | ConfigurationException | InvalidPathException e) {
            pending.add(new Event.Failed(
                    e instanceof ConfigurationException
                            ? String.valueOf(e.getMessage())
                            : "cannot start a rank: " + e.getMessage() + "."));
            pending.add(Event.Ended.of(launch.peer(), 1, LoggedProgress.NONE));
        }
    }

    private static void send(Running rank, Notice notice) {
        if (notice instanceof Notice.Welcome welcome) {
            rank.pipes().onWelcome(welcome);
        }
        rank.process().send(notice);
    }

    /** Returns whether there was any output. */
    private boolean pollRank(Running rank, Consumer<Event> events) {
        int peer = rank.launch().peer();
        List<Report> reports = new ArrayList<>();
        boolean gone = receive(rank, reports);
        reports.forEach(report -> onReport(rank, report, events));
        boolean busy = rank.pipes().poll(events, () -> rank.process().send(new Notice.Stabilize()));
        if (gone) {
            events.accept(new Event.Disconnected(peer));
        }
        rank.process().advance(nowNs).ifPresent(status -> {
            running.remove(peer);
            rank.pipes().close(events);
            events.accept(Event.Ended.of(peer, status, progress.apply(peer)));
        });
        return busy;
    }

    /** Takes the reports, and measures the pipes after the last one, while the JVM is alive. Returns whether the JVM has gone. */
    private boolean receive(Running rank, List<Report> reports) {
        boolean gone = false;
        for (int before = -1; !gone && reports.size() > before; ) {
            before = reports.size();
            rank.pipes().measure(nowNs);
            gone = rank.process().receive(reports::add);
        }
        reports.forEach(rank.pipes()::onReceived);
        if (gone) {
            rank.pipes().onDisconnected();
        }
        return gone;
    }

    private static void onReport(Running rank, Report report, Consumer<Event> events) {
        rank.pipes().drainBefore(report, events);
        if (!(report instanceof Report.Stable) && !rank.pipes().mustDrop(report)) {
            events.accept(new Event.Reported(rank.launch().peer(), report));
        }
    }

    private void onHello(Report.Hello hello, ControlLink<Report, Notice> link, Consumer<Event> events) {
        Running rank = running.values().stream()
                .filter(each -> each.launch().name().equals(hello.name())
                        && each.launch().incarnation() == hello.incarnation())
                .findFirst()
                .orElse(null);
        if (rank != null) {
            pollRank(rank, events);
        }
        if (rank == null || rank.process().tree().isEnding() || rank.process().isConnected()) {
            link.send(new Notice.Refused(rank == null || rank.process().tree().isEnding()));
            link.flush();
            link.close();
        } else {
            rank.process().connect(link, hello.pid());
            rank.pipes().onConnected(hello.pid(), events);
            events.accept(new Event.Reported(rank.launch().peer(), hello));
        }
    }

    private void with(int peer, Consumer<Running> action) {
        Running rank = running.get(peer);
        if (rank != null) {
            action.accept(rank);
        }
    }
}
