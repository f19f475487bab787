package vmpi.coordinator;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.OptionalLong;
import vmpi.control.Notice;
import vmpi.control.Report;
import vmpi.error.Surroundings;
import vmpi.job.JobSpec;
import vmpi.job.Milestone;
import vmpi.job.RegistryChange;
import vmpi.mca.ConfigurationException;
import vmpi.mca.Settings;
import vmpi.name.NameService;
import vmpi.output.Console;
import vmpi.output.JobOutput;
import vmpi.pml.Interposer;
import vmpi.timer.Timer;

/**
 * Controls one job: {@link Event}s come in from its hosts, and {@link Order}s go out to them. One thread calls it, and
 * repeats this cycle until {@link #isOver}:
 *
 * <ol>
 *   <li>{@link #beginCycle}
 *   <li>{@link #onEvent} for all that has arrived, and {@link #onHostLost}
 *   <li>{@link #endCycle}
 * </ol>
 *
 * All calls of a cycle are given the time at which it began. Otherwise a rank would count as silent for as long as the
 * caller has been held up, by a slow reader of its output for example.
 */
public final class Controller {
    /**
     * How a job has ended.
     *
     * @param resumable whether it was stopped for a reason that is not the program's, and should be resumed
     * @param failedRank the rank whose end has failed the job; 0 if there is none
     */
    public record Outcome(int status, boolean resumable, int failedRank) {}

    /** Why a job is stopped from outside. */
    public record Interruption(int status, String text) {
        public static final Interruption SIGNAL =
                new Interruption(128 + 2, "mpirun has been told to stop, which ends the job.");
    }

    private static final int BROKEN_PIPE = 128 + 13;

    private final NameService names;
    private final JobHosts hosts;
    private final Driver driver;
    private final Console console;
    private final Chaos chaos;
    private final CurrentJob job;
    private final Processes processes;
    private final PeerPrograms programs;
    private final JobState state;
    private final JobLifecycle lifecycle;
    private final OutputRelay output;
    private final Connections connections;
    private final SpawnRequests spawns;
    private final HostLoss hostLoss;
    private final Departures departures;
    private final SaveCoordinator saves;
    private final Heartbeats heartbeats;
    private final RollCalls rollCalls;
    private long cycleNs;
    private OptionalLong stopAskedNs = OptionalLong.empty();

    /**
     * @param names empty; the job's ranks are given their names here
     * @param console where the ranks' output goes
     */
    public Controller(
            JobSpec spec, NameService names, JobHosts hosts, Driver driver, Console console, Chaos chaos, Timer timer) {
        this.names = names;
        this.hosts = hosts;
        this.driver = driver;
        this.console = console;
        this.chaos = chaos;
        this.job = new CurrentJob(spec, driver);
        this.processes = new Processes(hosts);
        this.programs = new PeerPrograms(names, hosts, spec, change -> job.note(change, names.size()));
        JobOutput jobOutput = new JobOutput(console, spec.tagOutput(), processes::notify);
        this.state = new JobState(names, processes, job::tell);
        this.lifecycle = new JobLifecycle(
                state, names, processes, jobOutput, job::tell, this::onJobRestarted, programs::isRetired, timer);
        this.saves = new SaveCoordinator(processes, state, hosts, job);
        this.output = new OutputRelay(jobOutput, lifecycle, job);
        this.connections = new Connections(names, lifecycle, processes);
        this.spawns = new SpawnRequests(programs, state, lifecycle, processes, hosts);
        this.hostLoss = new HostLoss(names, hosts, processes, state, lifecycle, job);
        this.rollCalls = new RollCalls(processes);
        this.departures = new Departures(names, hosts, processes, state, saves, job);
        this.cycleNs = timer.nowNs();
        this.heartbeats = new Heartbeats(cycleNs);
        heartbeats.setTimeout(RecoveryPolicy.of(spec.settings()).stoppedTimeout());
    }

    /** From now on a crash is recovered. */
    public void protect(JobStorage storage) {
        Settings settings = storage.spec().settings();
        RecoveryPolicy policy = RecoveryPolicy.of(settings);
        job.protect(storage);
        heartbeats.setTimeout(policy.stoppedTimeout());
        lifecycle.protect(storage.logs(), policy);
        output.protect(storage, names.size());
        if (!settings.get(JobSpec.QUIET)) {
            tell("protection is on (" + settings.get(Interposer.SELECTOR) + "); the logs are in "
                    + storage.describePlaces());
        }
    }

    public void start() {
        lifecycle.start();
    }

    /** Takes over what an earlier run has spawned and published. It comes before {@link #protect}. */
    public void repeat(List<RegistryChange> changes) {
        changes.forEach(programs::repeat);
        lifecycle.grow(false);
    }

    /**
     * Starts a protected job whose earlier processes have all died.
     *
     * @param unknownPeers how many peers it has had, if it has spawned or published a name and left no record of that
     */
    public void resume(OptionalInt unknownPeers) {
        lifecycle.resume(unknownPeers);
    }

