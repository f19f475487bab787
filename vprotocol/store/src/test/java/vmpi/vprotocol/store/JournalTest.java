package vmpi.vprotocol.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.openhft.chronicle.queue.ChronicleQueue;
import net.openhft.chronicle.queue.ExcerptTailer;
import net.openhft.chronicle.wire.DocumentContext;
import org.agrona.concurrent.UnsafeBuffer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import vmpi.memory.Region;
import vmpi.vprotocol.file.FileDisk;

class JournalTest {
    private static final Geometry TINY = new Geometry(1024, 8192);
    private static final String NAME = "journal";

    @TempDir
    Path folder;

    private final List<FileDisk> disks = new ArrayList<>();
    private final List<Long> positions = new ArrayList<>();
    private final List<byte[]> bodies = new ArrayList<>();
    private final Random random = new Random(1);

    @AfterEach
    void close() {
        disks.forEach(FileDisk::close);
    }

    @Test
    void entriesOfEverySizeSurviveTheirWriters() {
        for (int process = 0; process < 3; process++) {
            append(writer(TINY, Long.MAX_VALUE), 40, 14);
        }
        assertIntactFrom(0);
        assertThat(segments()).hasSizeGreaterThan(5);
    }

    @Test
    void aStagedSegmentIsReadAsItMovesIntoItsQueue() {
        FileDisk disk = FileDisk.ofRank(folder);
        disks.add(disk);
        JournalWriter writer = new JournalWriter(disk, 0, NAME, Integer.BYTES, TINY, new Quota(Long.MAX_VALUE));
        append(writer, 40, 14);
        writer.makeDurable();
        assertIntactFrom(0);
        await().until(() -> segments().stream().noneMatch(segment -> Files.exists(segment.resolve("staged"))));
        append(writer, 40, 14);
        assertIntactFrom(0);
    }

    @Test
    void aSegmentThatAKillLeftStagedIsReadAndSettled() throws IOException {
        Path segment = Files.createDirectories(folder.resolve("rank-0/" + NAME + "/000000-0"));
        Files.write(segment.resolve("staged"), new byte[] {1, 0, 0, 0, 0, 0, 0, 0, 7, 8, 9});
        Files.writeString(segment.resolve("19700101F.cq4"), "unfinished");
        for (int settled = 0; settled < 2; settled++) {
            UnsafeBuffer into = new UnsafeBuffer(new byte[2]);
            assertThat(disk().archive(0, NAME).read(1, 1, into, 2)).isEqualTo(2);
            assertThat(into.byteArray()).containsExactly(8, 9);
            disk().archive(0, NAME).settle();
            assertThat(segment.resolve("staged")).doesNotExist();
        }
    }

    @Test
    void blocksCrossChronicleChunksAndAStockTailerReadsThem() {
        JournalWriter writer = writer(new Geometry(Archive.MAX_BLOCK_BYTES, 16 << 20), Long.MAX_VALUE);
        append(writer, 200, 21);
        writer.drain();
        assertIntactFrom(0);

        long streamed = 0;
        for (Path segment : segments()) {
            try (ChronicleQueue queue =
                            ChronicleQueue.singleBuilder(segment).readOnly(true).build();
                    ExcerptTailer tailer = queue.createTailer()) {
                for (boolean present = true; present; ) {
                    try (DocumentContext document = tailer.readingDocument()) {
                        present = document.isPresent();
                        if (present) {
                            assertThat(document.wire().bytes().readLong()).isEqualTo(streamed);
                            streamed += document.wire().bytes().readRemaining();
                        }
                    }
                }
            }
        }
        assertThat(streamed).isEqualTo(writer.end()).isGreaterThan(16 << 20);
    }

    @Test
    void anInterruptedThreadWritesAndReadsAndStaysInterrupted() {
        Thread.currentThread().interrupt();
        append(writer(TINY, Long.MAX_VALUE), 40, 12);
        assertIntactFrom(0);
        assertThat(Thread.interrupted()).isTrue();
    }

