package vmpi.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.RegisterExtension;
import programs.files.Bookkeeper;
import programs.files.Clerk;
import programs.files.Diarist;

/**
 * Kills programs that use files at random moments, as often as {@code -Dfiles.kills} asks, and compares every byte that
 * they leave or print with an unharmed run.
 */
@EnabledIfSystemProperty(named = "files.kills", matches = "\\d+")
class FileSoakIT {
    private static final int KILLS_IN_A_JOB = 10;
    private static final List<String> PROTOCOLS = List.of(Jobs.PESSIMIST, "-Dmpi.vprotocol=sender-based");

    @RegisterExtension
    final Jobs jobs = new Jobs();

    private final FileTrees trees = new FileTrees(jobs);

    private record Program(int ranks, int everyMs, Class<?> main, List<Object> arguments) {}

    @Test
    @Timeout(value = 12, unit = TimeUnit.HOURS)
    void everyByteIsAsInAnUnharmedRun() throws IOException {
        Program clerk = new Program(2, 90, Clerk.class, List.of("work", 150, trees.bigInput("input")));
        Program books = new Program(2, 120, Bookkeeper.class, List.of("books", 300));
        Program loggers = new Program(4, 150, Diarist.class, List.of("logs", 300, 50, false));
        List<Program> turns = List.of(clerk, books, clerk, loggers, clerk);
        Map<Program, String> outputs = new HashMap<>();
        int kills = 0;
        int restarts = 0;
        for (int seed = Integer.getInteger("files.seed", 0); kills < Integer.getInteger("files.kills"); seed++) {
            Program program = turns.get(seed % turns.size());
            String reference = "unharmed-" + program.main().getSimpleName();
            if (!outputs.containsKey(program)) {
                outputs.put(program, run(reference, "", program).out());
            }
            String chaos = " --chaos every=" + program.everyMs() + "ms,kills=" + KILLS_IN_A_JOB + ",seed=" + seed;
            Job job = run("seed-" + seed, PROTOCOLS.get(seed % 2) + chaos, program);
            assertThat(job.out()).as("seed %d: %s", seed, job).isEqualTo(outputs.get(program));
            assertThat(trees.read("seed-" + seed)).as("seed %d: %s", seed, job).isEqualTo(trees.read(reference));
            kills += (int) job.err()
                    .lines()
                    .filter(line -> line.contains("was killed by"))
                    .count();
            if (job.err().contains("whole job")) {
                restarts++;
                System.out.println("seed " + seed + ":\n" + job.err());
            }
        }
        System.out.println(kills + " kills; " + restarts + " jobs were restarted as a whole");
        assertThat(restarts).isZero();
    }

    private Job run(String folder, String options, Program program) throws IOException {
        return trees.run(
                        folder,
                        program.ranks(),
                        options,
                        program.main(),
                        program.arguments().toArray())
                .succeeds();
    }
}
