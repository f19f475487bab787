package vmpi.vdump;

import java.util.Locale;

/** Writes the parts of one picture, which scales to the width of its place on the page. */
final class Svg implements AutoCloseable {
    private final Lines out;

    Svg(Lines out, double width, double height, String label) {
        this.out = out;
        print("<svg viewBox='0 0 %.0f %.0f' role='img' aria-label='%s'>", width, height, escape(label));
    }

    /** Escapes what HTML would take for markup. */
    static String escape(String text) {
        return text.replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("'", "&#39;");
    }

    /** The smallest of 1, 2, 5, 10, 20 and so on that cuts a length into at most so many parts. */
    static long step(long length, int parts) {
        for (long power = 1; ; power *= 10) {
            for (long step : new long[] {power, 2 * power, 5 * power}) {
                if (length <= step * parts) {
                    return step;
                }
            }
        }
    }

    void box(String style, double x, double y, double width, double height, String tip) {
        print(
                "<rect class='%s' x='%.2f' y='%.2f' width='%.2f' height='%.2f'%s",
                style, x, y, width, height, tip.isEmpty() ? "/>" : "><title>" + escape(tip) + "</title></rect>");
    }

    /** The anchor is start, middle or end. */
    void text(String anchor, double x, double y, String text) {
        print("<text text-anchor='%s' x='%.1f' y='%.1f'>%s</text>", anchor, x, y, escape(text));
    }

    @Override
    public void close() {
        out.print("</svg>");
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private void print(String format, Object... values) {
        out.print(String.format(Locale.ROOT, format, values));
    }
}
