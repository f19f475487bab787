package bench;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Collectors;

/** Prints a Markdown table, a row at a time. */
final class Table {
    Table(String title, String... columns) {
        System.out.println("\n### " + title + "\n");
        row((Object[]) columns);
        System.out.println("|---".repeat(columns.length) + "|");
    }

    void row(Object... cells) {
        System.out.println(Arrays.stream(cells)
                .map(cell -> cell instanceof Double value ? number(value) : cell.toString())
                .collect(Collectors.joining(" | ", "| ", " |")));
    }

    /** A ratio beside its target, which it must not exceed. */
    static String atMost(double ratio, double target) {
        return times(ratio) + " (at most " + target + (ratio <= target ? ")" : ": **missed**)");
    }

    static String atLeast(double ratio, double target) {
        return times(ratio) + " (at least " + target + (ratio >= target ? ")" : ": **missed**)");
    }

    static String times(double ratio) {
        return String.format(Locale.ROOT, "%.2f×", ratio);
    }

    private static String number(double value) {
        return BigDecimal.valueOf(value).round(new MathContext(3)).toPlainString();
    }
}
