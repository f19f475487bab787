package vmpi.vprotocol.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.agrona.concurrent.UnsafeBuffer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import vmpi.memory.FileRemoval;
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
        FileDisk disk = FileDisk.ofRank(folder, true);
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
    void anEntryIsDividedOnlyIfItIsLongerThanADocument() {
        JournalWriter writer = writer(new Geometry(Geometry.LARGEST_BLOCK, 8 << 20), Long.MAX_VALUE);
        append(writer, 200, 21);
        writer.drain();
        assertIntactFrom(0);

        assertThat(segments()).hasSizeGreaterThan(1);
        assertStockTailerReadsAll();
        assertThat(StockTailer.dividedEntries(segments()))
                .isPositive()
                .isEqualTo(bodies.stream()
                        .filter(body -> reader().entryBytes(body.length) > Archive.MAX_DOCUMENT_BYTES)
                        .count());
    }

    @Test
    void entriesAreFoundInAnyOrder() {
        JournalWriter writer = writer(new Geometry(1024, 1 << 20), Long.MAX_VALUE);
        append(writer, 1000, 11);
        JournalReader reader = reader();
        for (int lookUp = 0; lookUp < 300; lookUp++) {
            assertEntry(reader, random.nextInt(bodies.size()));
        }
    }

    @Test
    void aReaderFollowsAGrowingQueue() {
        JournalWriter writer = writer(new Geometry(Geometry.LARGEST_BLOCK, 64 << 20), Long.MAX_VALUE);
        JournalReader reader = reader().fromArchive();
        while (writer.end() < 10 << 20) {
            append(writer, 1, 20);
            writer.drain();
            assertEntry(reader, bodies.size() - 1);
        }
    }

    @Test
    void theFirstAndTheNewestEntriesAreReadWithoutTheArchive() {
        JournalWriter writer = writer(TINY, Long.MAX_VALUE);
        for (int checkpoint = 0; checkpoint < 100; checkpoint++) {
            append(writer, 2, 5);
            writer.drain();
        }
        writer(TINY, Long.MAX_VALUE);
        disk().delete(0, NAME);

        JournalReader reader = reader();
        IntStream.concat(IntStream.range(0, 15), IntStream.range(185, 200))
                .forEach(index -> assertEntry(reader, index));
        assertThatThrownBy(() -> assertEntry(reader, 100)).isInstanceOf(DamagedLogException.class);
        assertThatThrownBy(() -> assertEntry(reader().fromArchive(), 0)).isInstanceOf(DamagedLogException.class);
    }

    /** As after a power cut, when the archive has been forced and the tail's pages have not. */
    @Test
    void staleBlocksAreReadFromTheArchiveAndNeverTrustedAgain() {
        JournalWriter writer = writer(TINY, Long.MAX_VALUE);
        append(writer, 5, 5);
        writer.makeDurable();
        append(writer, 1, 5);
        disk().map(0, Tail.itemName(NAME), Tail.BLOCKS + TailRing.FEW_BLOCKS * TINY.blockBytes())
                .setMemory(Tail.BLOCKS, 64, (byte) 0);
        assertIntactFrom(0);

        writer(TINY, Long.MAX_VALUE).drain();
        assertIntactFrom(0);
    }

    @Test
    void aCopyHoldsWholeEntriesHoweverItsBytesArrive() throws IOException {
        JournalWriter original = writer(TINY, Long.MAX_VALUE);
        append(original, 200, 12);
        byte[] all = bytesOf(reader());
        disk().delete(0, NAME);
        disk().delete(0, Tail.itemName(NAME));

        JournalWriter writer = writer(TINY, Long.MAX_VALUE);
        JournalCopyWriter copy = new JournalCopyWriter(writer);
        for (int at = 0, length; at < all.length; at += length) {
            length = Math.min(all.length - at, 1 + random.nextInt(300));
            copy.append(at, Arrays.copyOfRange(all, at, at + length), length);
        }
        copy.commit(all.length, 0, 0);
        writer.drain();
        assertIntactFrom(0);
        assertStockTailerReadsAll();
    }

    @Test
    void aDamagedLengthIsCopiedAndFoundByTheReader() throws IOException {
        append(writer(TINY, Long.MAX_VALUE), 50, 8);
        byte[] all = bytesOf(reader());
        all[positions.get(20).intValue() + EntryFormat.BODY_LENGTH + 4] = 1;
        disk().delete(0, NAME);
        disk().delete(0, Tail.itemName(NAME));

        JournalCopyWriter copy = new JournalCopyWriter(writer(TINY, Long.MAX_VALUE));
        copy.append(0, all, all.length);
        copy.commit(all.length, 0, 0);
        assertEntry(reader(), 19);
        assertThatThrownBy(() -> assertEntry(reader(), 20)).hasMessageContaining("fails its checksum");
        assertEntry(reader(), 49);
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

    @Test
    void blocksThatWaitInALongTailSurviveTheirWriters() {
        Geometry geometry = new Geometry(1024, 32 << 10).withLongTail();
        for (int process = 0; process < 30; process++) {
            JournalWriter writer = writer(geometry, Long.MAX_VALUE);
            append(writer, 1 + random.nextInt(20), 13);
            for (int idle = random.nextInt(4); idle > 0 && writer.hasIdleWork(); idle--) writer.doIdleWork();
            assertIntactFrom(0);
        }
    }

    @Test
    void aNewSegmentIsWrittenOverADiscardedOne() throws IOException {
        FileDisk disk = FileDisk.ofRank(folder, false);
        disks.add(disk);
        JournalWriter writer = new JournalWriter(
                disk,
                0,
                NAME,
                Integer.BYTES,
                new Geometry(Geometry.LARGEST_BLOCK, 17 << 20),
                new Quota(Long.MAX_VALUE));
        while (writer.end() < 20 << 20) append(writer, 1, 20);
        Object inode = Files.getAttribute(segments().get(0).resolve("staged"), "unix:ino");
        writer.trim(0, writer.end());
        int firstKept = bodies.size();
        while (writer.end() < 38 << 20) append(writer, 1, 20);
        assertThat(Files.getAttribute(segments().get(1).resolve("staged"), "unix:ino"))
                .isEqualTo(inode);
        assertThat(Files.size(segments().get(1).resolve("staged"))).isGreaterThan(16 << 20);
        assertIntactFrom(firstKept);
    }

    /** As a replay finds its messages in the log of a rank that has sent to 63 others. */
    @ParameterizedTest
    @ValueSource(ints = {32, 47, 48, 52})
    void aJournalGoesOnPastEachPowerOfTwo(int bits) {
        Geometry geometry = new Geometry(1024, 1 << 15).withLongTail();
        long start = (1L << bits) - 4096;
        JournalWriter writer = startingAt(start, geometry);
        JournalReader follower = reader();
        while (writer.end() < start + 50_000) {
            append(writer, 1, 12);
            byte[] sent = bodies.get(bodies.size() - 1);
            byte[] taken = new byte[sent.length];
            assertThat(follower.readBodyFromTail(positions.get(bodies.size() - 1), sent.length, Region.of(taken)))
                    .isTrue();
            assertThat(taken).isEqualTo(sent);
        }
        append(writer(geometry, Long.MAX_VALUE), 20, 12);
        assertIntactFrom(0);
    }

    @Test
    void aJournalIsFullBeforeItsPositionsRunOut() {
        JournalWriter writer = startingAt(Words.LIMIT - 3L * Geometry.LARGEST_BLOCK, new Geometry(32 << 10, 1 << 20));
        assertThatThrownBy(() -> append(writer, 10_000, 14))
                .isInstanceOf(DiskFullException.class)
                .hasMessageContaining("the most that a log can");
        assertIntactFrom(0);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void anEntryThatStaysInFlightIsForcedOnce(int entriesForEachSave) {
        JournalWriter writer = writer(new Geometry(8 << 10, 1 << 20).withLongTail(), Long.MAX_VALUE);
        while (writer.end() < 20_000) append(writer, 1, 8);
        long inFlight = positions.get(bodies.size() - 1);
        for (int save = 0; save < 200; save++) {
            append(writer, entriesForEachSave, 5);
            writer.makeDurableFrom(inFlight);
        }
        assertThat(segments()).hasSize(2);
        assertIntactFrom(0);
    }

    @Test
    void forgottenEntriesDoNotStandInForALostSegment() throws IOException {
        JournalWriter writer = writer(new Geometry(1024, 1 << 20), Long.MAX_VALUE);
        append(writer, 100, 8);
        writer.drain();
        writer.rewind(positions.get(50));
        writer.append(head(-1), new Region());
        writer.drain();
        FileRemoval.delete(segments().get(1));

        JournalReader reader = reader().fromArchive();
        assertEntry(reader, 49);
        assertThatThrownBy(() -> reader.seek(positions.get(50))).isInstanceOf(DamagedLogException.class);
    }

    @Test
    void skimmingReadsLittleMoreThanTheEntriesThatAreWanted() {
        JournalWriter writer = writer(new Geometry(Geometry.LARGEST_BLOCK, 64 << 20), Long.MAX_VALUE);
        byte[] body = new byte[20_000];
        for (int entry = 0; entry < 640; entry++) writer.append(head(entry % 64), Region.of(body));
        writer.drain();
        AtomicLong bytesRead = new AtomicLong();
        JournalReader reader =
                JournalReader.open(counting(disk(), bytesRead), 0, NAME).fromArchive();
        int found = 0;
        for (long at = 0; reader.seek(reader.skim(at, 0, 7)); at = reader.next(), found++) {
            assertThat(reader.head().getInt(0)).isEqualTo(7);
            reader.verifyBody();
        }
        assertThat(found).isEqualTo(10);
        assertThat(bytesRead).hasValueBetween(200_000, 240_000);
    }

    private static Disk counting(Disk disk, AtomicLong bytesRead) {
        ArchiveReader archive = disk.source(0, NAME);
        ArchiveReader counter = (oldest, segments, position, into, maxLength) -> {
            int length = archive.read(oldest, segments, position, into, maxLength);
            bytesRead.addAndGet(length);
            return length;
        };
        return (Disk) Proxy.newProxyInstance(
                Disk.class.getClassLoader(),
                new Class<?>[] {Disk.class},
                (proxy, method, arguments) ->
                        method.getName().equals("source") ? counter : method.invoke(disk, arguments));
    }

    private FileDisk disk() {
        FileDisk disk = new FileDisk(folder);
        disks.add(disk);
        return disk;
    }

    private JournalWriter writer(Geometry geometry, long quota) {
        return new JournalWriter(disk(), 0, NAME, Integer.BYTES, geometry, new Quota(quota));
    }

    /** As if all before had been written, and trimmed away. */
    private JournalWriter startingAt(long position, Geometry geometry) {
        JournalWriter writer = writer(geometry, Long.MAX_VALUE);
        new JournalCopyWriter(writer).commit(position, 0, position);
        return writer;
    }

    private void append(JournalWriter writer, int count, int sizeBits) {
        for (int i = 0; i < count; i++) {
            byte[] body = new byte[random.nextInt(1 << random.nextInt(sizeBits + 1))];
            random.nextBytes(body);
            positions.add(writer.append(head(bodies.size()), Region.of(body)));
            bodies.add(body);
        }
    }

    private JournalReader reader() {
        return JournalReader.open(disk(), 0, NAME);
    }

    private void assertIntactFrom(int first) {
        for (JournalReader reader : List.of(reader(), reader().fromArchive())) {
            int index = first;
            for (long position = 0; reader.seek(position); position = reader.next(), index++) {
                assertThat(reader.position()).isEqualTo(positions.get(index));
                assertEntry(reader, index);
            }
            assertThat(index).isEqualTo(bodies.size());
        }
    }

    private void assertEntry(JournalReader reader, int index) {
        assertThat(reader.seek(positions.get(index))).isTrue();
        byte[] body = new byte[(int) reader.bodyLength()];
        reader.readBody(Region.of(body));
        assertThat(reader.head().getInt(0)).isEqualTo(index);
        assertThat(Arrays.equals(body, bodies.get(index))).isTrue();
    }

    private void assertStockTailerReadsAll() {
        List<byte[]> found = new ArrayList<>();
        for (Path segment : segments()) {
            StockTailer.read(segment, (head, body) -> {
                assertThat(head).isEqualTo(head(found.size()).byteArray());
                found.add(body);
            });
        }
        assertThat(Arrays.deepEquals(found.toArray(), bodies.toArray())).isTrue();
    }

    private static byte[] bytesOf(JournalReader reader) throws IOException {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        while (all.size() < reader.end()) {
            ByteArrayOutputStream counted = new ByteArrayOutputStream();
            int count = reader.copy(all.size(), reader.end(), new DataOutputStream(counted));
            all.write(counted.toByteArray(), Integer.BYTES, count);
        }
        return all.toByteArray();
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
