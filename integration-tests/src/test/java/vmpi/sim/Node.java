package vmpi.sim;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import vmpi.btl.Btl;
import vmpi.btl.FragmentPool;
import vmpi.btl.self.SelfBtl;
import vmpi.comm.World;
import vmpi.control.Report;
import vmpi.handle.ErrorHandler;
import vmpi.mca.Settings;
import vmpi.mca.ThreadLevel;
import vmpi.name.Directory;
import vmpi.pessimist.PessimistPml;
import vmpi.pml.Gate;
import vmpi.pml.Interposer;
import vmpi.pml.Pml;
import vmpi.pml.host.FlowControl;
import vmpi.pml.host.HostPml;
import vmpi.rank.Rank;
import vmpi.senderbased.SenderBasedPml;
import vmpi.timer.Timer;
import vmpi.vprotocol.capture.strand.Capture;
import vmpi.vprotocol.capture.strand.ClockKind;
import vmpi.vprotocol.capture.strand.Strand;
import vmpi.vprotocol.copy.JobDisk;
import vmpi.vprotocol.copy.Mirror;
import vmpi.vprotocol.log.RankLog;
import vmpi.vprotocol.replay.LoggedPml;
import vmpi.vprotocol.store.DamagedLogException;
import vmpi.vprotocol.store.Disk;
import vmpi.vprotocol.store.DiskFullException;

/** What a simulated program is given: the production runtime of one process, wired to the simulated machine. */
final class Node {
    private static final long EPOCH_NS = 1_700_000_000_000_000_000L;
    private static final Settings SETTINGS = new Settings(Map.of("mpi.checkpoint.interval", "1s"));

    private final SimProcess process;
    private final Job job;
    private final Directory directory;
    private final Timer timer;
    private final RankLog log;
    private final Capture capture;

    /** Null unless the program uses files. */
    private final SimFiles files;

    private HostPml host;
    private World world;

    /** Like the agent, it opens the log before the program starts. */
    Node(SimProcess process) {
        this.process = process;
        this.job = process.job;
        this.directory = process.link.greet();
        this.timer = job.scheduler::nowNs;
        Disk local = new SimDisk(process.link.places(), job.scheduler, process.fiber::step);
        Disk disk = job.plan.hosts() == 1
                ? local
                : new JobDisk(local, directory, job.cluster.askerFor(process), () -> process.waits, 1);
        this.log = opening(() -> new RankLog(disk, process.rank, job.plan.limits(), process.link));
        if (job.plan.hosts() > 1) {
            log.keepCopies(new Mirror(log, directory, job.cluster.lineFor(process)));
        }
        this.capture = new Capture(log, new Capture.Sources(timer, () -> EPOCH_NS + timer.nowNs(), this::entropy));
        this.files = job.plan.files() ? opening(() -> new SimFiles(process, log, directory)) : null;
    }

    int rank() {
        return process.rank;
    }

    /** {@code Init}. */
    World init() {
        FragmentPool pool = new FragmentPool(job.plan.fragments());
        List<Btl> btls = List.of(new SelfBtl(rank(), pool), process.port);
        host = new HostPml(btls, pool, new FlowControl(job.plan.creditBytes()), process);
        Gate gate = new Gate();
        Interposer.Below below =
                new Interposer.Below(host, timer, gate, process, directory, process.link, SETTINGS, Optional.empty());
        LoggedPml protocol = opening(
                () -> job.plan.pessimist() ? new PessimistPml(below, log, capture) : new SenderBasedPml(below, log));
        if (files != null) {
            protocol.with(files.engine().state(files));
        }
        Pml pml = new Witness(Saboteur.around(protocol, process), process.history);
        int[] everyPeer = IntStream.range(0, directory.size()).toArray();
        pml.addProcs(everyPeer);
        pml.enable(true);
        process.link.ask(new Report.Initialized());
        process.phase = SimProcess.Phase.LIVE;
        Runnable closer = () -> {
            pml.delProcs(everyPeer);
            pml.enable(false);
            process.link.tell(new Report.Finalized());
        };
        world = new World(new Rank(
                pml,
                new Bookmarks(protocol, process),
                gate,
                job.plan.pessimist() ? () -> capture.read(ClockKind.WTIME) : timer,
                directory,
                process.link,
                SETTINGS,
                ThreadLevel.SINGLE,
                closer));
        world.handler().setPolicy(ErrorHandler.Policy.RETURN);
        return world;
    }

    /** {@code Finalize}. */
    void finish() {
        process.phase = SimProcess.Phase.FINALIZING;
        world.finish();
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

    private <T> T opening(Supplier<T> opener) {
        try {
            return opener.get();
        } catch (DamagedLogException e) {
            throw process.link.replayFailed("rank " + rank() + "'s log is damaged: " + e.getMessage() + ".");
        } catch (DiskFullException e) {
            // Only a replacement can find its disk full, and no replay can do without its log.
            throw process.link.replayFailed("rank " + rank() + "'s log is full.");
        }
    }
}
