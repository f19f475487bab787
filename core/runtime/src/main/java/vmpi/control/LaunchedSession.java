package vmpi.control;

import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import vmpi.mca.Settings;
import vmpi.name.Directory;
import vmpi.name.Roster;
import vmpi.net.Network;

/** The session of a rank that {@code mpirun} has started. */
final class LaunchedSession implements Session, Supervisor {
    private final Uplink uplink;
    private final Notice.Welcome welcome;
    private final Roster roster;
    private final Stalls stalls = new Stalls();
    private final LaunchedNetwork network;
    private final LinkedSaveRounds saveRounds;
    private volatile @Nullable Supplier<Report.Status> status;
    private Report.@Nullable Status shownStatus;
    private volatile int probe;
    private volatile boolean dismissed;
    private volatile @Nullable Ending ending;

    LaunchedSession(Uplink uplink, Notice.Welcome welcome) {
        this.uplink = uplink;
        this.welcome = welcome;
        this.roster = new Roster(
                welcome.peer(), welcome.worldSize(), welcome.incarnations(), welcome.epoch(), welcome.anyRecovering());
        this.network = new LaunchedNetwork(uplink, welcome, settings());
        roster.placed(welcome.layout().hosts());
        this.saveRounds = new LinkedSaveRounds(uplink::tell, this::askAboutSaves);
        uplink.listen(this::onNews, welcome.heartbeatMs(), this::tellStatus);
    }

    /** From now on a deliberate end of this process is reported. Call it on the main thread. */
    void recordEnding() {
        ending = new Ending(uplink, this);
    }

    @Override
    public void exitRequested(int status) {
        Ending recording = ending;
        if (recording != null) {
            recording.exitRequested(status);
        }
    }

    @Override
    public void atEnd(Consumer<Boolean> action) {
        Ending recording = ending;
        if (recording != null) {
            recording.atEnd(action);
        }
    }

    @Override
    public void leaving() {
        stalls.ignoreOtherThreads();
        tellStatus();
        status = null;
        uplink.tell(new Report.Leaving());
    }

    @Override
    public boolean isDismissed() {
        return dismissed;
    }

    @Override
    public Settings settings() {
        return new Settings(welcome.settings()).with(Settings.of(System.getProperties()));
    }

    @Override
    public Directory directory() {
        return roster;
    }

    @Override
    public Supervisor supervisor() {
        return this;
    }

    @Override
    public int localSize() {
        return (int) IntStream.range(0, roster.size()).filter(roster::isLocal).count();
    }

    @Override
    public int localProcessors() {
        return welcome.processors();
    }

    @Override
    public Optional<Network> network() {
        return Optional.of(network);
    }

    @Override
    public Optional<Path> sharedMemory() {
        return Optional.of(Path.of(welcome.sharedMemory()));
    }

    @Override
    public Optional<Path> logFolder() {
        return welcome.logFolder().isEmpty() ? Optional.empty() : Optional.of(Path.of(welcome.logFolder()));
    }

    @Override
    public long chaosCall() {
        return welcome.chaosCall();
    }

    @Override
    public void chaosPoint() {
        uplink.ask(new Report.ChaosPoint(welcome.chaosCall()));
    }

    @Override
    public void initialized(boolean threadMultiple) {
        stalls.setThreadMultiple(threadMultiple);
        uplink.ask(new Report.Initialized());
    }

    @Override
    public void finalized() {
        tellStatus();
        status = null;
        uplink.tell(new Report.Finalized());
    }

    @Override
    public void stalled(long activity, Supplier<String> pending) {
        stalls.report(probe, activity, pending).ifPresent(uplink::tell);
    }

    @Override
    public void warn(String text) {
        uplink.tell(new Report.Warning(text));
    }

    @Override
    public void changesFiles() {
        uplink.tell(new Report.ChangesFiles());
    }

    @Override
    public void caughtUp(long calls, long messages) {
        uplink.tell(new Report.CaughtUp(calls, messages));
    }

    @Override
    public void passed() {
        uplink.tell(new Report.Passed());
    }

    @Override
    public void unprotected(String warning, int appliedEpoch) {
        uplink.ask(new Report.Unprotect(warning, appliedEpoch));
    }

