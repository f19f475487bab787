package vmpi.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.zip.CRC32;

/** Judges the output of a program that ends each rank's lines with their checksum. */
final class Transcripts {
    private Transcripts() {}

    /** Every rank's output is that of one execution, whole and once. */
    static void assertWhole(Job job) {
        Map<String, List<String>> byRank = job.lines().stream()
                .collect(Collectors.groupingBy(
                        line -> line.startsWith("[") ? line.substring(0, line.indexOf(' ') + 1) : ""));
        assertThat(byRank).isNotEmpty();
        byRank.forEach((prefix, lines) -> {
            CRC32 crc = new CRC32();
            lines.subList(0, lines.size() - 1).forEach(line -> crc.update((line + "\n").getBytes(UTF_8)));
            assertThat(lines).as("%s", job).endsWith(prefix + String.format("OK %08x", crc.getValue()));
        });
    }
}
