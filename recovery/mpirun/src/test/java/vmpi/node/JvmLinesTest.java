package vmpi.node;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class JvmLinesTest {
    private static final String TITLE = "# A fatal error has been detected by the Java Runtime Environment:\n";

    private final StringBuilder program = new StringBuilder();
    private final StringBuilder jvm = new StringBuilder();
    private final JvmLines lines = new JvmLines(
            true, bytes -> program.append(new String(bytes, UTF_8)), bytes -> jvm.append(new String(bytes, UTF_8)));

    @Test
    void beforeItsAgentHasRunAScriptsJvmIsKnownByTheFormOfItsLog() {
        print("[1] [info] mine\n[0.004s][info][gc,init] Using G1\nname? ");
        assertThat(program).hasToString("[1] [info] mine\nname? ");
        assertThat(jvm).hasToString("[0.004s][info][gc,init] Using G1\n");
    }

    @Test
    void aCrashReportIsPickedOutOfLinesThatOtherThreadsStillPrint() {
        protect();
        print("one\nhalf", "#\n", " two\n", TITLE, "#\n#  ", "three\n", "SIGSEGV (0xb), pid=7, tid=8\n", "four\n#\n");
        assertThat(program).hasToString("one\nhalf");
        assertThat(jvm).hasToString("#\n" + TITLE + "#\nSIGSEGV (0xb), pid=7, tid=8\n#\n");
        assertThat(lines.hasCrashed()).isTrue();
    }

    @Test
    void aProgramMayPrintTheReportOfAnotherJvm() {
        String report = "#\n" + TITLE + "#\n#  SIGSEGV (0xb), pid=77, tid=8\n#\n";
        protect();
        print(report, "more\n");
        lines.advance(Long.MAX_VALUE);
        assertThat(program).hasToString(report + "more\n");
        assertThat(jvm).isEmpty();
    }

    private void protect() {
        lines.onConnected(7);
        lines.onProtected();
    }

    private void print(String... writes) {
        for (String text : writes) {
            lines.accept(text.getBytes(UTF_8), 0);
        }
    }
}
