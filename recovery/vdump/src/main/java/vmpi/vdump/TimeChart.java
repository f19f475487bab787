package vmpi.vdump;

import java.io.IOException;
import java.math.BigDecimal;

/** Draws a row for each rank, with time running to the right. */
final class TimeChart {
    private static final double LEFT = 64;
    private static final double WIDTH = 1000;
    private static final double RIGHT = 30;
    private static final double TOP = 26;
    private static final double MARK = 3;
    private static final double SMALLEST_CRASH = 8;

    private final RankActivity lifelines;
    private final int ranks;
    private final double row;

    TimeChart(JobView job) throws IOException {
        lifelines = new RankActivity(job);
        ranks = job.ranks();
        row = Math.max(3, Math.min(30, 600.0 / ranks));
    }

    void draw(Lines out) throws IOException {
        try (Svg svg = new Svg(out, LEFT + WIDTH + RIGHT, TOP + ranks * row + 8, "A time line for each rank")) {
            drawAxes(svg);
            // Spans come as they end, so the marks, which lie on top, take passes of their own.
            lifelines.forEach(span -> {
                if (!span.kind().isMoment()) {
                    draw(svg, span, Math.max(0.5, x(span.toMs()) - x(span.fromMs())), row * 0.7);
                }
            });
            double[] drawnUpTo = new double[ranks];
            lifelines.forEach(span -> {
                if (span.kind() == RankActivity.Kind.CHECKPOINT && x(span.fromMs()) > drawnUpTo[span.rank()]) {
                    drawnUpTo[span.rank()] = x(span.fromMs()) + MARK;
                    draw(svg, span, MARK / 2, row * 0.7);
                }
            });
            lifelines.forEach(span -> {
                if (span.kind() == RankActivity.Kind.CRASH || span.kind() == RankActivity.Kind.FAILURE) {
                    draw(svg, span, MARK, Math.max(SMALLEST_CRASH, row * 0.95));
                }
            });
        }
    }

    private void drawAxes(Svg svg) {
        long stepMs = Svg.step(lifelines.lengthMs(), 10);
        for (long ms = 0; ms <= lifelines.lengthMs(); ms += stepMs) {
            svg.box("grid", x(ms), TOP - 6, 1, ranks * row + 6, "");
            svg.text("middle", x(ms), TOP - 11, seconds(ms));
        }
        long step = Svg.step(ranks, (int) Math.max(1, ranks * row / 18));
        for (long rank = 0; rank < ranks; rank += step) {
            svg.text("end", LEFT - 8, TOP + (rank + 0.5) * row + 4, "rank " + rank);
        }
    }

    private void draw(Svg svg, RankActivity.Span span, double width, double height) {
        String when = span.kind().isMoment()
                ? " at " + seconds(span.fromMs())
                : " from " + seconds(span.fromMs()) + " to " + seconds(span.toMs());
        svg.box(
                span.kind().label,
                x(span.fromMs()),
                TOP + (span.rank() + 0.5) * row - height / 2,
                width,
                height,
                "rank " + span.rank() + ": " + span.kind().label + when
                        + (span.detail().isEmpty() ? "" : " (" + span.detail() + ")"));
    }

    private double x(long ms) {
        return LEFT + WIDTH * ms / lifelines.lengthMs();
    }

    private static String seconds(long ms) {
        return BigDecimal.valueOf(ms, 3).stripTrailingZeros().toPlainString() + " s";
    }
}
