package vmpi.it;

import static org.assertj.core.api.Assertions.assertThat;
import static vmpi.it.Jobs.PESSIMIST;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import net.openhft.chronicle.queue.ChronicleQueue;
import net.openhft.chronicle.queue.ExcerptTailer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import programs.Flood;
import programs.Hold;
import programs.Strays;
import vmpi.memory.JdkAccess;

/** Reads a job's logs, with {@code vdump} and with Chronicle's own tailer. */
class LogsIT {
    private static final String KEPT = PESSIMIST + " -Dmpi.vprotocol.dir=logs";

    @RegisterExtension
    final Jobs jobs = new Jobs();

    @Test
    void aStockTailerReadsBothLogs() throws IOException {
        JdkAccess.open();
        jobs.run(2, KEPT, Strays.class, "").succeeds();

        List<ByteBuffer> messages = heads("logs/rank-1/payloads");
        assertThat(messages.stream().limit(11).map(head -> head.getLong(16)))
                .containsExactlyElementsOf(LongStream.range(0, 11).boxed().toList());
        List<ByteBuffer> choices = heads("logs/rank-1/events");
        assertThat(choices.stream().map(head -> head.getLong(20)))
                .containsExactlyElementsOf(LongStream.range(0, 10).boxed().toList());
    }

    @Test
    void aShortReplayDoesNotLoadChronicleAndALongOneDoes() throws IOException {
        assertThat(classesOfAReplay("short", 1_000)).doesNotContain("chronicle.queue.impl");
        assertThat(classesOfAReplay("long", 400_000)).contains("StoreTailer");
    }

    @Test
    void vdumpSummarisesListsAndFilters() {
        jobs.run(2, KEPT + " --chaos rank=1,call=9", Strays.class, "").recovers();

        assertThat(vdump("logs").succeeds().out())
                .contains("programs.Strays", "outcome   finished", "rank 1 was killed by --chaos", "has recovered")
                .containsPattern("\n +1 +2 +\\d+ +\\d+ +160 B +10 +0 ")
                .contains("1 -> 0  #0  comm world  tag 0  byte[16] 0 0 0 0 0 0 0 0 ...")
                .contains("choice: wildcard receive 0 matched message 0 from rank 0");
        assertThat(vdump(
                                "messages",
                                "logs",
                                "--rank",
                                "0",
                                "--tag",
                                "0",
                                "--number",
                                "3-4",
                                "--comm",
                                "World",
                                "--json")
                        .succeeds()
                        .lines())
                .hasSize(2)
                .first()
                .isEqualTo("{\"rank\":0,\"peer\":1,\"number\":3,\"comm\":\"world\",\"collective\":false,\"tag\":0,"
                        + "\"synchronous\":false,\"bytes\":1,\"type\":\"byte\",\"count\":1,\"values\":[0]}");
        assertThat(vdump("events", "logs", "--peer", "0", "--json").succeeds().lines())
                .hasSize(10)
                .allMatch(line -> line.contains("\"choice\":true"));
        assertThat(vdump("messages", "logs", "--rank", "2").endsWith(1).err()).contains("there is no rank 2");
    }

    @Test
    @Tag("long")
    void vdumpFollowsARunningJobAndFindsDamage() throws IOException {
        jobs.close(Hold.MIDDLE);
        Job job = jobs.run(2, KEPT, Flood.class, 100_000, 20).awaitOut("round 10");
        assertThat(vdump("logs").succeeds().out()).contains("still running");
        Job follower = vdump("messages", "logs", "--follow", "--rank", "0", "--tag", "0")
                .awaitLines(11);
        jobs.open(Hold.MIDDLE);
        job.succeeds();
        assertThat(follower.succeeds().lines()).hasSize(20);

        vdump("verify", "logs").succeeds();
        Damage.apply("flip", jobs.folder(), "logs/rank-1/payloads/*/*.cq4");
        assertThat(vdump("verify", "logs").endsWith(1).err()).hasLineCount(1).contains("rank 1", "checksum at byte");
        assertThat(vdump(".").endsWith(1).err()).hasLineCount(1).contains("not a job's folder");
    }

    private String classesOfAReplay(String folder, int bytes) throws IOException {
        String options = PESSIMIST + " -Dmpi.vprotocol.dir=" + folder;
        jobs.run(2, options, Flood.class, bytes, 20).succeeds();
        String replay = "--replay %s --rank 0 java -Xlog:class+load:file=classes.txt -cp %s programs.Flood %d 20"
                .formatted(folder, Jobs.PROGRAMS, bytes);
        assertThat(jobs.bin("mpirun", replay.split(" ")).succeeds().lines()).hasSize(20);
        return Files.readString(jobs.folder().resolve("classes.txt"));
    }

    private Job vdump(String... arguments) {
        return jobs.bin("vdump", arguments);
    }

    /** The heads of a journal's short entries, found with nothing but Chronicle. */
    private List<ByteBuffer> heads(String journal) throws IOException {
        List<ByteBuffer> heads = new ArrayList<>();
        try (Stream<Path> segments = Files.list(jobs.folder().resolve(journal))) {
            segments.sorted().forEach(segment -> readInto(heads, segment));
        }
        return heads;
    }

    private static void readInto(List<ByteBuffer> heads, Path segment) {
        try (ChronicleQueue queue =
                        ChronicleQueue.singleBuilder(segment).readOnly(true).build();
                ExcerptTailer tailer = queue.createTailer()) {
            while (tailer.readBytes(document -> {
                byte[] head = new byte[document.readSkip(4).readInt()];
                for (document.readSkip(16); document.readRemaining() > 0; ) {
                    long bodyLength = document.readSkip(4).readLong();
                    document.read(head);
                    heads.add(ByteBuffer.wrap(head.clone()).order(ByteOrder.LITTLE_ENDIAN));
                    document.readSkip(bodyLength + (-(12 + head.length + bodyLength) & 7));
                }
            })) {}
        }
    }
}
