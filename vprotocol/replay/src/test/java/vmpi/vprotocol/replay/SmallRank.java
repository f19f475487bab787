package vmpi.vprotocol.replay;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import vmpi.btl.Btl;
import vmpi.memory.Region;
import vmpi.name.Roster;
import vmpi.pml.Envelope;
import vmpi.pml.Gate;
import vmpi.pml.Idler;
import vmpi.pml.Interposer;
import vmpi.pml.PmlRequest;
import vmpi.pml.SendMode;
import vmpi.pml.host.FlowControl;
import vmpi.pml.host.HostPml;
import vmpi.timer.Timer;
import vmpi.vprotocol.capture.files.FileState;
import vmpi.vprotocol.capture.strand.Capture;
import vmpi.vprotocol.file.FileDisk;
import vmpi.vprotocol.log.LogLimits;
import vmpi.vprotocol.log.RankLog;
import vmpi.vprotocol.store.Disk;
import vmpi.vprotocol.store.ReadOnlyDisk;

/** One process of a {@link SmallJob}. Its messages and its checkpoints each hold one number. */
public final class SmallRank {
    public static final int TAG = 7;
    public static final long CONTEXT = 0;

    final Roster directory;

    private final SupervisorStub supervisor;
    private final FileDisk disk;
    private final RankLog log;
    private final Gate gate = new Gate();
    private final DamageBoundary pml;
    private int pauses;

    SmallRank(SmallJob job, Roster directory, Btl transport, SupervisorStub supervisor) {
        this.directory = directory;
        this.supervisor = supervisor;
        this.disk = new FileDisk(job.folder);
        int rank = directory.self();
        Disk used = supervisor.isOfflineReplay() ? new ReadOnlyDisk(disk, rank) : disk;
        this.log = new RankLog(used, rank, LogLimits.of(job.settings), supervisor);
        // As the capture of files does. A log with no starting time counts as one from before threads were logged.
        log.ledger().setStartedMs(System.currentTimeMillis());
        Timer stopped = () -> 0;
        Idler idler = new NeverWaits();
        HostPml host = new HostPml(List.of(transport), job.pool, new FlowControl(1 << 30), idler);
        Interposer.Below below =
                new Interposer.Below(host, stopped, gate, idler, directory, supervisor, job.settings, Optional.empty());
        Capture capture = new Capture(log, new Capture.Sources(stopped, () -> 0, () -> 0, () -> 0));
        this.pml = Execution.open(below, new ProtectedState(log, capture, FileState.NONE, supervisor), job.policy);
        pml.addProcs(IntStream.range(0, directory.size()).toArray());
        pml.enable(true);
    }

    public DamageBoundary pml() {
        return pml;
    }

    public RankLog log() {
        return log;
    }

    public Gate gate() {
        return gate;
    }

    /** What this process has told its supervisor. */
    public List<String> told() {
        return supervisor.told();
    }

    /** How often this process has left its core to others. */
    public int pauses() {
        return pauses;
    }

    public void send(int peer, int value) {
        pml.send(Region.of(new int[] {value}), peer, TAG, CONTEXT, SendMode.STANDARD);
    }

    public int receive(int peer) {
        int[] value = {-1};
        pml.recv(Region.of(value), peer, TAG, CONTEXT, new Envelope());
        return value[0];
    }

    /** Starts a receive. */
    public PmlRequest post(int peer) {
        return pml.irecv(Region.of(new int[1]), peer, TAG, CONTEXT);
    }

    /** Ends the set-up, and returns the number in the checkpoint, if there is one. */
    public Optional<Long> restore() {
        long[] saved = new long[1];
        return pml.restore(in -> saved[0] = in.readLong()) ? Optional.of(saved[0]) : Optional.empty();
    }

    public void save(long value) {
        pml.save(true, out -> out.writeLong(value));
    }

    /** {@code Finalize}. */
    public void finish() {
        pml.enable(false);
    }

    void close() {
        disk.close();
    }

    /** No other rank runs while this one is in a call, so a wait would never end. */
    private final class NeverWaits implements Idler {
        @Override
        public void idle(int rounds) {
            throw new AssertionError("rank " + directory.self() + " would wait for ever");
        }

        @Override
        public boolean linger(int rounds) {
            return false;
        }

        @Override
        public void missed() {}

        @Override
        public void pause() {
            pauses++;
        }
    }
}
