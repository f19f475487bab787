package vmpi.vprotocol.capture.strand;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import vmpi.memory.OwnWork;

class DrawsTest {
    private static final long SEED = 0x1234_5678_9ABC_DEF1L;

    private final Runner runner = new Runner(new Strand(1, false, false), Runner.Phase.IN_STEP);

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aStrandsSequenceIsTheSameHoweverOftenItsThreadTurnsToSomethingElse(boolean claimsAhead) {
        Draws.claimAheadWith(claimsAhead ? this::claim : null);
        Draws unclaimed = new Draws();
        unclaimed.seed(SEED);
        List<Runnable> interruptions = List.of(
                () -> {}, this::runAnotherStrand, () -> OwnWork.end(OwnWork.begin()), Draws::forgetClaims, () -> {});

        for (Runnable interruption : interruptions) {
            assertThat(draw()).isEqualTo(unclaimed.nextSeed());
            interruption.run();
            assertThat(runner.strand().draws().nextSeed()).isEqualTo(unclaimed.nextSeed());
        }

        assertThat(runner.strand().draws().count()).isEqualTo(2L * interruptions.size());
    }

    @Test
    void aClaimEndsWhenTheThreadWorksForVmpi() {
        draw();
        assertThat(Draws.isClaimed()).isTrue();
        OwnWork.Mode before = OwnWork.begin();
        boolean isClaimed = Draws.isClaimed();
        OwnWork.end(before);
        assertThat(isClaimed).isFalse();
    }

    @Test
    void aThreadThatClaimsAheadHasItsStrandsGeneratorBeforeItDraws() {
        Draws.claimAheadWith(this::claim);
        Strand task = new Strand(2, false, false);

        runner.enter(task);
        drawWithoutClaiming();
        OwnWork.Mode before = OwnWork.begin();
        runner.leave();
        assertThat(Draws.isClaimed()).isFalse();
        OwnWork.end(before);
        drawWithoutClaiming();
        runner.enter(task);
        runner.leave();
        drawWithoutClaiming();

        assertThat(task.draws().count()).isEqualTo(1);
        assertThat(runner.strand().draws().count()).isEqualTo(2);
    }

    @Test
    void aSavedStrandGoesOnWhereItsClaimedGeneratorWas() {
        draw();
        draw();
        Strand restored = StrandCopies.strand(StrandCopies.describe(runner));
        restored.draws().seed(SEED);
        assertThat(restored.draws().nextSeed()).isEqualTo(draw());
    }

    @AfterEach
    void release() {
        Draws.claimAheadWith(null);
        Draws.forgetOwnClaim();
    }

    private void runAnotherStrand() {
        runner.enter(new Strand(2, false, false));
        draw();
        runner.leave();
    }

    private long draw() {
        if (!Draws.isClaimed()) {
            claim();
        }
        return Draws.nextClaimed();
    }

    private static void drawWithoutClaiming() {
        assertThat(Draws.isClaimed()).isTrue();
        Draws.nextClaimed();
    }

    private boolean claim() {
        if (runner.worksForVmpi()) {
            return false;
        }
        runner.strand().draws().seed(SEED);
        runner.claim(runner.strand().draws());
        return true;
    }
}