    /** Starts one rank and no other. A debugger may hold it for any time. */
    void startOnly(int rank) {
        heartbeats.setTimeout(Duration.ZERO);
        lifecycle.startOnly(rank);
    }

    public void beginCycle(long nowNs) {
        chaos.advance(nowNs - cycleNs, state);
        cycleNs = nowNs;
        if (console.failure().isPresent()) {
            state.suspend(BROKEN_PIPE, describeOutputFailure());
        }
        launchWaiting();
    }

    public void onEvent(Event event, long nowNs) {
        output.onEvent(event, nowNs);
        if (event instanceof Event.Reported reported) {
            heartbeats.onHeard(reported.peer(), nowNs);
            onReport(reported.peer(), reported.report(), nowNs);
        } else if (event instanceof Event.Started started) {
            onStarted(started, nowNs);
        } else if (event instanceof Event.Disconnected gone) {
            processes.onDisconnected(gone.peer());
            saves.onGone(gone.peer());
            rollCalls.onGone(gone.peer());
            heartbeats.forget(gone.peer());
            lifecycle.onDisconnected(gone.peer());
        } else if (event instanceof Event.Ended ended) {
            job.storage().ifPresent(storage -> storage.onEnded(ended.peer(), ended.progress()));
            processes.onEnded(ended.peer());
            departures.onEnded(ended.peer());
            onEnded(ended.peer(), ended.status());
        } else if (event instanceof Event.Failed failed) {
            suspend(failed.text());
        }
    }

    /** No more events come from this host, and its processes can do no more harm. */
    public void onHostLost(String host, String reason) {
        departures.cancel(host);
        hostLoss.handle(host, reason, peer -> onEnded(peer, Processes.KILLED));
    }

    /** The host's daemon has been told to stop. */
    public void onHostLeaving(String host, long nowNs) {
        if (stopAskedNs.isEmpty()) {
            departures.begin(host, nowNs);
        }
    }

    public void endCycle(long nowNs) {
        output.flush(nowNs);
        lifecycle.advance();
        heartbeats.checkSilent(state, this::tell, nowNs);
        connections.advance(nowNs);
        saves.advance(nowNs);
        departures.advance(nowNs);
    }

    /** Whether the next cycle has work to do even if no event arrives. */
    public boolean hasWork() {
        return processes.hasWaiting() || (console.failure().isPresent() && state.isRunning());
    }

    /** Whether the job is neither ending nor being restarted as a whole. */
    public boolean isRunning() {
        return state.isRunning();
    }

    /** Whether every process has ended, and no other is to start. */
    public boolean isOver() {
        return state.status().isPresent();
    }

    /** By peer, its checkpoint in the last round that all have completed together. */
    public Map<Integer, Long> agreedCheckpoints() {
        return saves.agreed();
    }

    /** How far the standard output of the peer's process is, against that of its earlier processes. */
    public JobOutput.Progress outputProgress(int peer) {
        return output.progress(peer);
    }

    /** Ends the job because {@code mpirun} has been sent a signal, or has reached its time limit. */
    public void interrupt(Interruption why) {
        state.cancel(why.status, why.text);
    }

    /** As {@link #interrupt}, once the ranks that can have saved. Call it in each cycle. Returns whether it still waits. */
    public boolean saveAndInterrupt(Interruption why, long nowNs) {
        if (stopAskedNs.isEmpty()) {
            stopAskedNs = OptionalLong.of(nowNs);
            departures.cancel(null);
            if (state.isUndisturbed() && saves.callLastRound()) {
                tell("the ranks save before the job stops. A second signal stops it at once.");
            }
        }
        boolean waits =
                state.isUndisturbed() && !saves.isDone() && saves.isWorthWaiting(nowNs - stopAskedNs.getAsLong());
        if (!waits) {
            interrupt(why);
        }
        return waits;
    }

    /** Sends every rank a signal, such as {@code USR1}. */
    public void signalAll(String name) {
        processes.signalAll(name);
    }

    /** Has the ranks save, and go on. */
    public void saveAll() {
        tell(
                saves.callRound()
                        ? "the ranks have been asked to save."
                        : "no rank saves on demand: that takes images, or calls of Checkpoint.saveIfDue().");
    }

    /** Ends the job for a cause that the user can remove before resuming it. */
    public void suspend(String text) {
        state.suspend(text);
    }

    /** Ends the job at once with this status, after showing all that its ranks have printed. */
    void end(int status, String text) {
        output.finish(true, false);
        state.endAtOnce(status, text);
    }

    /** Shows the user a message, and keeps it in a protected job's history. */
    public void tell(String text) {
        job.tell(text);
    }

    /** As {@link #tell}, but each text only once. */
    public void warn(String text) {
        state.warn(text);
    }

    /**
     * Shows the rest of the output, once the job {@link #isOver}.
     *
     * @param interrupted whether there has been an {@link Interruption}, even if that has not ended the job
     */
    public Outcome finish(boolean interrupted) {
        int status = state.status().orElseThrow();
        boolean resumable = status != 0 && (interrupted || state.isSuspended());
        output.finish(status == 0, resumable);
        if (status == 0 && job.isProtected() && console.failure().isPresent()) {
            tell(describeOutputFailure());
            status = BROKEN_PIPE;
            resumable = true;
        }
        chaos.missed().forEach(this::tell);
        return new Outcome(status, resumable, state.failedRank());
    }