    @Test
    void anEntryPastTheQuotaDoesNotExist() {
        JournalWriter writer = writer(TINY, 20_000);
        append(writer, 10, 8);
        assertThatThrownBy(() -> writer.append(head(0), Region.of(new byte[30_000])))
                .isInstanceOf(DiskFullException.class)
                .hasMessageContaining("quota is 19.5 KiB");
        append(writer, 10, 8);
        assertIntactFrom(0);
    }

    @Test
    void trimmingDeletesSegmentsAndKeepsTheRest() {
        JournalWriter writer = writer(TINY, Long.MAX_VALUE);
        append(writer, 200, 12);
        int before = segments().size();
        writer.trim(0, positions.get(150));
        assertThat(segments()).hasSizeLessThan(before / 2);
        assertIntactFrom(150);
    }

    @Test
    void segmentsThatKillsLeftHalfDeletedOrHalfMadeDoNotStopAForce() throws IOException {
        JournalWriter writer = writer(TINY, Long.MAX_VALUE);
        append(writer, 200, 12);
        Path oldest = segments().get(0);
        writer.trim(0, positions.get(150));
        long end = writer.makeDurable();
        Files.createDirectory(oldest);
        Files.createDirectory(oldest.resolveSibling("999999-" + end));

        assertThat(writer(TINY, Long.MAX_VALUE).makeDurable()).isEqualTo(end);
        assertIntactFrom(150);
    }

    @Test
    void aRewoundJournalShowsItsNewEntriesAlone() {
        append(writer(TINY, Long.MAX_VALUE), 100, 12);
        JournalWriter writer = writer(TINY, Long.MAX_VALUE);
        writer.rewind(positions.get(20));
        positions.subList(20, 100).clear();
        bodies.subList(20, 100).clear();
        append(writer, 60, 12);
        assertIntactFrom(0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"flipped", "truncated", "missing"})
    void damageIsFound(String damage) throws IOException {
        append(writer(TINY, Long.MAX_VALUE), 100, 12);
        Path file = segments().get(1).resolve("19700101F.cq4");
        byte[] bytes = Files.readAllBytes(file);
        int last = bytes.length - 1;
        while (bytes[last] == 0) {
            last--;
        }
        bytes[last - 500] ^= 4;
        switch (damage) {
            case "flipped" -> Files.write(file, bytes);
            case "truncated" -> Files.write(file, Arrays.copyOf(bytes, last - 500));
            default -> Files.delete(file);
        }
        assertThatThrownBy(() -> assertIntactFrom(0)).isInstanceOf(DamagedLogException.class);
    }

    private FileDisk disk() {
        FileDisk disk = new FileDisk(folder);
        disks.add(disk);
        return disk;
    }

    private JournalWriter writer(Geometry geometry, long quota) {
        return new JournalWriter(disk(), 0, NAME, Integer.BYTES, geometry, new Quota(quota));
    }

    private void append(JournalWriter writer, int count, int sizeBits) {
        for (int i = 0; i < count; i++) {
            byte[] body = new byte[random.nextInt(1 << random.nextInt(sizeBits + 1))];
            random.nextBytes(body);
            positions.add(writer.append(head(bodies.size()), Region.of(body)));
            bodies.add(body);
        }
    }

    private void assertIntactFrom(int first) {
        JournalReader reader = JournalReader.open(disk(), 0, NAME);
        int index = first;
        for (long position = 0; reader.seek(position); position = reader.next(), index++) {
            byte[] body = new byte[(int) reader.bodyLength()];
            reader.readBody(Region.of(body));
            assertThat(reader.position()).isEqualTo(positions.get(index));
            assertThat(reader.head().getInt(0)).isEqualTo(index);
            assertThat(Arrays.equals(body, bodies.get(index))).isTrue();
        }
        assertThat(index).isEqualTo(bodies.size());
    }

    private List<Path> segments() {
        return Arrays.stream(folder.resolve("rank-0/" + NAME).toFile().listFiles())
                .map(File::toPath)
                .sorted()
                .toList();
    }

    private static UnsafeBuffer head(int index) {
        UnsafeBuffer head = new UnsafeBuffer(new byte[Integer.BYTES]);
        head.putInt(0, index);
        return head;
    }
}
