package vmpi.node;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Separates the JVM's own lines on a process's standard output from the program's. A protected JVM is told to print on
 * standard error instead. That leaves what it prints before its agent has run, and the head of a crash report.
 */
final class JvmLines {
    private static final Pattern LOG_LINE = Pattern.compile(
            "(?md)^(\\[[^\\]\\n]*\\]){1,9}?\\[(trace|debug|info|warning|error) *\\]\\[[a-z0-9_, ]+\\] .*\\n");

    /** A crash report begins with this line, in a write of its own, and other threads may print before its title. */
    private static final String OPENING = "#\n";

    private static final Pattern TITLE = Pattern.compile(
            "# (A fatal error has been detected by|There is insufficient memory for) the Java Runtime Environment");

    /** The line that names the signal is written bit by bit, and a line of the program's may land after its first blanks. */
    private static final Pattern REPORT_LINE = Pattern.compile("#(?!  \\S).*|#  .*(error|fail).*|(#  |SIG).* pid=.*");

    /** Where the rest of the report begins, if the JVM has been told to print it here. */
    private static final String BODY = "---------------  S U M M A R Y";

    private static final long OPENING_NS = TimeUnit.MILLISECONDS.toNanos(250);
    private static final long TITLE_NS = TimeUnit.SECONDS.toNanos(5);
    private static final int MOST_HELD = 1 << 20;

    private enum Phase {
        STARTING,
        UNPROTECTED,
        PROTECTED,
        /** What the program still prints is left to its replacement. */
        CRASHED,
        REPORTING
    }

    private final boolean inScript;
    private final Consumer<byte[]> program;
    private final Consumer<byte[]> jvm;
    private Phase phase = Phase.STARTING;
    private long pid;

    /** A character for each byte. */
    private String held = "";

    private long heldSinceNs;
    private long heldNs;

    JvmLines(boolean inScript, Consumer<byte[]> program, Consumer<byte[]> jvm) {
        this.inScript = inScript;
        this.program = program;
        this.jvm = jvm;
    }

    /** The agent has run, and all that was printed before has been accepted. */
    void onConnected(long pid) {
        release();
        this.pid = pid;
        phase = Phase.UNPROTECTED;
    }

    void onProtected() {
        phase = Phase.PROTECTED;
    }

    /** The JVM has ended as its program wanted. A script may start another. */
    void onExited() {
        release();
        phase = inScript && !hasCrashed() ? Phase.STARTING : phase;
    }

    void accept(byte[] bytes, long nowNs) {
        if (phase == Phase.UNPROTECTED) {
            program.accept(bytes);
            return;
        }
        String text = held + new String(bytes, ISO_8859_1);
        boolean wasHolding = !held.isEmpty();
        held = "";
        if (phase == Phase.PROTECTED) {
            watchForCrash(text, wasHolding, nowNs);
        } else if (phase == Phase.STARTING && inScript) {
            sortOutLogLines(text);
        } else {
            passWholeLines(text);
        }
    }

    /** As {@link #accept}, but the program's part is dropped. */
    void acceptAfterDeath(byte[] bytes) {
        String text = held + new String(bytes, ISO_8859_1);
        held = "";
        Matcher title = TITLE.matcher(text);
        if (phase == Phase.PROTECTED && title.find()) {
            phase = Phase.CRASHED;
            passWholeLines(OPENING + text.substring(title.start()));
        } else if (phase != Phase.PROTECTED) {
            passWholeLines(text);
        }
    }

    boolean hasCrashed() {
        return phase == Phase.CRASHED || phase == Phase.REPORTING;
    }

    boolean isProtected() {
        return phase != Phase.STARTING && phase != Phase.UNPROTECTED;
    }

    /** Releases text that looked like the start of a crash report, if the rest has not followed in time. */
    void advance(long nowNs) {
        if (phase == Phase.PROTECTED && nowNs - heldSinceNs > heldNs) {
            release();
        }
    }

    void release() {
        String text = held;
        held = "";
        if (phase == Phase.CRASHED) {
            passReport(text);
        } else {
            pass(phase == Phase.PROTECTED ? program : jvm, text);
        }
    }

    /** A program may print another JVM's report. This JVM's names its process within a few lines. */
    private void watchForCrash(String text, boolean wasHolding, long nowNs) {
        Matcher title = TITLE.matcher(text);
        boolean titled = text.contains("#") && title.find();
        int opening = text.lastIndexOf(OPENING, titled ? title.start() : text.length());
        if (opening < 0 || text.length() - opening > MOST_HELD) {
            pass(program, text);
            return;
        }
        pass(program, text.substring(0, opening));
        if (titled && (text.contains("pid=" + pid + ",") || text.contains("hs_err_pid" + pid + "."))) {
            phase = Phase.CRASHED;
            passWholeLines(text.substring(opening));
        } else {
            held = text.substring(opening);
            if (!wasHolding || opening > 0) {
                heldSinceNs = nowNs;
            }
            heldNs = titled ? TITLE_NS : OPENING_NS;
        }
    }

    private void sortOutLogLines(String text) {
        int from = 0;
        for (Matcher line = LOG_LINE.matcher(text); text.contains("][") && line.find(); from = line.end()) {
            pass(program, text.substring(from, line.start()));
            pass(jvm, line.group());
        }
        pass(program, text.substring(from));
    }

    private void passWholeLines(String text) {
        int end = text.length() > MOST_HELD ? text.length() : text.lastIndexOf('\n') + 1;
        held = text.substring(end);
        if (phase == Phase.CRASHED) {
            passReport(text.substring(0, end));
        } else {
            pass(jvm, text.substring(0, end));
        }
    }

    private void passReport(String text) {
        int body = text.indexOf(BODY);
        (body < 0 ? text : text.substring(0, body))
                .lines()
                .map(REPORT_LINE::matcher)
                .filter(Matcher::find)
                .forEach(line -> pass(jvm, line.group() + "\n"));
        if (body >= 0) {
            phase = Phase.REPORTING;
            pass(jvm, text.substring(body));
        }
    }

    private static void pass(Consumer<byte[]> to, String text) {
        if (!text.isEmpty()) {
            to.accept(text.getBytes(ISO_8859_1));
        }
    }
}
