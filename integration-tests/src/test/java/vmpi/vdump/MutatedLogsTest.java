package vmpi.vdump;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import vmpi.it.Mutations;
import vmpi.it.StoredSample;
import vmpi.mca.ConfigurationException;
import vmpi.vprotocol.store.DamagedLogException;

class MutatedLogsTest {
    /** These are text without a checksum, so damage to them need only not crash a reader. */
    private static final Set<String> UNCHECKED = Set.of("job.properties", "history.txt", "timeline.txt");

    private static final List<Reading> READINGS = List.of(MutatedLogsTest::list, new Page()::write);

    @TempDir
    Path folder;

    /** What {@code verify} passes must read as before, and no damage may show as a wrong message or choice. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void damageToAnyFileIsRefusedOrHarmless(int format) throws IOException {
        Path job = format == 1 ? StoredSample.unpack(folder) : StoredSample.unpackInCurrentFormat(folder);
        List<Path> files = filesOf(job);
        List<String> intact = readAll(job, "nothing");
        assertThat(intact).doesNotContainNull();
        assertThat(intact.get(0)).contains("tag 7", "choice");

        int rounds = Mutations.ROUNDS / 2;
        int refused = 0;
        for (int round = 0; round < rounds; round++) {
            int seed = format * rounds + round;
            Path file = files.get(round % files.size());
            byte[] valid = Files.readAllBytes(file);
            Files.write(file, Mutations.mutate(valid, seed));
            String input = job.relativize(file) + " with seed " + seed;
            List<String> found = readAll(job, input);
            if (read(job, MutatedLogsTest::verify, input) == null) {
                refused++;
            } else if (!UNCHECKED.contains(file.getFileName().toString())) {
                assertThat(found).as(input).isEqualTo(intact);
            }
            if (found.get(0) != null) {
                assertThat(found.get(0).lines())
                        .as(input)
                        .isSubsetOf(intact.get(0).lines().toList());
            }
            Files.write(file, valid);
        }
        assertThat(refused).isGreaterThan(rounds / 5);
        assertThat(read(job, MutatedLogsTest::verify, "nothing")).isNotNull();
    }

    private interface Reading {
        void run(JobView job, Lines out) throws IOException;
    }

    private static List<Path> filesOf(Path job) throws IOException {
        try (Stream<Path> all = Files.walk(job)) {
            return all.filter(Files::isRegularFile).sorted().toList();
        }
    }

    private static List<String> readAll(Path job, String input) {
        return READINGS.stream().map(reading -> read(job, reading, input)).toList();
    }

    /** What the reading prints; null if it refuses the folder. */
    private static String read(Path folder, Reading reading, String input) {
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        Executable run = () -> {
            try (JobView job = new JobView(folder);
                    Lines out = new Lines(printed)) {
                reading.run(job, out);
            }
        };
        // With assertions on, Chronicle remembers each queue that a thread has opened until that thread ends.
        boolean refused = CompletableFuture.supplyAsync(
                        () -> Mutations.refuses(input, run, DamagedLogException.class, ConfigurationException.class),
                        task -> new Thread(task).start())
                .join();
        return refused ? null : printed.toString(UTF_8);
    }

    private static void list(JobView job, Lines out) {
        for (int rank = 0; rank < job.ranks(); rank++) {
            new Messages().preview(job, rank, Long.MAX_VALUE, out);
            new Events().preview(job, rank, Long.MAX_VALUE, out);
        }
    }

    private static void verify(JobView job, Lines out) {
        List<String> faults = Verify.faults(job, bytes -> {});
        if (!faults.isEmpty()) {
            throw new DamagedLogException(faults.get(0));
        }
    }
}
