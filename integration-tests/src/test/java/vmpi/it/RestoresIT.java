package vmpi.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A rank is restored from an image at every MPI call, and must print and write what an unharmed one does. */
class RestoresIT {
    static final String QUICK = "-XX:TieredStopAtLevel=1";

    /** Has C2 compile the program's methods before their first call. */
    static final String COMPILED = "-Xcomp -XX:-TieredCompilation -XX:CompileCommand=compileonly,Generated*::*"
            + " -XX:CompileCommand=compileonly,programs.images.*::*";

    @RegisterExtension
    final Jobs jobs = new Jobs();

    private final Restores restores = new Restores(jobs);

    @Test
    void framesOfEveryKindAreResumed() throws IOException {
        assertThat(restores.atEveryCall("-Dmpi.vprotocol=sender-based", QUICK, "programs.images.Acrobat 1"))
                .isEqualTo(26);
    }

    @Test
    @Tag("long")
    void handlesAndRequestsGoOn() throws IOException {
        assertThat(restores.atEveryCall(Jobs.PESSIMIST, QUICK, "programs.images.Handles 1"))
                .isEqualTo(19);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Menagerie 2 early",
                "Streamer 2",
                "Belongings 2",
                "Workshop 2",
                "Librarian 2 jul log4j1 log4j2 logback math guava"
            })
    @Tag("long")
    void objectsSettingsAndOpenFilesGoOn(String program) throws IOException {
        assertThat(restores.atEveryCall(Jobs.PESSIMIST, QUICK, "programs.images." + program))
                .isEqualTo(2);
    }

    /** Rank 0 reaches no statement while the others use its window, and its later processes go on in the middle of that call. */
    @ParameterizedTest
    @ValueSource(strings = {"barrier", "waitAll", "free"})
    void aRankThatServesAWindowIsRestoredInsideItsCall(String call) throws IOException {
        String options = Jobs.PESSIMIST + " -Dmpi.checkpoint.interval=300ms --chaos rank=0,saves=3";

        assertThat(restores.under(options, 3, "programs.images.Warehouse 600 " + call))
                .isEqualTo(3);
    }

    @Test
    void scheduledTasksGoOn() throws IOException {
        String options = Jobs.PESSIMIST + " -Dmpi.checkpoint.interval=200ms --chaos rank=0,saves=3";

        assertThat(restores.under(options, 2, "programs.images.Clockwork 600")).isEqualTo(3);
    }

    /** It runs for long enough that the compiler removes objects from the frames that are saved. */
    @Test
    @Tag("long")
    void aGeneratedProgramIsRestoredFromCompiledFrames() throws IOException {
        String options = Jobs.PESSIMIST + " -Dmpi.checkpoint.interval=400ms --chaos rank=0,saves=2";
        assertThat(restores.under(options, 2, restores.generate(1) + " 60000")).isPositive();
    }
}
