package vmpi.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import mpi.MPI;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import programs.api.Aborts;
import programs.api.SavedWindow;
import programs.api.Tour;

/** Open MPI's dialect, in real processes. {@code mpi.SignaturesTest} holds its members against Open MPI's list. */
class ApiIT {
    private static final int RANKS = 4;
    private static final List<String> CHAPTERS = List.of(
            "environment",
            "messages",
            "requests",
            "datatypes",
            "structs",
            "operators",
            "collectives",
            "communicators",
            "intercommunicators",
            "topologies",
            "windows",
            "files");

    @RegisterExtension
    final Jobs jobs = new Jobs();

    @Test
    void theProgramsUseEveryMember() throws IOException {
        assertThat(ApiUsage.unused(
                        Jobs.HOME.resolve("core/mpi/target/classes/mpi"),
                        Jobs.HOME.resolve("integration-tests/target/test-classes/programs/api")))
                .isEmpty();
    }

    @Test
    void everyChapterPassesWithNoProtocol() {
        Job job = tour("", CHAPTERS).succeeds();

        assertThat(job.lines()).isEqualTo(CHAPTERS);
        assertThat(job.err()).isEmpty();
    }

    /** Each chapter makes a fixed number of calls, apart from the polling that ends windows and fills requests. */
    @ParameterizedTest
    @CsvSource({
        "collectives intercommunicators files windows, 20 75 125 170 230 280 320 360",
        "environment messages datatypes structs operators communicators topologies requests, 70 250 380 480"
    })
    @Tag("long")
    void ranksThatAreKilledInTheChaptersRecoverAlone(String names, String calls) {
        List<String> chapters = List.of(names.split(" "));
        StringBuilder options = new StringBuilder(Jobs.PESSIMIST);
        int kills = 0;
        for (String call : Pattern.compile(" ").splitAsStream(calls).toList()) {
            options.append(" --chaos rank=" + kills++ % RANKS + ",call=" + call);
        }

        Job job = tour(options.toString(), chapters).recovers();

        assertThat(job.lines()).isEqualTo(chapters);
        assertThat(job.err().lines().filter(line -> line.contains("killed by --chaos")))
                .hasSize(kills);
    }

    @Test
    void aCheckpointHoldsAWindowAndAFile() {
        Job job = jobs.run(3, Jobs.PESSIMIST + " --chaos rank=0,call=150 --chaos rank=1,call=250", SavedWindow.class);

        assertThat(job.recovers().lines()).containsExactly("counter 180, and 180 numbers with sum 16110");
    }

    @Test
    void abortEndsTheJobWithItsCode() {
        assertThat(jobs.run(2, "", Aborts.class, "abort").endsWith(7).err()).contains("rank 1", "Aborts.java");
    }

    @Test
    void aFatalErrorEndsTheJobWithItsClass() {
        assertThat(jobs.run(2, "", Aborts.class, "err").endsWith(MPI.ERR_COUNT).err())
                .contains("rank 1: MPI_ERR_COUNT", "12 bytes", "holds 8", "Comm.send");
    }

    private Job tour(String options, List<String> chapters) {
        return jobs.run(
                RANKS,
                options,
                Tour.class,
                Stream.concat(Stream.of("0"), chapters.stream()).toArray());
    }
}
