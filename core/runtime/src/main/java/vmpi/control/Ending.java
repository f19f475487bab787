package vmpi.control;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import vmpi.error.CallSite;
import vmpi.memory.JdkAccess;

/**
 * Records a deliberate end of this process: {@code main} returning or throwing, or {@code System.exit}. Any other end is
 * a crash, which the exit status alone could not tell.
 */
final class Ending implements Thread.UncaughtExceptionHandler {
    private static final List<String> SIGNALS = List.of("TERM", "INT", "HUP");

    private final Uplink uplink;
    private final LaunchedSession session;
    private final int rank;
    private final boolean logged;
    private volatile int status = Report.Exiting.UNKNOWN;
    private volatile @Nullable String exception;

    /** Call it on the main thread. */
    Ending(Uplink uplink, LaunchedSession session) {
        this.uplink = uplink;
        this.session = session;
        this.rank = session.directory().self();
        this.logged = session.logFolder().isPresent();
        Thread.currentThread().setUncaughtExceptionHandler(this);
        JdkAccess.afterShutdownHooks(this::record);
        if (logged) {
            // Shutdown hooks would do things that the replacement does not repeat.
            SIGNALS.forEach(JdkAccess::dieAt);
        }
    }

    void exitRequested(int status) {
        this.status = status;
    }

    /** Other threads might keep the JVM alive, and the other ranks waiting. */
    @Override
    public void uncaughtException(Thread thread, Throwable thrown) {
        if (logged
                && thrown instanceof InternalError
                && String.valueOf(thrown.getMessage()).contains("unsafe memory")) {
            throw session.replayFailed("a log that rank " + rank + " has mapped is damaged: it has been cut short.");
        }
        try {
            requireNonNull(thread.getThreadGroup()).uncaughtException(thread, thrown);
            exception = "threw " + thrown.getClass().getName() + " at "
                    + CallSite.of(thrown.getStackTrace()).line() + Dialects.advice(thrown);
        } finally {
            exitRequested(1);
            System.exit(1);
        }
    }

    /** Runs on the thread that ends the JVM, which the JDK names after the signal if there was one. */
    private void record() {
        String thread = Thread.currentThread().getName();
        if (!(thread.startsWith("SIG") && thread.endsWith(" handler"))) {
            String how = thread.equals("DestroyJavaVM")
                    ? "returned from main"
                    : "exited at " + CallSite.here().line();
            session.stabilize();
            uplink.tell(new Report.Exiting(status, Objects.requireNonNullElse(exception, how)));
        }
        uplink.stopListening();
    }
}
