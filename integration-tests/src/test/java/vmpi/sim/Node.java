package vmpi.sim;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import vmpi.btl.Btl;
import vmpi.btl.FragmentPool;
import vmpi.btl.self.SelfBtl;
import vmpi.comm.World;
import vmpi.control.Session;
import vmpi.handle.ErrorHandler;
import vmpi.mca.Settings;
import vmpi.mca.ThreadLevel;
import vmpi.name.Directory;
import vmpi.pessimist.PessimistProtocol;
import vmpi.pml.Gate;
import vmpi.pml.Interposer;
import vmpi.pml.host.FlowControl;
import vmpi.pml.host.HostPml;
import vmpi.process.ProcessRuntime;
import vmpi.rank.Rank;
import vmpi.rank.Ranks;
import vmpi.senderbased.SenderBasedProtocol;
import vmpi.timer.Timer;
import vmpi.vprotocol.capture.files.FileState;
import vmpi.vprotocol.capture.strand.Capture;
import vmpi.vprotocol.capture.strand.ClockKind;
import vmpi.vprotocol.capture.strand.Strand;
import vmpi.vprotocol.checkpoint.Snapshot;
import vmpi.vprotocol.checkpoint.StartingPoint;
import vmpi.vprotocol.copy.JobDisk;
import vmpi.vprotocol.copy.Mirror;
import vmpi.vprotocol.log.Ledger;
import vmpi.vprotocol.log.RankLog;
import vmpi.vprotocol.protection.LoggingProtocol;
import vmpi.vprotocol.protection.Protection;
import vmpi.vprotocol.replay.DamageBoundary;
import vmpi.vprotocol.replay.ProtectedState;
import vmpi.vprotocol.store.Disk;

/** What a simulated program is given: the production runtime of one process, wired to the simulated machine. */
final class Node {
    private static final long EPOCH_NS = 1_700_000_000_000_000_000L;

    private final SimProcess process;
    private final Job job;
    private final Settings settings;
    private final ProcessRuntime runtime;
    private final Directory directory;
    private final Timer timer;
    private final Protection protection;
    private RankLog log;
    private Capture capture;

    /** Null unless the program uses files. */
    private SimFiles files;

    /** Null unless it is saved in images. */
    private SimImages images;

    private HostPml host;
    private Witness witness;
    private boolean startsFromImage;

    /** Like the agent, it opens the log before the program starts. */
    Node(SimProcess process) {
        this.process = process;
        this.job = process.job;
        this.settings = new Settings(Map.of("mpi.checkpoint.interval", job.plan.saveInterval()));
        this.directory = process.link.greet();
        this.timer = job.scheduler::nowNs;
        Session session = new SimSession(process, directory, settings);
        this.runtime = new ProcessRuntime(() -> session, this::openRank);
        this.protection = runtime.part(Protection.class, () -> new Protection(rank(), process.link, this::openLogs));
    }

    private ProtectedState openLogs() {
        Disk local = new SimDisk(process.link.places(), job.scheduler, process.fiber::step);
        Disk disk = job.plan.hosts() == 1
                ? local
                : new JobDisk(local, directory, job.cluster.askerFor(process), () -> process.waits, 1);
        log = new RankLog(disk, process.rank, job.plan.limits(), process.link);
        if (job.plan.hosts() > 1) {
            log.keepCopies(new Mirror(log, directory, job.cluster.lineFor(process)));
        }
        capture = new Capture(
                log,
                new Capture.Sources(
                        timer,
                        () -> EPOCH_NS + timer.nowNs(),
                        () -> (EPOCH_NS + timer.nowNs()) / 1_000_000,
                        this::entropy));
        files = job.plan.files() ? new SimFiles(process, log, directory) : null;
        FileState fileState = files == null ? FileState.NONE : files.engine().state(files);
        Snapshot start = StartingPoint.find(log, process.link);
        startsFromImage = start != null && start.isImage();
        images = job.plan.images() ? new SimImages(process, this, runtime) : null;
        return new ProtectedState(log, capture, fileState, start, images);
    }

    int rank() {
        return process.rank;
    }

    /** {@code Init}. */
    World init() {
        World world = runtime.init(ThreadLevel.SINGLE);
        world.handler().setPolicy(ErrorHandler.Policy.RETURN);
        return world;
    }

    World world() {
        return runtime.world();
    }

    private Rank openRank(Session session) {
        FragmentPool pool = new FragmentPool(job.plan.fragments());
        List<Btl> btls = List.of(new SelfBtl(rank(), pool), process.port);
        host = new HostPml(btls, pool, new FlowControl(job.plan.creditBytes()), process);
        Gate gate = new Gate();
        Interposer.Below below =
                new Interposer.Below(host, timer, gate, process, directory, process.link, settings, Optional.empty());
        LoggingProtocol protocol = job.plan.pessimist() ? new PessimistProtocol() : new SenderBasedProtocol();
        // Only a replacement can find its disk full, and then the job takes the fallback.
        DamageBoundary logged = protocol.open(below, protection).orElseThrow();
        witness = new Witness(Saboteur.around(logged, process), process.history, host::sent);
        Interposer.Above above = new Interposer.Above(witness, protocol.timer(below, protection), ThreadLevel.SINGLE);
        return Ranks.start(session, below, above, new Bookmarks(logged, process));
    }

    /** {@code Finalize}. */
    void finish() {
        process.phase = SimProcess.Phase.FINALIZING;
        runtime.finish();
    }

    boolean startsFromImage() {
        return startsFromImage;
    }

    Witness witness() {
        return witness;
    }

    SimImages images() {
        return images;
    }

    SimFiles files() {
        return files;
    }

    /** The program has returned from {@code main}. */
    void end() {
        if (files != null) {
            files.finish();
        }
    }

    long readClock(ClockKind kind) {
        return observe("a clock", capture.read(kind));
    }

    /** Runs {@code task} as a new thread of the program would, with clocks and random numbers of its own. */
    void asTask(Runnable task) {
        Strand parent = capture.become(capture.strand().child(0));
        task.run();
        capture.become(parent);
    }

    long random() {
        return observe("a random number", capture.nextLong());
    }

    /** A number that is different each time, and that nothing logs. */
    long entropy() {
        process.fiber.step(Step.COMPUTE);
        return job.dice.nextLong();
    }

    /** Has the oracle check that every incarnation sees this value here. */
    long observe(String what, long value) {
        process.history.record(new Entry.Saw(what, value));
        return value;
    }

    /** Prints the rank's line number {@code index}. */
    void print(long index, String text) {
        String line = index + " " + text;
        process.history.record(new Entry.Printed(line));
        if (!process.history.isAstray()) {
            stabilize();
            process.link.print(line);
        }
    }

    /** What the daemon asks for before it shows output, and a process does before it exits. */
    void stabilize() {
        log.copies().stabilize();
    }

    /** What it has sent to each peer, and what its program has seen of each one's messages. */
    Oracle.Channels channels() {
        return new Oracle.Channels(
                IntStream.range(0, directory.size()).mapToObj(host::sent).toList(),
                IntStream.range(0, directory.size())
                        .mapToObj(peer ->
                                Math.min(host.arrived(peer), log.ledger().get(Ledger.Count.SEEN, peer)))
                        .toList());
    }

    int connections() {
        return process.port.connections();
    }

    int peersWithState() {
        return host.peersInUse();
    }

    /** Waits outside MPI. */
    void await(BooleanSupplier condition) {
        while (!condition.getAsBoolean()) {
            process.fiber.await();
        }
    }

    String describe() {
        return host == null ? "before Init" : host.pending();
    }
}
