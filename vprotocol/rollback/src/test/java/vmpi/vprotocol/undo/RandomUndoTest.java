package vmpi.vprotocol.undo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random histories of several ranks, undone and compared with the files as they were. */
class RandomUndoTest {
    private static final int RANKS = 3;

    @TempDir
    Path logs;

    private record Saved(List<byte[]> marks, Map<String, String> tree) {}

    /** The last five have links in the place of files, and kept files that are overwritten under a new name. */
    static IntStream seeds() {
        return IntStream.concat(
                IntStream.range(0, Integer.getInteger("undo.seeds", 20)), IntStream.of(42, 75, 78, 102, 111));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void everyRestartFindsTheFilesAsTheyWere(int seed) throws IOException {
        Random random = new Random(seed);
        try (FileSystem memory = TestJob.memory();
                TestJob job = new TestJob(logs, memory.getPath("/"), RANKS)) {
            RandomChanges changes = new RandomChanges(job, RANKS, random);
            changes.makeInputs();
            Map<String, String> atTheTop = job.tree();
            List<Saved> kept = new ArrayList<>();
            for (int round = random.nextInt(8); round >= 0; round--) {
                changes.make(random.nextInt(60));
                if (!kept.isEmpty() && random.nextInt(3) == 0) {
                    kept.subList(1 + random.nextInt(kept.size()), kept.size()).clear();
                    restart(job, kept.get(kept.size() - 1));
                } else if (round > 0) {
                    save(job, kept);
                }
            }
            assertThat(job.undo(List.of())).isEmpty();
            assertThat(job.tree()).isEqualTo(atTheTop);
        }
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void anUndoThatIsCutShortCanBeFinishedAndThenRedone(int seed) throws IOException {
        Random random = new Random(seed);
        try (FileSystem memory = TestJob.memory();
                TestJob job = new TestJob(logs, memory.getPath("/"), RANKS)) {
            RandomChanges changes = new RandomChanges(job, RANKS, random);
            changes.makeInputs();
            Map<String, String> atTheTop = job.tree();
            changes.make(10 + random.nextInt(60));
            Map<String, String> atTheCrash = job.tree();
            job.ask(read -> {
                Plan plan = read.plan(read.top()).get(0);
                assertThat(plan.hostFiles().keepForRedo(1, plan.targets())).isTrue();
                List<UndoTarget> some =
                        plan.targets().subList(0, random.nextInt(plan.targets().size() + 1));
                assertThatThrownBy(() -> plan.hostFiles().putBack(some, out -> {
                            out.write(new byte[(int) (random.nextDouble() * UndoTarget.patchBytes(some))]);
                            throw new IOException("killed");
                        }))
                        .isInstanceOf(IOException.class);
                return true;
            });
            job.ask(read -> {
                Plan plan = read.plan(read.top()).get(0);
                plan.carryOut();
                assertThat(job.tree()).isEqualTo(atTheTop);
                assertThat(plan.hostFiles().check(List.of(), 1)).isEmpty();
                plan.hostFiles().redo(1);
                return true;
            });
            assertThat(job.tree()).isEqualTo(atTheCrash);
            assertThat(job.undo(List.of())).isEmpty();
            assertThat(job.tree()).isEqualTo(atTheTop);
        }
    }

    private static void save(TestJob job, List<Saved> kept) throws IOException {
        kept.add(new Saved(job.save(), job.tree()));
        if (kept.size() > 2) {
            kept.remove(0);
            job.release(kept.get(0).marks);
        }
    }

    private static void restart(TestJob job, Saved saved) throws IOException {
        assertThat(job.<OptionalInt>ask(changes -> changes.mustStepBack(saved.marks)))
                .isEmpty();
        assertThat(job.undo(saved.marks)).isEmpty();
        assertThat(job.tree()).isEqualTo(saved.tree);
        for (int rank = 0; rank < RANKS; rank++) {
            job.rank(rank).undo.restored(saved.marks.get(rank));
        }
    }
}
