package vmpi.vdump;

import java.util.Arrays;
import java.util.LongSummaryStatistics;
import java.util.function.LongFunction;

/** Draws amounts by sender and receiver, in shades on a logarithmic scale. */
final class HeatMap {
    private static final double MARGIN = 48;
    private static final double SIDE = 480;
    private static final int SHADES = 6;
    private static final int MOST_WITH_FIGURES = 8;

    private final long[][] amounts;
    private final int ranksPerCell;
    private final LongFunction<String> unit;
    private final LongSummaryStatistics range;
    private final double cell;

    HeatMap(long[][] amounts, int ranksPerCell, LongFunction<String> unit) {
        this.amounts = amounts;
        this.ranksPerCell = ranksPerCell;
        this.unit = unit;
        this.range = Arrays.stream(amounts)
                .flatMapToLong(Arrays::stream)
                .filter(amount -> amount > 0)
                .summaryStatistics();
        this.cell = SIDE / amounts.length;
    }

    void draw(String title, Lines out) {
        out.print("<figure><figcaption>" + title + "</figcaption>");
        try (Svg svg = new Svg(out, MARGIN + SIDE + 16, MARGIN + SIDE + 36, title + ", by sender and receiver")) {
            svg.box("none", MARGIN, MARGIN, SIDE, SIDE, "");
            svg.text("middle", MARGIN + SIDE / 2, 16, "to rank");
            svg.text("start", 0, MARGIN - 8, "from");
            for (long at = 0, step = Svg.step(amounts.length, 12); at < amounts.length; at += step) {
                svg.text("middle", MARGIN + (at + 0.5) * cell, MARGIN - 8, String.valueOf(at * ranksPerCell));
                svg.text("end", MARGIN - 8, MARGIN + (at + 0.5) * cell + 4, String.valueOf(at * ranksPerCell));
            }
            for (int from = 0; from < amounts.length; from++) {
                for (int to = 0; to < amounts.length; to++) {
                    drawCell(svg, from, to);
                }
            }
            if (range.getCount() > 0) {
                drawScale(svg);
            }
        }
        out.print("</figure>");
    }

    private void drawCell(Svg svg, int from, int to) {
        long amount = amounts[from][to];
        if (amount > 0) {
            double x = MARGIN + to * cell;
            double y = MARGIN + from * cell;
            svg.box("s" + shade(amount), x, y, cell, cell, name(from) + " to " + name(to) + ": " + unit.apply(amount));
            if (amounts.length <= MOST_WITH_FIGURES) {
                svg.text("middle", x + cell / 2, y + cell / 2 + 4, unit.apply(amount));
            }
        }
    }

    private void drawScale(Svg svg) {
        double left = MARGIN + SIDE / 2 - SHADES * 15;
        double top = MARGIN + SIDE + 14;
        svg.text("end", left - 8, top + 11, unit.apply(range.getMin()));
        svg.text("start", left + SHADES * 30 + 8, top + 11, unit.apply(range.getMax()));
        for (int shade = 0; shade < SHADES; shade++) {
            svg.box("s" + shade, left + shade * 30, top, 30, 14, "");
        }
    }

    private int shade(long amount) {
        double span = Math.log((double) range.getMax() / range.getMin());
        return span == 0
                ? SHADES - 1
                : (int) Math.min(SHADES - 1, SHADES * Math.log((double) amount / range.getMin()) / span);
    }

    private String name(int index) {
        return index * ranksPerCell + (ranksPerCell == 1 ? "" : "-" + ((index + 1) * ranksPerCell - 1));
    }
}
