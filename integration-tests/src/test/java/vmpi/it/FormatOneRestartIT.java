package vmpi.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The first release kept no undo log. The stored job ran {@link programs.Rows}, and was interrupted after five rows. */
class FormatOneRestartIT {
    @RegisterExtension
    final Jobs jobs = new Jobs();

    @Test
    void aRestartOfTheWholeJobStopsAtAFileThatItCannotUndo() throws IOException {
        Path folder = StoredSample.unpackToResume("rows", jobs);
        long startMs =
                Long.parseLong(Files.readString(folder.resolve("timeline.txt")).split(" ", 2)[0]);
        Path rows = Files.writeString(jobs.folder().resolve("rows.txt"), "0\n1\n2\n3\n4\n");
        Files.setLastModifiedTime(rows, FileTime.fromMillis(startMs + 500));

        assertThat(resume().endsWith(1).err()).contains("rows.txt was changed while the job ran with format 1");
        assertThat(rows).hasContent("0\n1\n2\n3\n4\n");

        Files.delete(rows);
        resume().succeeds();
        assertThat(rows).hasContent("0\n1\n2\n3\n4\n5\n6\n7\n8\n9\n");
    }

    private Job resume() {
        return jobs.bin("mpirun", "--resume", "job", "--accept-changed-classes");
    }
}
