package vmpi.vdump;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import vmpi.it.Mutations;
import vmpi.it.StoredSample;
import vmpi.mca.ConfigurationException;
import vmpi.vprotocol.store.DamagedLogException;

class MutatedLogsTest {
    @TempDir
    Path folder;

    @Test
    void damageToAnyFileIsRefusedOrHarmless() throws IOException {
        List<Path> files;
        try (Stream<Path> all = Files.walk(StoredSample.unpack(folder))) {
            files = all.filter(file -> Files.isRegularFile(file) && !file.endsWith("metadata.cq4t"))
                    .sorted()
                    .toList();
        }
        int refused = 0;
        for (int seed = 0; seed < Mutations.ROUNDS; seed++) {
            Path file = files.get(seed % files.size());
            byte[] valid = Files.readAllBytes(file);
            Files.write(file, Mutations.mutate(valid, seed));
            String input = folder.relativize(file) + " with seed " + seed;
            for (Reading reading :
                    List.<Reading>of(MutatedLogsTest::list, MutatedLogsTest::verify, new Page()::write)) {
                if (Mutations.refuses(
                        input, () -> read(reading), DamagedLogException.class, ConfigurationException.class)) {
                    refused++;
                }
            }
            Files.write(file, valid);
        }
        assertThat(refused).isGreaterThan(Mutations.ROUNDS / 10);
        read(MutatedLogsTest::verify);
    }

    private interface Reading {
        void run(JobView job, Lines out) throws IOException;
    }

    private void read(Reading reading) throws IOException {
        try (JobView job = new JobView(folder);
                Lines out = new Lines(OutputStream.nullOutputStream())) {
            reading.run(job, out);
        }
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
