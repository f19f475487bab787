package vmpi.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static vmpi.it.Jobs.PESSIMIST;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** {@code vdump report} and {@code trace}, and the folder of an earlier release. */
class ReportIT {
    @RegisterExtension
    final Jobs jobs = new Jobs();

    @Test
    void theReportAndTheTraceShowACrashAndItsReplay() throws IOException {
        jobs.run(
                        2,
                        PESSIMIST + " -Dmpi.vprotocol.dir=job --chaos rank=1,call=300",
                        "Heat",
                        20,
                        300,
                        100,
                        "<script>x</script>")
                .recovers();

        jobs.bin("vdump", "report", "job", "-o", "job.html").succeeds();
        String page = Files.readString(jobs.folder().resolve("job.html"));
        assertThat(page)
                .contains(
                        "rank 1: crash at",
                        "rank 1: replaying from",
                        "rank 0: checkpoint at",
                        "0 to 1: ",
                        "&lt;script&gt;x")
                .doesNotContain("rank 0: crash", "<script", "src=", "href=");

        List<String> trace = jobs.bin("vdump", "trace", "job").succeeds().lines();
        assertThat(trace).startsWith("{\"traceEvents\":[").endsWith("]}");
        assertThat(trace)
                .filteredOn(line -> line.contains("\"crash\""))
                .singleElement()
                .asString()
                .contains("\"tid\":2");
        assertThat(trace).filteredOn(line -> line.contains("\"checkpoint\"")).hasSize(6);
        assertThat(jobs.bin("vdump", "report", "job", "-o", "no/such/file")
                        .endsWith(1)
                        .err())
                .hasLineCount(1);

        assumeTrue(jobs.start("sh", "-c", "command -v chromium").status() == 0, "Chromium is not installed");
        assertThat(render("job.html"))
                .contains("<rect class=\"crash\"", "<rect class=\"s5\"")
                .doesNotContain("<script");
    }

    @Test
    void aFolderOfFormatOneIsReadAndReplayed() throws IOException {
        Path job = StoredSample.unpack(jobs.folder().resolve("job"));

        jobs.bin("vdump", "verify", "job").succeeds();
        assertThat(jobs.bin("vdump", "job").succeeds().out())
                .contains("finished", "rank 1 has recovered", "tag 7  long[1]", "choice: wildcard");
        Job replay =
                jobs.bin("mpirun", "--replay", "job", "--rank", "1", "java", "-cp", Jobs.PROGRAMS, "programs.Sample");
        assertThat(replay.succeeds().lines()).containsExactly("rank 1 ends with 3723304312869933645");

        Path record = job.resolve("job.properties");
        Files.writeString(record, Files.readString(record).replace("format=1", "format=3"));
        assertThat(jobs.bin("vdump", "job").endsWith(1).err()).hasLineCount(1).contains("use a newer vmpi");
    }

    private String render(String page) {
        String flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
                + "--disable-component-update --disable-sync --user-data-dir=browser"
                + (System.getProperty("user.name").equals("root") ? " --no-sandbox" : "");
        return jobs.start("sh", "-c", "exec chromium " + flags + " --dump-dom \"file://$PWD/" + page + "\"")
                .succeeds()
                .out();
    }
}