    private void launchWaiting() {
        if (processes.hasWaiting()) {
            job.storage().ifPresent(JobStorage::saveIncarnations);
        }
        while (processes.hasWaiting()) {
            int peer = processes.takeWaiting();
            if (state.isAlive(peer)) {
                processes.launch(programs.launch(peer, job.spec(), job.isProtected()));
            } else {
                lifecycle.onEnded(peer, 1);
            }
        }
    }

    private void onJobRestarted(List<Long> calls) {
        programs.onJobRestarted(calls);
        saves.forgetAgreed();
    }

    private void onStarted(Event.Started started, long nowNs) {
        job.note(started.peer(), Milestone.Kind.START, names.incarnation(started.peer()));
        if (!started.isScript()) {
            heartbeats.onHeard(started.peer(), nowNs);
        }
    }

    private void onEnded(int peer, int status) {
        processes.onEnded(peer);
        saves.onGone(peer);
        rollCalls.onGone(peer);
        heartbeats.forget(peer);
        job.note(peer, Milestone.Kind.END, status);
        lifecycle.onEnded(peer, status);
    }

    private void onReport(int peer, Report report, long nowNs) {
        job.storage().ifPresent(storage -> keepRecord(storage, peer, report));
        if (report instanceof Report.Saved saved && saved.checkpoint() > 0) {
            chaos.onSaved(peer, state);
        }
        if (saves.onReport(peer, report)
                || output.onReport(peer, report)
                || spawns.onReport(peer, report)
                || rollCalls.onReport(peer, report)
                || connections.onReport(peer, report, nowNs)) {
            return;
        }
        if (report instanceof Report.Hello hello) {
            adoptSettings(new Settings(hello.settings()));
            welcome(peer, job.spec().settings().with(new Settings(hello.settings())));
        } else if (report instanceof Report.ChaosPoint point) {
            chaos.onChaosPoint(peer, point.call(), state);
        } else if (report instanceof Report.Unreachable complaint) {
            hosts.onUnreachable(peer, complaint.server());
        } else if (report instanceof Report.Copied copied) {
            if (hosts.onCopied(peer, copied.server())) {
                tell("every rank's logs have a copy again.");
            }
        } else {
            lifecycle.onReport(peer, report);
        }
    }

    /** Handles what a report asks of a protected job's folder. */
    private void keepRecord(JobStorage storage, int peer, Report report) {
        if (report instanceof Report.CaughtUp caughtUp) {
            storage.note(peer, Milestone.Kind.LIVE, caughtUp.calls());
        } else if (report instanceof Report.MarkOutput) {
            storage.note(peer, Milestone.Kind.CHECKPOINT, 0);
        } else if (report instanceof Report.Status status) {
            storage.onStatus(peer, hosts.placeOf(peer).host(), status);
        } else if (report instanceof Report.AskClasses) {
            processes.notify(peer, storage.classes(peer));
        } else if (report instanceof Report.AddClasses added) {
            storage.addClasses(peer, added.lines(), state::warn);
        } else if (report instanceof Report.ChangesFiles) {
            storage.onChangesFiles(peer);
        } else if (report instanceof Report.UndoFrame frame) {
            try {
                processes.notify(peer, new Notice.UndoKept(storage.keepUndo(peer, frame)));
            } catch (IOException e) {
                suspend(Surroundings.explain("cannot write to " + storage.gatherFolder()
                        + " what a restart needs to undo rank " + peer + "'s files: " + Surroundings.reason(e)));
            }
        }
    }

    private void adoptSettings(Settings ofRank) {
        try {
            Settings known = job.spec().settings();
            Settings settings = known.with(ofRank);
            if (!settings.asMap().equals(known.asMap())) {
                driver.onNewSettings(settings).ifPresent(this::protect);
            }
        } catch (ConfigurationException | IOException e) {
            state.cancel(1, String.valueOf(e.getMessage()));
        }
    }

    private void welcome(int peer, Settings ofRank) {
        JobHosts.Place place = hosts.placeOf(peer);
        lifecycle.onConnected(peer, job.isProtected());
        processes.onConnected(peer);
        processes.notify(
                peer,
                new Notice.Welcome(
                        peer,
                        job.spec().ranks(),
                        names.incarnations(),
                        names.epoch(),
                        state.anyRecovering(),
                        job.spec().settings().asMap(),
                        place.sharedMemory(),
                        place.logFolder(),
                        job.storage().map(JobStorage::gatherFolder).orElse(""),
                        chaos.nextCall(peer),
                        heartbeats.intervalMs(),
                        hosts.secretFor(ofRank),
                        place.processors(),
                        hosts.layoutFor(peer)));
    }

    private String describeOutputFailure() {
        return "standard output cannot be written any more ("
                + console.failure().orElse("") + "), which ends the job.";
    }
}
