package vmpi.vprotocol.file;

import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static vmpi.vprotocol.file.Overwriter.PAGE_BYTES;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OverwriterTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(ints = {0, 5, 10 * PAGE_BYTES, 100 * PAGE_BYTES + 7})
    void eachWriteKeepsAllEarlierOnesAndLeavesNoOldByteInItsLastPage(int oldBytes) throws IOException {
        Random random = new Random(oldBytes);
        byte[] old = new byte[oldBytes];
        Arrays.fill(old, (byte) 1);
        Path path = Files.write(folder.resolve("file"), old);
        byte[] fresh = new byte[40 * PAGE_BYTES];
        random.nextBytes(fresh);

        try (FileChannel file = FileChannel.open(path, WRITE)) {
            Overwriter writer = new Overwriter(file);
            for (int end = 0; end < fresh.length - 3 * PAGE_BYTES; ) {
                int[] lengths = {0, 1, PAGE_BYTES - end % PAGE_BYTES, random.nextInt(3 * PAGE_BYTES)};
                ByteBuffer piece = ByteBuffer.wrap(fresh, end, lengths[random.nextInt(lengths.length)]);
                writer.write(piece, end);
                assertThat(piece.hasRemaining()).isFalse();
                end = piece.limit();

                byte[] found = Files.readAllBytes(path);
                int rest = Math.floorMod(-end, PAGE_BYTES);
                assertThat(Arrays.copyOf(found, end)).isEqualTo(Arrays.copyOf(fresh, end));
                assertThat(Arrays.copyOfRange(found, end, end + rest)).isEqualTo(new byte[rest]);
            }
        }
    }

    @Test
    void aLongWriteToANewFileEndsInZerosThatTheNextOverwrites() throws IOException {
        byte[] fresh = new byte[3 * Overwriter.PIECE_BYTES];
        new Random(1).nextBytes(fresh);
        int first = 2 * Overwriter.PIECE_BYTES + 100;
        Path path = Files.createFile(folder.resolve("file"));
        try (FileChannel file = FileChannel.open(path, WRITE)) {
            Overwriter writer = new Overwriter(file);
            writer.write(ByteBuffer.wrap(fresh, 0, 32), ByteBuffer.wrap(fresh, 32, first - 32), 0);
            writer.write(ByteBuffer.wrap(fresh, first, 50), first);
        }
        Arrays.fill(fresh, first + 50, fresh.length, (byte) 0);
        assertThat(Files.readAllBytes(path)).isEqualTo(fresh);
    }
}
