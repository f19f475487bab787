package vmpi.vdump;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import org.junit.jupiter.api.Test;

class ProgressLineTest {
    @Test
    void itShowsOnlyAfterAWhileAndErasesItself() {
        ByteArrayOutputStream terminal = new ByteArrayOutputStream();
        long[] nowNs = {0};
        try (ProgressLine progress =
                new ProgressLine(new PrintStream(terminal, true, UTF_8), 4 << 20, () -> nowNs[0])) {
            progress.accept(1 << 20);
            nowNs[0] = 1_000_000_000;
            progress.accept(1 << 20);
        }
        assertThat(terminal.toString(UTF_8)).isEqualTo("\r\033[Kverifying: 2.0 MiB of 4.0 MiB\r\033[K");
    }
}
