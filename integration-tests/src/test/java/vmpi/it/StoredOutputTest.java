package vmpi.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import vmpi.control.Report;
import vmpi.mca.Settings;
import vmpi.output.Console;
import vmpi.output.FolderOutputStore;
import vmpi.output.JobOutput;
import vmpi.output.Outlet;
import vmpi.vprotocol.checkpoint.CheckpointStore;
import vmpi.vprotocol.file.FileDisk;
import vmpi.vprotocol.log.LogLimits;

/** A job goes on from what a folder of format 1 says about its output. */
class StoredOutputTest {
    private static final String SHOWN = "rank 1 ends with 3723304312869933645\n";

    @TempDir
    Path folder;

    private final StringBuilder out = new StringBuilder();
    private FolderOutputStore shelf;
    private JobOutput output;

    @BeforeEach
    void jumpToTheStoredCheckpoint() throws IOException {
        Outlet outlet = (bytes, offset, length) -> {
            out.append(new String(bytes, offset, length, UTF_8));
            return length;
        };
        shelf = new FolderOutputStore(StoredSample.unpack(folder));
        output = new JobOutput(new Console(outlet, outlet, false), false, (peer, notice) -> {});
        output.keepIn(shelf, 2);
        try (FileDisk disk = new FileDisk(folder)) {
            CheckpointStore store = new CheckpointStore(disk, 1, LogLimits.of(Settings.DEFAULTS));
            output.onReport(1, new Report.ResumeOutput(store.verify(2).output()));
        }
    }

    @AfterEach
    void closeShelf() {
        shelf.close();
    }

    @Test
    void whatWasShownIsNotRepeatedAndWhatFollowsIsNotLost() {
        print(SHOWN + "more\n");
        assertThat(output.onFinished(1)).isEmpty();
        assertThat(out).hasToString("more\n");
    }

    @Test
    void anotherLineIsADivergence() {
        print("rank 1 ends with 5\n");
        assertThat(output.onFinished(1)).isPresent();
        assertThat(out).isEmpty();
    }

    @Test
    void afterARestartAnotherLineWithdrawsIt() {
        output.onJobRestarted(false);
        print("rank 1 ends with 5\n");
        assertThat(out).containsSubsequence("withdrawn: rank 1's lines 1 to 1", "ends with 5");
    }

    private void print(String text) {
        output.onPrinted(1, false, text.getBytes(UTF_8), 0);
        output.flush(0);
    }
}
