package vmpi.vprotocol.capture.strand;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import vmpi.control.Supervisor;
import vmpi.mca.Settings;
import vmpi.vprotocol.file.FileDisk;
import vmpi.vprotocol.log.LogLimits;
import vmpi.vprotocol.log.RankLog;

class ClockLogTest {
    private static final long SLOW = 1000;
    private static final long QUICK = 2000;
    private static final long LATER = 3000;

    private static final Supervisor ONLY_DEFAULTS = (Supervisor) Proxy.newProxyInstance(
            Supervisor.class.getClassLoader(), new Class<?>[] {Supervisor.class}, InvocationHandler::invokeDefault);

    @TempDir
    Path folder;

    /** There are more series than slots, so each reading is an entry, and far from the next of its series. */
    @Test
    void manySeriesThatTakeTurnsAreRepeatedInAnyOrder() {
        try (FileDisk disk = new FileDisk(folder)) {
            ClockLog first = open(disk);
            List<Series> all = LongStream.range(0, 1000)
                    .mapToObj(id -> TestStrands.withId(id).series(0))
                    .toList();
            for (int reading = 0; reading < 10 * all.size(); reading++) {
                first.read(all.get(reading % all.size()), reading / all.size() / 2 + 7L * (reading % all.size()));
            }
        }

        try (FileDisk disk = new FileDisk(folder)) {
            ClockLog second = open(disk);
            for (long id = 999; id >= 0; id--) {
                Series series = TestStrands.withId(id).series(0);
                for (int turn = 0; turn < 10; turn++) {
                    assertThat(second.read(series, -1)).isEqualTo(turn / 2 + 7 * id);
                }
                assertThat(second.isReplaying(series)).isFalse();
            }
        }
    }

    /** The slow thread may yet start a task that an earlier process has run. */
    @Test
    void savesForgetNoReadingsWhileAThreadHasSomeLeftToRepeat() {
        try (FileDisk disk = new FileDisk(folder)) {
            ClockLog first = open(disk);
            first.read(TestStrands.withId(SLOW).series(0), 11);
            first.read(TestStrands.withId(LATER).series(0), 33);
        }

        try (FileDisk disk = new FileDisk(folder)) {
            ClockLog second = open(disk);
            Strand slow = TestStrands.withId(SLOW);
            Strand quick = TestStrands.withId(QUICK);
            Series behind = slow.series(0);
            second.read(quick.series(0), 22);
            for (int save = 0; save < 3; save++) {
                second.mark(List.of(slow, quick), new HashMap<>());
            }

            assertThat(second.read(behind, -1)).isEqualTo(11);
            assertThat(second.read(TestStrands.withId(LATER).series(0), -1)).isEqualTo(33);
        }
    }

    private static ClockLog open(FileDisk disk) {
        RankLog log = new RankLog(disk, 0, LogLimits.of(Settings.DEFAULTS), ONLY_DEFAULTS);
        return new ClockLog(log, new Capture.Sources(() -> 0, () -> 0, () -> 0, () -> 0), ClockHistory.Gap.NONE);
    }
}
