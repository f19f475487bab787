package vmpi.launch;

import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import vmpi.cluster.Hosts;
import vmpi.coordinator.Controller;
import vmpi.mca.Units;
import vmpi.memory.SignalHandlers;
import vmpi.os.StopSignal;

/** What happens to a job from outside: the signals that {@code mpirun} gets, and its time limit. */
final class Interruptions implements AutoCloseable {
    /** {@code ETIMEDOUT}, as Open MPI gives it. */
    private static final int TIMED_OUT = 110;

    private static final int TERMINATED = 128 + 15;

    private static final long STACK_TRACES_NS = TimeUnit.SECONDS.toNanos(1);

    private final StopSignal stopSignal = new StopSignal(Duration.ofSeconds(10));
    private final Queue<String> signals = new ConcurrentLinkedQueue<>();
    private final Controller controller;
    private final Hosts hosts;
    private final Duration timeout;
    private final Runnable onSaveAsked;
    private final long startedNs = System.nanoTime();
    private long limitNs;
    private boolean owesStackTraces;
    private boolean timedOut;
    private boolean hostsAreLeaving;

    Interruptions(Controller controller, Hosts hosts, RunOptions options, Runnable onSaveAsked) {
        this.onSaveAsked = onSaveAsked;
        this.controller = controller;
        this.hosts = hosts;
        this.timeout = options.timeout();
        this.limitNs = timeout.toNanos();
        this.owesStackTraces = options.wantsStackTraces();
        SignalHandlers.handleSoon(List.of("USR1", "USR2", "TSTP", "CONT"), signals::add);
    }

    /** Call it in each cycle. */
    void advance(boolean isProtected, long nowNs) {
        for (String signal; (signal = signals.poll()) != null; ) {
            onSignal(signal, isProtected);
        }
        if (stopSignal.isRepeated()) {
            controller.interrupt(Controller.Interruption.SIGNAL);
        } else if (stopSignal.isReceived()) {
            if (controller.saveAndInterrupt(Controller.Interruption.SIGNAL, nowNs)) {
                stopSignal.restartTimeout();
            }
        } else if (hostsAreLeaving || (isProtected && hosts.areAllLeaving())) {
            hostsAreLeaving = true;
            controller.saveAndInterrupt(
                    new Controller.Interruption(
                            TERMINATED, "every other host has been told to stop, which ends the job."),
                    nowNs);
        } else if (limitNs > 0 && nowNs - startedNs > limitNs) {
            onTimeUp(nowNs);
        }
    }

    boolean hasHappened() {
        return timedOut || hostsAreLeaving || stopSignal.isReceived();
    }

    /** From now on a signal waits for {@link #close}, however long that takes. */
    void liftTimeout() {
        stopSignal.liftTimeout();
    }

    @Override
    public void close() {
        stopSignal.close();
    }

    private void onTimeUp(long nowNs) {
        if (owesStackTraces) {
            owesStackTraces = false;
            limitNs += STACK_TRACES_NS;
            controller.signalAll("QUIT");
        } else {
            timedOut = true;
            String text = "the time limit of " + Units.roughly(timeout) + " has been reached, which ends the job.";
            controller.saveAndInterrupt(new Controller.Interruption(TIMED_OUT, text), nowNs);
        }
    }

    private void onSignal(String signal, boolean isProtected) {
        if (signal.equals("TSTP")) {
            controller.signalAll("STOP");
            hosts.suspend();
        } else if (signal.equals("CONT")) {
            hosts.onContinued();
            controller.signalAll(signal);
        } else if (!isProtected) {
            controller.signalAll(signal);
        } else if (signal.equals("USR1")) {
            onSaveAsked.run();
            controller.saveAll();
        } else {
            controller.tell(
                    "SIG" + signal + " is not passed on to protected ranks, since a replay would not repeat it.");
        }
    }
}
