package vmpi.topo;

import static org.assertj.core.api.Assertions.assertThat;
import static vmpi.comm.Worlds.assertFails;

import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import vmpi.error.ErrorClass;
import vmpi.handle.Constants;

class GridTest {
    @ParameterizedTest
    @CsvSource({
        "6, 0 0, 3 2",
        "7, 0 0, 7 1",
        "6, 0 3 0, 2 3 1",
        "1, 0 0, 1 1",
        "60, 0 0 0, 5 4 3",
        "2147483647, 0, 2147483647"
    })
    void dimensionsAreBalanced(int nodes, String given, String expected) {
        int[] lengths = numbers(given);
        Grid.balance(nodes, lengths);
        assertThat(lengths).isEqualTo(numbers(expected));
    }

    @Test
    void impossibleDimensionsAreRefused() {
        assertFails(ErrorClass.DIMS, "7 processes", () -> Grid.balance(7, new int[] {0, 3}));
        assertFails(ErrorClass.DIMS, "[2, 2]", () -> Grid.balance(8, new int[] {2, 2}));
        assertFails(ErrorClass.ARG, "from 5 processes", () -> new Grid(new int[] {2, 3}, new boolean[2], 5));
    }

    @Test
    void onlyAPeriodicDimensionWraps() {
        Grid grid = new Grid(new int[] {2, 3}, new boolean[] {false, true}, 6);

        assertThat(grid.sources(3)).containsExactly(0, Constants.PROC_NULL, 5, 4);
        assertThat(grid.rankAt(new int[] {1, -1})).isEqualTo(5);
        assertFails(ErrorClass.ARG, "is 2", () -> grid.rankAt(new int[] {2, 0}));
    }

    private static int[] numbers(String text) {
        return Pattern.compile(" ")
                .splitAsStream(text)
                .mapToInt(Integer::parseInt)
                .toArray();
    }
}
