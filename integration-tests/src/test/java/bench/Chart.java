package bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;

/** Times against C's, with and without protection, as bars on a scale of powers of two. */
final class Chart {
    private static final int PARITY_X = 400;
    private static final int DOUBLING = 70;
    private static final int ROW = 30;

    private final StringBuilder bars = new StringBuilder();
    private int y = 56;

    void add(String label, double plain, double logged) {
        append("<text x='8' y='%d'>%s</text>%n", y + 16, label);
        bar(y, plain, "#0072b2");
        bar(y + 12, logged, "#d55e00");
        y += ROW;
    }

    /** To the file that the variable CHART names. */
    void writeIfAsked() {
        String file = System.getenv().getOrDefault("CHART", "");
        String svg = """
                <svg xmlns='http://www.w3.org/2000/svg' width='760' height='%d' font-family='sans-serif' font-size='12'>
                <rect width='100%%' height='100%%' fill='white'/>
                <text x='8' y='20' font-size='14' font-weight='bold'>Time against Open MPI's C; to the left of the line is faster</text>
                <text x='8' y='40' fill='#0072b2'>■ no protocol</text><text x='110' y='40' fill='#d55e00'>■ pessimist</text>
                %s<line x1='%d' x2='%<d' y1='50' y2='%d' stroke='black'/>
                </svg>
                """.formatted(y + 6, bars, PARITY_X, y);
        try {
            if (!file.isEmpty())
                Files.writeString(Path.of(System.getProperty("bench.folder")).resolve(file), svg);
        } catch (IOException e) {
            throw new IllegalStateException(e);
        }
    }

    private void bar(int top, double ratio, String colour) {
        long end = PARITY_X + Math.round(DOUBLING * Math.log(ratio) / Math.log(2));
        append(
                "<rect x='%d' y='%d' width='%d' height='11' fill='%s'/>",
                Math.min(end, PARITY_X), top, Math.abs(end - PARITY_X), colour);
        append(
                "<text x='%d' y='%d' font-size='11'>%s</text>%n",
                Math.max(end, PARITY_X) + 4, top + 10, Table.times(ratio));
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private void append(String format, Object... values) {
        bars.append(String.format(Locale.ROOT, format, values));
    }
}
