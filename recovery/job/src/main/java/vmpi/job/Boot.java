package vmpi.job;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;

/** This host's present boot, as Linux describes it. Elsewhere all boots look alike. */
final class Boot {
    private static final Path ID = Path.of("/proc/sys/kernel/random/boot_id");
    private static final Path UPTIME = Path.of("/proc/uptime");

    private Boot() {}

    static String id() throws IOException {
        return Files.exists(ID) ? Files.readAllLines(ID).get(0) : "";
    }

    static Instant time() throws IOException {
        if (!Files.exists(UPTIME)) {
            return Instant.now();
        }
        String line = Files.readAllLines(UPTIME).get(0);
        return Instant.now().minusSeconds(Long.parseLong(line.substring(0, line.indexOf('.'))));
    }
}
