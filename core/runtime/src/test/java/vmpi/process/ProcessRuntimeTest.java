package vmpi.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import vmpi.comm.World;
import vmpi.control.Sessions;
import vmpi.mca.ThreadLevel;
import vmpi.rank.Ranks;

class ProcessRuntimeTest {
    private final ProcessRuntime runtime = new ProcessRuntime(Sessions::open, Ranks::open);

    @Test
    void theWorldExistsBetweenInitAndFinalize() {
        assertThatThrownBy(runtime::world).hasMessageContaining("before MPI.Init");

        World world = runtime.init(ThreadLevel.SINGLE);
        assertThat(runtime.world()).isSameAs(world);
        assertThat(runtime.isMainThread()).isTrue();
        assertThat(runtime.isFinished()).isFalse();

        runtime.finish();
        assertThat(runtime.isFinished()).isTrue();
        assertThatThrownBy(runtime::world).hasMessageContaining("after MPI.Finalize");
        assertThatThrownBy(() -> runtime.init(ThreadLevel.SINGLE)).hasMessageContaining("only once");
    }

    @Test
    void eachRuntimeMakesAPartOnce() {
        ProcessRuntime other = new ProcessRuntime(Sessions::open, Ranks::open);

        assertThat(runtime.part(String.class, () -> "first")).isEqualTo("first");
        assertThat(runtime.part(String.class, () -> "second")).isEqualTo("first");
        assertThat(runtime.part(Integer.class, () -> 3)).isEqualTo(3);
        assertThat(other.part(String.class, () -> "other")).isEqualTo("other");
    }

    @Test
    void aWorldThatLastsUntilExitIsUsedAgainAfterFinalize() {
        World world = runtime.init(ThreadLevel.SINGLE);
        world.lastUntilExit();
        for (int round = 0; round < 3; round++) {
            assertThatThrownBy(() -> runtime.init(ThreadLevel.SINGLE)).hasMessageContaining("has not been since");
            runtime.finish();
            assertThatThrownBy(runtime::world).hasMessageContaining("after MPI.Finalize");
            assertThat(runtime.init(ThreadLevel.SINGLE)).isSameAs(world);
        }
    }
}