    @Override
    public void callRoll() {
        uplink.ask(new Report.CallRoll());
    }

    @Override
    public Optional<Path> gatherFolder() {
        return welcome.gatherFolder().isEmpty() ? Optional.empty() : Optional.of(Path.of(welcome.gatherFolder()));
    }

    @Override
    public long keepUndo(Report.UndoFrame frame) {
        return ((Notice.UndoKept) uplink.ask(frame)).neededFrom();
    }

    @Override
    public Optional<Registry> registry() {
        return Optional.of(new Registry(uplink, this::calls));
    }

    @Override
    public SaveRounds saveRounds() {
        return saveRounds;
    }

    @Override
    public void showStatus(Supplier<Report.Status> given) {
        status = given;
    }

    @Override
    public void endSetUpOutput() {
        flushOutput();
        uplink.ask(new Report.SetUpEnded());
    }

    @Override
    public boolean marksOutputExactly() {
        return !ScriptPipe.EXISTS;
    }

    @Override
    public long[] markOutput(long[] oldest) {
        flushOutput();
        return ((Notice.OutputMark) uplink.ask(new Report.MarkOutput(oldest))).mark();
    }

    @Override
    public void resumeOutput(long[] mark) {
        flushOutput();
        uplink.ask(new Report.ResumeOutput(mark));
    }

    @Override
    public Error replayFailed(String report) {
        throw halt(1, new Report.ReplayFailed(report));
    }

    @Override
    public Error abort(int status, String report) {
        Endings.aborted();
        flushOutput();
        throw halt(status, new Report.Abort(status, report));
    }

    @Override
    public Error refuse(String report) {
        flushOutput();
        throw halt(1, new Report.Refusal(report));
    }

    @Override
    public boolean isOfflineReplay() {
        return System.getenv(Sessions.OFFLINE_REPLAY_VARIABLE) != null;
    }

    /** The answer may never come, and the status must show the save. */
    private Notice askAboutSaves(Report report) {
        if (report instanceof Report.Saved) {
            tellStatus();
        }
        return uplink.ask(report);
    }

    private long calls() {
        Supplier<Report.Status> source = status;
        return source == null ? 0 : source.get().calls();
    }

    private synchronized void tellStatus() {
        Supplier<Report.Status> source = status;
        try {
            Report.Status now = source == null ? null : source.get();
            Report.Status shown = shownStatus;
            if (now != null && (shown == null || now.differsFrom(shown))) {
                shownStatus = now;
                uplink.tell(now);
            }
        } catch (OutOfMemoryError full) {
            // The program will notice that itself, and the link must live to report it.
        }
    }

    private Error halt(int status, Report last) {
        uplink.tell(last);
        uplink.stopListening();
        Runtime.getRuntime().halt(status);
        return new AssertionError("halt has returned");
    }

    private boolean onNews(Notice notice) {
        if (notice instanceof Notice.Restarted restarted) {
            roster.restarted(restarted.peer(), restarted.incarnation(), restarted.epoch());
        } else if (notice instanceof Notice.Grown grown) {
            roster.grow(grown.peers());
        } else if (notice instanceof Notice.AllCaughtUp) {
            roster.allCaughtUp();
        } else if (notice instanceof Notice.Severed severed) {
            roster.severed(severed.one(), severed.other(), severed.breaks(), severed.epoch());
        } else if (notice instanceof Notice.Layout layout) {
            roster.placed(layout.hosts());
            network.onLayout(layout);
        } else if (notice instanceof Notice.Stabilize) {
            network.onStabilize();

        } else if (notice instanceof Notice.RollCall roll) {
            uplink.tell(new Report.Present(roll.call()));
        } else if (notice instanceof Notice.Probe asked) {
            probe = asked.round();
        } else if (notice instanceof Notice.Dismissed) {
            dismissed = true;
        } else {
            return saveRounds.onNotice(notice);
        }
        return true;
    }

    /** Whatever has been printed may be shown once this returns. */
    void stabilize() {
        network.stabilize();
    }

    private void flushOutput() {
        System.out.flush();
        System.err.flush();
        if (ScriptPipe.EXISTS) {
            ScriptPipe.drain();
        }
        stabilize();
    }
}
