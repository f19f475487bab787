package vmpi.vprotocol.file;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.EOFException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import vmpi.error.SurroundingsException;
import vmpi.vprotocol.store.DamagedLogException;
import vmpi.vprotocol.store.DiskFullException;

class FailuresTest {
    private static final Path LOG = Path.of("log");

    @Test
    void onlyAMissingOrShortFileIsDamage() {
        assertThat(Failures.ofReading(LOG, new NoSuchFileException("log"))).isInstanceOf(DamagedLogException.class);
        assertThat(Failures.ofReading(LOG, new EOFException())).isInstanceOf(DamagedLogException.class);
    }

    @Test
    void aFullDiskIsKnownUnderALibrarysException() {
        assertThat(Failures.ofWriting(LOG, new IllegalStateException(new IOException("Disk quota exceeded"))))
                .isInstanceOf(DiskFullException.class);
    }

    @Test
    void allElseIsAFaultOfTheSurroundings() {
        List<IOException> refusals = List.of(
                new AccessDeniedException("log"),
                new FileSystemException("log", null, "Too many open files"),
                new IOException("Input/output error"));
        for (IOException refusal : refusals) {
            assertThat(Failures.ofReading(LOG, refusal)).isInstanceOf(SurroundingsException.class);
            assertThat(Failures.ofWriting(LOG, refusal)).isInstanceOf(SurroundingsException.class);
        }
    }
}
