package vmpi.it;

import static org.assertj.core.api.Assertions.assertThat;
import static vmpi.it.Jobs.PESSIMIST;

import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.core.Appender;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.math3.random.MersenneTwister;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.Layout;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import programs.everyday.Everyday;
import programs.everyday.Helped;
import programs.everyday.Keys;
import programs.everyday.Onlooker;

/** Programs that use the JDK as any program does recover alone, and cannot tell that they are protected. */
class EverydayIT {
    private static final String STOP = " -Dmpi.recovery.fallback=stop";

    private static final String CLASS_PATH = Stream.of(
                    MersenneTwister.class,
                    LogManager.class,
                    Layout.class,
                    LoggerContext.class,
                    Appender.class,
                    org.slf4j.Logger.class)
            .map(type ->
                    type.getProtectionDomain().getCodeSource().getLocation().toString())
            .map(location -> Path.of(URI.create(location)).toString())
            .collect(Collectors.joining(":", Jobs.PROGRAMS + ":", ""));

    @RegisterExtension
    final Jobs jobs = new Jobs();

    /** With {@code save}, the kill comes when the first rounds have been trimmed from the logs. */
    @ParameterizedTest
    @CsvSource({
        "pessimist, order libraries facts indirect tasks races waits lasting, 8",
        "pessimist, order libraries facts indirect tasks races waits lasting save, 13",
        "sender-based, order libraries, 8",
        "sender-based, order libraries save, 13"
    })
    @Tag("long")
    void everyResultIsTheSameInAReplay(String protocol, String kinds, int call) {
        Job job = everyday("-Dmpi.vprotocol=" + protocol + " --chaos rank=0,call=" + call, kinds)
                .recovers();
        assertThat(job.lines()).filteredOn(line -> line.startsWith("Map.of")).hasSize(Everyday.ROUNDS);
        assertThat(job.lines())
                .filteredOn(line -> line.startsWith("forEach"))
                .allMatch(line -> line.contains("256 different"));
    }

    @Test
    void aReplacementOnMoreCoresSeesTheSameNumber() throws Exception {
        jobs.write("start", """
                #!/bin/sh
                exec java -XX:ActiveProcessorCount=$((3 + 4 * VMPI_INCARNATION)) -cp "$1" programs.everyday.Everyday facts
                """);
        Job job = jobs.bin(
                        "mpirun",
                        "-np",
                        "1",
                        PESSIMIST,
                        STOP.strip(),
                        "--chaos",
                        "rank=0,call=9",
                        "./start",
                        CLASS_PATH)
                .recovers();
        assertThat(job.lines()).filteredOn(line -> line.startsWith("cores")).containsOnly("cores: [3, 2]");
    }

    @Test
    void theJdksCryptographyGetsFreshBytesAndTheReportNamesWhatTheRankUsed() {
        Job job = jobs.run(1, PESSIMIST + STOP + " --chaos rank=0,call=8", Keys.class);
        assertThat(job.endsWith(1).err())
                .contains("diverged", "Likely causes: it has used a child process (in programs.everyday.Keys.main)")
                .doesNotContain("a socket");
    }

    @Test
    void aProgramSeesTheSameWithAndWithoutProtection() {
        List<String> plain = jobs.run(1, "", Onlooker.class).succeeds().lines();
        assertThat(plain).contains("5", "0 readings were not true to the microsecond");
        assertThat(jobs.run(1, PESSIMIST, Onlooker.class).succeeds().lines()).isEqualTo(plain);
    }

    @Test
    void aHelperThatWaitsForTheOutsideIsNoDeadlock() {
        jobs.run(1, "", Helped.class).succeeds();
    }

    @Test
    void onceTheHelpersHaveEndedADeadlockIsFound() {
        assertThat(jobs.run(1, "", Helped.class, "stuck").endsWith(1).err()).contains("deadlock");
    }

    /** Each round of {@code Dice} ends with what a thread and four tasks have drawn. */
    @Test
    void threadsAndTasksOfFormatOneDrawWhatTheyDid() throws IOException {
        StoredSample.unpack("/format-1-dice.zip", jobs.folder().resolve("job"));
        Job job = jobs.bin("mpirun", "--replay", "job", "--rank", "0", "java", "-cp", Jobs.PROGRAMS, "programs.Dice");
        assertThat(job.succeeds().lines().get(20))
                .endsWith(
                        "-3296979564523236840, 8219440644997107278, -2054287692593088957, -4547356921037241948, 5393070516242091907]");
    }

    private Job everyday(String options, String kinds) {
        List<String> words = new ArrayList<>(List.of(("-np 1 " + options + STOP).split(" ")));
        words.addAll(List.of("java", "-cp", CLASS_PATH, Everyday.class.getName()));
        words.addAll(List.of(kinds.split(" ")));
        return jobs.bin("mpirun", words.toArray(String[]::new));
    }
}
