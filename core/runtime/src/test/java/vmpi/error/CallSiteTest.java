package vmpi.error;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CallSiteTest {
    private static final String OWN_LOADER = CallSite.class.getClassLoader().getName();

    @ParameterizedTest
    @CsvSource({"app, mpi.examples.Ring", "app, sun.spots.Ring", "other, mpi.Ring", "other, vmpi.examples.Ring"})
    void aProgramKeepsItsLineWhateverItsPackage(String loader, String program) {
        StackTraceElement[] stack = {
            frame(OWN_LOADER, "vmpi.comm.PointToPoint", "recv"),
            frame(OWN_LOADER, "mpi.Comm", "recv"),
            frame(null, "java.util.ArrayList", "forEach"),
            frame(loader, program, "main")
        };
        assertThat(CallSite.of(stack)).hasToString("Comm.recv at " + program + ".main(Ring.java:12)");
    }

    private static StackTraceElement frame(String loader, String type, String method) {
        return new StackTraceElement(loader, null, null, type, method, "Ring.java", 12);
    }
}
