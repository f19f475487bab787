package vmpi.datatype;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import vmpi.memory.Region;

class AccessTest {
    /** A message's element is logged, and a replay from a checkpoint has not used its views as the first run had. */
    @Test
    void aViewOfNothingDoesNotDependOnWhatItViewedBefore() {
        Region used = Access.READ.view(new Region(), new int[4], 4, TypeMap.INT);
        assertThat(Access.READ.view(used, new int[0], 0, TypeMap.INT))
                .usingRecursiveComparison()
                .isEqualTo(new Region());
    }

    static Stream<Object> slicesAtTheLastOfFourInts() {
        int[] ints = {10, 20, 30, 40};
        IntBuffer direct = ByteBuffer.allocateDirect(16)
                .order(ByteOrder.nativeOrder())
                .asIntBuffer()
                .put(ints);
        IntBuffer overBytes = ByteBuffer.allocate(16)
                .order(ByteOrder.nativeOrder())
                .asIntBuffer()
                .put(ints);
        return Stream.of(
                IntBuffer.wrap(ints).slice(3, 1),
                direct.slice(3, 1),
                direct.slice(1, 3).asReadOnlyBuffer().slice(2, 1),
                overBytes.slice(3, 1),
                Region.of(ints).narrow(12, 4));
    }

    @ParameterizedTest
    @MethodSource("slicesAtTheLastOfFourInts")
    void aNegativeStrideMayLeaveASliceButNotItsParent(Object slice) {
        int[] got = new int[4];
        Packing.pack(slice, 1, TypeBuilder.vector(4, 1, -4, TypeMap.INT).commit(), got, 0);
        assertThat(got).containsExactly(40, 30, 20, 10);

        TypeMap tooLong = TypeBuilder.vector(5, 1, -4, TypeMap.INT).commit();
        assertThatThrownBy(() -> Access.READ.view(new Region(), slice, 1, tooLong))
                .hasMessageContaining("starts 4 bytes before the buffer");
    }
}
