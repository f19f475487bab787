package vmpi.sim;

import java.util.ArrayDeque;
import java.util.Map;
import java.util.Queue;
import vmpi.control.LinkedSaveRounds;
import vmpi.control.Notice;
import vmpi.control.Report;
import vmpi.control.SaveRounds;
import vmpi.control.Supervisor;
import vmpi.name.Directory;
import vmpi.name.Roster;

/** A process's socket and pipe to {@code mpirun}. In each direction things arrive late, and in order. */
final class SimLink implements Supervisor {
    private final Scheduler scheduler;
    private final SimLauncher launcher;
    private final SimProcess process;
    private final Queue<Notice> answers = new ArrayDeque<>();
    private final LinkedSaveRounds rounds = new LinkedSaveRounds(this::tell, this::ask);
    private boolean freshlyCalled;
    private Roster roster;
    private Storage places;
    private boolean cut;
    private long upTick;
    private long downTick;

    SimLink(Scheduler scheduler, SimLauncher launcher, SimProcess process) {
        this.scheduler = scheduler;
        this.launcher = launcher;
        this.process = process;
    }

    /** The process has been launched. It may take a while to start. */
    void open() {
        send(() -> launcher.onStarted(process.rank));
        process.fiber.stallUntil(upTick);
    }

    Directory greet() {
        ask(new Report.Hello("", process.incarnation, 0, Map.of()));
        return roster;
    }

    /** Where this process has last heard that each rank's logs are. */
    Storage places() {
        return places;
    }

    /** Nothing more arrives, in either direction. */
    void cut() {
        cut = true;
    }

    boolean isCut() {
        return cut;
    }

    int breaks(int peer) {
        return roster.breaks(peer);
    }

    void print(String line) {
        process.fiber.step(Step.REPORT);
        int split = process.job.output.splitsLine() ? line.indexOf(' ') + 1 : 0;
        if (split > 0) {
            send(() -> launcher.onOutput(process.rank, line.substring(0, split)));
        }
        send(() -> launcher.onOutput(process.rank, line.substring(split) + ".\n"));
    }

    void tell(Report report) {
        process.fiber.step(Step.REPORT);
        send(() -> launcher.onReport(process.rank, report));
    }

    /** Whether a call to save has come since this was last asked. The rank answers it only at its next poll. */
    boolean takeCall() {
        boolean was = freshlyCalled;
        freshlyCalled = false;
        return was;
    }

    @Override
    public SaveRounds saveRounds() {
        return rounds;
    }

    Notice ask(Report report) {
        if (report instanceof Report.Saved saved && saved.checkpoint() > 0) {
            process.job.oracle.onSaved(process.rank, saved.checkpoint(), process.channels());
        }
        tell(report);
        process.fiber.awaitWhile(answers::isEmpty);
        return answers.remove();
    }

    /** The process is gone. */
    void close(int status) {
        send(() -> launcher.onEnded(process.rank, status));
    }

    void deliver(Notice notice) {
        downTick = Math.max(downTick, scheduler.ticks() + scheduler.delay());
        Storage current = notice instanceof Notice.Layout || notice instanceof Notice.Welcome
                ? process.job.storage.snapshot()
                : null;
        scheduler.at(downTick, () -> {
            if (!cut) {
                places = current == null ? places : current;
                onNotice(notice);
            }
        });
    }

    @Override
    public void warn(String text) {
        tell(new Report.Warning(text));
    }

    @Override
    public void caughtUp(long calls, long messages) {
        process.onCaughtUp();
        tell(new Report.CaughtUp(calls, messages));
    }

    @Override
    public void callRoll() {
        ask(new Report.CallRoll());
        process.job.tally.count("payload logs regenerated");
    }

    @Override
    public void passed() {
        tell(new Report.Passed());
    }

    @Override
    public void endSetUpOutput() {
        ask(new Report.SetUpEnded());
    }

    @Override
    public void unprotected(String warning, int appliedEpoch) {
        ask(new Report.Unprotect(warning, appliedEpoch));
    }

    @Override
    public long[] markOutput(long[] oldest) {
        return ((Notice.OutputMark) ask(new Report.MarkOutput(oldest))).mark();
    }

    @Override
    public void resumeOutput(long[] mark) {
        ask(new Report.ResumeOutput(mark));
    }

    @Override
    public Error replayFailed(String report) {
        tell(new Report.ReplayFailed(report));
        throw process.exit(1);
    }

    @Override
    public Error refuse(String report) {
        tell(new Report.Refusal(report));
        throw process.exit(1);
    }

    @Override
    public Error abort(int status, String report) {
        tell(new Report.Abort(status, report));
        throw process.exit(status);
    }

    private void send(Runnable arrival) {
        upTick = Math.max(upTick, scheduler.ticks() + scheduler.delay());
        scheduler.at(upTick, () -> launcher.perform(cut ? () -> {} : arrival));
    }

    private void onNotice(Notice notice) {
        scheduler.changed();
        if (rounds.onNotice(notice)) {
            freshlyCalled = true;
        } else if (notice instanceof Notice.Restarted restarted) {
            roster.restarted(restarted.peer(), restarted.incarnation(), restarted.epoch());
        } else if (notice instanceof Notice.RollCall roll) {
            if (!process.fiber.isDead()) {
                send(() -> launcher.onReport(process.rank, new Report.Present(roll.call())));
            }
        } else if (notice instanceof Notice.AllCaughtUp) {
            roster.allCaughtUp();
        } else if (notice instanceof Notice.Severed severed) {
            roster.severed(severed.one(), severed.other(), severed.breaks(), severed.epoch());
        } else if (!(notice instanceof Notice.Layout)) {
            if (notice instanceof Notice.Welcome welcome) {
                roster = new Roster(
                        welcome.peer(),
                        welcome.worldSize(),
                        welcome.incarnations(),
                        welcome.epoch(),
                        welcome.anyRecovering());
                roster.placed(
                        process.job.plan.hosts() == 1
                                ? new int[0]
                                : welcome.layout().hosts());
            }
            answers.add(notice);
        }
    }
}
