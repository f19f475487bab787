package vmpi.it;

import static org.assertj.core.api.Assertions.assertThat;
import static vmpi.it.Jobs.PESSIMIST;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import programs.everyday.Crowds;

/** What a long run makes more and more of must neither fill its heap nor keep a rank from recovering. */
class CrowdsIT {
    @RegisterExtension
    final Jobs jobs = new Jobs();

    @ParameterizedTest
    @ValueSource(strings = {"tasks", "looks"})
    void aLongReplayFitsASmallHeap(String kind) {
        Job job = jobs.with("JDK_JAVA_OPTIONS", "-Xmx24m")
                .run(2, PESSIMIST + " --chaos rank=0,call=590", Crowds.class, kind, 600);

        assertThat(job.recovers().err()).doesNotContain("whole job");
    }

    @Test
    void freedSynchronousSendsDoNotPileUpInAReplay() {
        Job job = jobs.with("JDK_JAVA_OPTIONS", "-Xmx24m")
                .run(2, PESSIMIST + " --chaos rank=0,call=290000", Crowds.class, "sends", 300);

        assertThat(job.recovers().err()).doesNotContain("whole job");
    }

    @Test
    @Tag("long")
    void theHistoryOfManyFilesFitsASmallHeap() {
        Job job = jobs.with("JDK_JAVA_OPTIONS", "-Xmx24m").run(2, PESSIMIST, Crowds.class, "files", 60);

        assertThat(job.succeeds().err()).doesNotContain("OutOfMemoryError");
    }

    /** Of two kills, one at least comes some steps after a save. */
    @Test
    void threadsWithNoParentAreCountedOnFromAnImage() {
        String options = " -Dmpi.checkpoint.interval=700ms --chaos rank=0,call=80 --chaos rank=0,call=95";
        Job job = jobs.run(2, PESSIMIST + options, Crowds.class, "orphans", 100);

        assertThat(job.recovers().err()).doesNotContain("diverged");
    }
}
