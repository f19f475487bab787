package vmpi.control;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import vmpi.error.CallSite;
import vmpi.error.Surroundings;
import vmpi.memory.JdkAccess;
import vmpi.memory.SignalHandlers;

/**
 * Records a deliberate end of this process: {@code main} returning or throwing, or {@code System.exit}. Any other end is
 * a crash, which the exit status alone could not tell.
 */
final class Ending implements Thread.UncaughtExceptionHandler {
    private static final List<String> SIGNALS = List.of("TERM", "INT", "HUP");

    private static final int MOST_CAUSES = 16;

    /** A collector hands out memory in regions, of which a heap has about 2,048, so the reserve grows with the heap. */
    private static final int RESERVE_BYTES =
            (int) Math.max(2 << 20, Math.min(32 << 20, Runtime.getRuntime().maxMemory() / 2048));

    private final Uplink uplink;
    private final LaunchedSession session;
    private final Thread main = Thread.currentThread();
    private final int rank;
    private final boolean logged;
    private volatile int status = Report.Exiting.UNKNOWN;
    private volatile @Nullable String exception;
    private volatile Consumer<Boolean> atEnd = failed -> {};

    /** Given up as the process ends, so that there is room to report a heap that is full and stays so. */
    private volatile byte @Nullable [] reserve = new byte[RESERVE_BYTES];

    /** Call it on the main thread. */
    Ending(Uplink uplink, LaunchedSession session) {
        this.uplink = uplink;
        this.session = session;
        this.rank = session.directory().self();
        this.logged = session.logFolder().isPresent();
        Thread.currentThread().setUncaughtExceptionHandler(this);
        if (Thread.getDefaultUncaughtExceptionHandler() == null) {
            Thread.setDefaultUncaughtExceptionHandler(this::onOtherThread);
        }
        JdkAccess.afterShutdownHooks(this::record);
        if (logged) {
            // Shutdown hooks would do things that the replacement does not repeat.
            SIGNALS.forEach(SignalHandlers::dieAt);
            Surroundings.stopWith(this::stop);
        }
    }

    void atEnd(Consumer<Boolean> action) {
        atEnd = action;
    }

    void exitRequested(int status) {
        reserve = null;
        this.status = status;
    }

    /** Other threads might keep the JVM alive, and the other ranks waiting. */
    @Override
    public void uncaughtException(Thread thread, Throwable thrown) {
        reserve = null;
        if (logged
                && thrown instanceof InternalError
                && String.valueOf(thrown.getMessage()).contains("unsafe memory")) {
            throw session.replayFailed("a log that rank " + rank + " has mapped is damaged: it has been cut short.");
        }
        Optional<Throwable> lack = isRecovering() ? lackIn(thrown) : Optional.empty();
        if (lack.isPresent()) {
            Endings.aborted();
            stop("it threw " + lack.get() + " at "
                    + CallSite.of(thrown.getStackTrace()).line());
        }
        try {
            requireNonNull(thread.getThreadGroup()).uncaughtException(thread, thrown);
            exception = "threw " + thrown.getClass().getName() + " at "
                    + CallSite.of(thrown.getStackTrace()).line() + where(thread) + dialectAdvice(thrown)
                    + memoryAdvice(thrown);
        } finally {
            exitRequested(1);
            System.exit(1);
        }
    }

    /**
     * Prints what the JDK would, and lets the program go on. But with a heap that stays full no thread can, and those that
     * wait for this one would hang.
     */
    private void onOtherThread(Thread thread, Throwable thrown) {
        if (reserve != null && thrown instanceof OutOfMemoryError && !hasRoom()) {
            uncaughtException(thread, thrown);
        } else {
            System.err.print("Exception in thread \"" + thread.getName() + "\" ");
            thrown.printStackTrace(System.err);
        }
    }

    private boolean hasRoom() {
        try {
            reserve = new byte[RESERVE_BYTES];
            return true;
        } catch (OutOfMemoryError full) {
            return false;
        }
    }

    private String where(Thread thread) {
        return thread.equals(main) ? "" : " in thread \"" + thread.getName() + "\"";
    }

    private static String dialectAdvice(Throwable thrown) {
        return thrown instanceof OutOfMemoryError
                ? ""
                : DialectSearch.advice(thrown.getStackTrace())
                        .map(advice -> " (it seems to be " + advice + ")")
                        .orElse("");
    }

    /** A task's error reaches the program as the cause of another exception. */
    private static String memoryAdvice(Throwable thrown) {
        return causes(thrown).anyMatch(Ending::isFullHeap)
                ? " (its heap of " + (Runtime.getRuntime().maxMemory() >> 20)
                        + " MiB is full: raise -Xmx, or keep less data)"
                : "";
    }

    private static boolean isFullHeap(Throwable thrown) {
        String message = String.valueOf(thrown.getMessage());
        return thrown instanceof OutOfMemoryError
                && (message.contains("heap space") || message.contains("GC overhead"));
    }

    private static Stream<Throwable> causes(Throwable thrown) {
        return Stream.iterate(thrown, Objects::nonNull, Throwable::getCause).limit(MOST_CAUSES);
    }

    /** A rank that ends while it replays would otherwise count as having diverged. */
    private boolean isRecovering() {
        return logged && session.directory().anyRecovering();
    }

    /** The cause, if any, which shows that the process lacks a class, memory, a file or some other resource. */
    private static Optional<Throwable> lackIn(Throwable thrown) {
        return causes(thrown)
                .filter(cause -> cause instanceof IOException
                        || cause instanceof ClassNotFoundException
                        || cause instanceof OutOfMemoryError
                        || (cause instanceof LinkageError && !(cause instanceof ExceptionInInitializerError)))
                .findFirst();
    }

    /** The {@code java} command prints its own message and exits, with no exception. */
    private static boolean isLauncherGivingUp() {
        return Arrays.stream(new Throwable().getStackTrace())
                .anyMatch(frame -> frame.getClassName().equals("sun.launcher.LauncherHelper")
                        && frame.getMethodName().equals("abort"));
    }

    /** Ends as a kill would. The fault may have come under any lock, and would recur if the logs were copied first. */
    private void stop(String fault) {
        uplink.tell(new Report.Refusal(Surroundings.explain("rank " + rank + " cannot go on: " + fault)));
        uplink.stopListening();
        Runtime.getRuntime().halt(1);
    }

    /** Runs on the thread that ends the JVM, which the JDK names after the signal if there was one. */
    private void record() {
        reserve = null;
        String thread = Thread.currentThread().getName();
        if (!(thread.startsWith("SIG") && thread.endsWith(" handler"))) {
            if (isRecovering() && isLauncherGivingUp()) {
                stop("Java cannot load its main class");
            }
            String how = thread.equals("DestroyJavaVM")
                    ? "returned from main"
                    : "exited at " + CallSite.here().line();
            atEnd.accept(status != 0 && status != Report.Exiting.UNKNOWN);
            Endings.ended(exception != null || (status != 0 && !thread.equals("DestroyJavaVM")));
            session.stabilize();
            uplink.tell(new Report.Exiting(status, Objects.requireNonNullElse(exception, how)));
        }
        uplink.stopListening();
    }
}
