package vmpi.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import vmpi.comm.Mode;
import vmpi.vprotocol.capture.strand.ClockKind;
import vmpi.vprotocol.log.Ledger;

/**
 * A power cut keeps the ledger's count of the messages sent, and takes the last of them and the count of calls. Its
 * receiver has saved twice since, so the message could as well have been trimmed away.
 */
class TornLedgerTest {
    private static final String LONG_TEXT = "x".repeat(60);

    @Test
    void aLostMessageIsNotTakenForATrimmedOne() {
        try (Story job = Story.pessimist(2)) {
            loseLastMessageTo(1, job);
            assertThat(job.told()).contains("rank 0's log lacks its message 3 to rank 1");
            job.end();
        }
    }

    @Test
    void norIsItWhenTheLogHoldsNoOtherToThatRank() {
        try (Story job = Story.pessimist(3)) {
            loseLastMessageTo(2, job);
            assertThat(job.told()).contains("rank 0's log lacks its message 0 to rank 2");
            job.end();
        }
    }

    private static void loseLastMessageTo(int receiver, Story job) {
        for (int rank = 0; rank <= receiver; rank++) {
            job.rank(rank).does(me -> me.checkpoints().restore());
        }
        for (int step = 0; step < 3; step++) {
            job.rank(0).send(1, LONG_TEXT);
            job.rank(1).receive(0).does(me -> me.save(true));
            job.rank(0).does(me -> me.save(true));
        }
        Storage.Folder folder = job.job().storage.folder(0);
        folder.items().values().forEach(item -> Damage.writeBack(item, sector -> true));
        job.rank(0).does(me -> me.send(receiver, "at " + me.node().readClock(ClockKind.NANO), Mode.STANDARD));
        job.rank(receiver).receive(0).does(me -> me.save(true)).does(me -> me.save(true));
        Damage.writeBack(folder.items().get(Ledger.NAME), sector -> sector > 0);
        job.job().oracle.planted(Trouble.POWER_CUT);
        job.job().oracle.forgive();
        job.resume(() -> new Damage(job.job().storage, new SplittableRandom(1)).loseAllThatIsNotForced(0));
    }
}
