package vmpi.job;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import vmpi.mca.Settings;
import vmpi.vprotocol.classes.ClassList;
import vmpi.vprotocol.store.DamagedLogException;

class JobFolderTest {
    private static final Milestone END = new Milestone(1234, 1, Milestone.Kind.END, -9);

    @TempDir
    Path path;

    private final List<String> warnings = new ArrayList<>();

    @Test
    void messagesMilestonesAndClassListsOutlastMpirun() throws IOException {
        try (JobFolder folder = create(path)) {
            folder.note("first\nand more");
            folder.classLists().append(1, new String[] {"a", "b"}, warnings::add);
            folder.note(END);
        }
        try (JobFolder folder = JobFolder.reopen(path)) {
            folder.classLists().acceptChanges(2);
            folder.note("second");
            assertThat(folder.classLists().answer(0).lines()).containsExactly(ClassList.ACCEPTED);
            assertThat(folder.classLists().answer(1).lines()).containsExactly("a", "b", ClassList.ACCEPTED);
        }
        List<Milestone> milestones = new ArrayList<>();
        JobHistory.forEachMilestone(path, milestones::add);
        assertThat(milestones).containsExactly(END);
        assertThat(said(path)).containsExactly("first", "and more", "second");
        assertThat(ClassLists.read(path, 1, warnings::add).lines()).containsExactly("a", "b", ClassList.ACCEPTED);
        assertThat(warnings).isEmpty();
    }

    @Test
    void savesAreRecordedEverMoreRarely() throws IOException {
        try (JobFolder folder = create(path)) {
            for (int save = 0; save < 100_000; save++) {
                folder.note(new Milestone(save, 1, Milestone.Kind.CHECKPOINT, 0));
            }
        }
        List<Long> recorded = new ArrayList<>();
        JobHistory.forEachMilestone(path, milestone -> recorded.add(milestone.epochMs()));
        assertThat(recorded).hasSizeLessThan(1500).contains(0L, 1L, 127L);
        assertThat(recorded.get(recorded.size() - 1)).isGreaterThan(99_000);
    }

    @Test
    void aLongHistoryIsGatheredAndMovesIntoChronicleOnlyWhenTheJobEnds(@TempDir Path other) throws IOException {
        List<String> lines = IntStream.range(0, 5000).mapToObj(i -> "line " + i).toList();
        try (JobFolder folder = create(path)) {
            for (String line : lines) {
                folder.note(line);
            }
            assertThat(said(path)).isEqualTo(lines);
            folder.copyHistoryTo(other, true);
            record(OptionalInt.of(0)).write(other);
        }
        assertThat(fileNames(path)).contains("staged").noneMatch(name -> name.endsWith(".cq4"));
        assertThat(fileNames(other)).doesNotContain("staged").anyMatch(name -> name.endsWith(".cq4"));
        assertThat(said(other)).isEqualTo(lines);
    }

    @Test
    void aResumedJobCutsItsHistoryOffAtDamageAndSaysSo() throws IOException {
        try (JobFolder folder = create(path)) {
            folder.note("kept");
            folder.note("torn");
        }
        Path tail = path.resolve("mpirun/history.tail");
        try (RandomAccessFile file = new RandomAccessFile(tail.toFile(), "rw")) {
            file.seek(Files.readString(tail, ISO_8859_1).indexOf("torn"));
            file.write(0);
        }
        assertThatThrownBy(() -> JobHistory.verify(path)).isInstanceOf(DamagedLogException.class);

        try (JobFolder folder = JobFolder.reopen(path)) {
            folder.classLists().append(0, new String[] {"a"}, warnings::add);
            folder.note("resumed");
        }
        assertThat(warnings).singleElement().asString().contains("may go unnoticed", "mpirun's history log fails");
        assertThat(said(path)).containsExactly("kept", "resumed");
    }

    @Test
    void aBootRecordThatCannotBeReadCountsAsAPowerCut() throws IOException {
        try (JobFolder folder = create(path)) {
            folder.watchPower();
            assertThat(folder.powerBack()).isEmpty();
            Files.writeString(path.resolve("boot"), "junk");
            assertThat(folder.powerBack()).isPresent();
        }
    }

    @Test
    void theNumberOfPeersOnlyGrowsAndANewerFormatIsRefused() throws IOException {
        try (JobFolder folder = create(path)) {
            assertThat(JobFolder.dynamicPeers(path)).isEmpty();
            folder.markDynamic(5);
            folder.markDynamic(3);
            assertThat(JobFolder.dynamicPeers(path)).hasValue(5);
        }
        Files.write(path.resolve("peers"), new byte[] {3, 0});
        assertThatThrownBy(() -> JobFolder.dynamicPeers(path)).hasMessageContaining("unknown format");
    }

    private static JobFolder create(Path path) throws IOException {
        JobFolder folder = JobFolder.create(Settings.DEFAULTS.with(JobFolder.DIR, path));
        folder.save(record(OptionalInt.empty()));
        return folder;
    }

    private static JobRecord record(OptionalInt status) {
        JobSpec.Program program = new JobSpec.Program(List.of("java"), 2, Path.of("/"), Map.of(), "");
        JobSpec spec = new JobSpec(List.of(program), Map.of(), Settings.DEFAULTS, false);
        return new JobRecord(spec, List.of(0, 0), status, "", JobRecord.Places.allHere(2));
    }

    private static List<String> said(Path path) throws IOException {
        List<String> lines = new ArrayList<>();
        JobHistory.forEachLine(path, line -> lines.add(line.replaceFirst("^\\d{4}-\\S+Z ", "")));
        return lines;
    }

    private static List<String> fileNames(Path path) throws IOException {
        try (Stream<Path> files = Files.walk(path)) {
            return files.map(file -> file.getFileName().toString()).toList();
        }
    }
}
