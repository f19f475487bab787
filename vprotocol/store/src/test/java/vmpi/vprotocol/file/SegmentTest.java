package vmpi.vprotocol.file;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.agrona.concurrent.UnsafeBuffer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import vmpi.memory.JdkAccess;
import vmpi.vprotocol.store.DamagedLogException;
import vmpi.vprotocol.store.DocumentHeader;

/** A segment's files, whole and damaged. A document holds its number, and then filler. */
@Timeout(300)
class SegmentTest {
    private static final int DOCUMENTS = 40;
    private static final int DOCUMENT_BYTES = 16 << 10;
    private static final int FILLER = 0x55;

    @TempDir
    Path folder;

    private Segment segment;

    @BeforeEach
    void name() {
        JdkAccess.open();
        segment = new Segment(folder, 0, 0);
    }

    @Test
    void aSegmentThatAKillLeftStagedIsReadAndSettled() throws IOException {
        StagedFile staged = StagedFile.create(segment, null);
        for (int number = 0; number < 3; number++) {
            staged.append(header(number), entries(number).byteBuffer());
        }
        staged.close();
        cut(segment.staged(), Files.size(segment.staged()) - 100);
        Files.writeString(segment.file(), "unfinished");

        for (int settled = 0; settled < 2; settled++) {
            assertThat(read(1, 0, 1)).containsExactly(1, 0, 1);
            assertThatThrownBy(() -> read(2)).isInstanceOf(DamagedLogException.class);
            new ChronicleArchive(folder, Staging.NEVER, new HashSet<>()).settle();
            assertThat(segment.staged()).doesNotExist();
        }
    }

    @Test
    void readingNeedsNoMetadataAndMakesNone() throws IOException {
        writeQueue();
        Files.write(segment.folder().resolve("metadata.cq4t"), new byte[] {1});
        assertThat(read(39, 0)).containsExactly(39, 0);
        Files.delete(segment.folder().resolve("metadata.cq4t"));
        assertThat(read(39, 0)).containsExactly(39, 0);
        assertThat(segment.folder().toFile().list()).containsExactly(Segment.CYCLE_FILE);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 3, 300, 40_000, 200_000, 500_000})
    void aQueueThatIsCutShortIsRefused(int length) throws IOException {
        writeQueue();
        cut(segment.file(), length);
        assertThatThrownBy(() -> read(39))
                .isInstanceOf(DamagedLogException.class)
                .hasMessageContaining(segment.file() + " is cut short");
        assertThat(segment.file()).hasSize(length);
    }

    @Test
    void aQueueThatIsCutWhileItIsOpenIsRefused() throws IOException {
        writeQueue();
        ChronicleArchive archive = new ChronicleArchive(folder, Staging.NEVER, new HashSet<>());
        try {
            assertThat(read(archive, 30)).isEqualTo(30);
            cut(segment.file(), 0);
            assertThatThrownBy(() -> read(archive, 31)).isInstanceOf(DamagedLogException.class);
        } finally {
            archive.close();
        }
    }

    /** A power cut has kept the index, and lost the documents that had not been forced. */
    @Test
    void documentsBeforeATornEndAreFound() throws IOException {
        writeQueue();
        byte[] bytes = Files.readAllBytes(segment.file());
        int torn = IntStream.range(0, bytes.length)
                .filter(at -> bytes[at] == 21 && bytes[at + 1] == FILLER)
                .findFirst()
                .orElseThrow();
        Arrays.fill(bytes, torn, bytes.length, (byte) 0);
        Files.write(segment.file(), bytes);
        assertThat(read(20, 17, 3)).containsExactly(20, 17, 3);
        assertThatThrownBy(() -> read(32)).isInstanceOf(DamagedLogException.class);
    }

    /** What a damaged file yields is left to the entries' checksums. A SIGBUS would be an {@link InternalError}. */
    @Test
    void damageToChroniclesOwnBytesIsRefusedOrPassedOver() throws IOException {
        writeQueue();
        byte[] valid = Files.readAllBytes(segment.file());
        int[] own = IntStream.range(0, valid.length)
                .filter(at -> valid[at] != 0 && valid[at] != FILLER)
                .toArray();
        int rounds = Integer.getInteger("mutations.rounds", 400);
        int refused = 0;
        try (FileChannel file = FileChannel.open(segment.file(), READ, WRITE)) {
            for (int seed = 0; seed < rounds; seed++) {
                SplittableRandom random = new SplittableRandom(seed);
                int at = own[random.nextInt(own.length)] + random.nextInt(6);
                byte[] noise = new byte[1 + random.nextInt(4)];
                random.nextBytes(noise);
                file.write(ByteBuffer.wrap(noise), at);
                try {
                    read(39, 8, 9, 24, 0, 17, 32);
                } catch (DamagedLogException e) {
                    assertThat(e).hasMessageContaining(segment.file().toString());
                    refused++;
                } catch (RuntimeException | Error e) {
                    throw new AssertionError("seed " + seed + " has crashed the reader, at byte " + at, e);
                }
                file.write(ByteBuffer.wrap(valid, at, noise.length), at);
            }
        }
        assertThat(refused).isGreaterThan(rounds / 10);
        assertThat(Arrays.equals(Files.readAllBytes(segment.file()), valid)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(longs = {6 << 20, 1L << 32, 1L << 46})
    void anIndexThatPointsBeyondTheFileIsNotFollowed(long address) throws IOException {
        writeQueue();
        ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(segment.file())).order(LITTLE_ENDIAN);
        int document = IntStream.range(0, bytes.limit())
                .filter(at -> bytes.get(at) == 32 && bytes.get(at + 1) == FILLER)
                .map(at -> at - DocumentHeader.BYTES - Integer.BYTES)
                .findFirst()
                .orElseThrow();
        int entry = IntStream.range(0, document)
                .filter(at -> bytes.getLong(at) == document)
                .findFirst()
                .orElseThrow();
        Files.write(segment.file(), bytes.putLong(entry, address).array());
        assertThatThrownBy(() -> read(35)).isInstanceOf(DamagedLogException.class);
    }

    private void writeQueue() {
        QueueWriter queue = new QueueWriter(segment);
        for (int number = 0; number < DOCUMENTS; number++) {
            queue.append(header(number), entries(number));
        }
        queue.close();
    }

    /** The first byte of each of these documents, through one reader. */
    private int[] read(int... numbers) {
        ChronicleArchive archive = new ChronicleArchive(folder, Staging.NEVER, new HashSet<>());
        try {
            return Arrays.stream(numbers).map(number -> read(archive, number)).toArray();
        } finally {
            archive.close();
        }
    }

    private static int read(ChronicleArchive archive, int number) {
        UnsafeBuffer into = new UnsafeBuffer(new byte[1]);
        archive.read(0, 1, (long) number * DOCUMENT_BYTES, into, 1);
        return into.getByte(0);
    }

    private static DocumentHeader header(int number) {
        DocumentHeader header = new DocumentHeader();
        ByteBuffer.wrap(header.bytes()).order(LITTLE_ENDIAN).putInt(0, 2).putLong(16, (long) number * DOCUMENT_BYTES);
        return header;
    }

    private static UnsafeBuffer entries(int number) {
        UnsafeBuffer entries = new UnsafeBuffer(ByteBuffer.allocateDirect(DOCUMENT_BYTES));
        entries.setMemory(0, DOCUMENT_BYTES, (byte) FILLER);
        entries.putByte(0, (byte) number);
        return entries;
    }

    private static void cut(Path path, long length) throws IOException {
        try (FileChannel file = FileChannel.open(path, WRITE)) {
            file.truncate(length);
        }
    }
}
