package vmpi.vdump;

import java.io.IOException;
import java.util.Locale;
import picocli.CommandLine.Command;
import vmpi.mca.Units;

@Command(
        name = "report",
        description = "Writes one HTML page with a time line for each rank, and a heat map of traffic.")
final class Page extends Export {
    private static final String HEAD = """
            <!DOCTYPE html>
            <html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
            <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
            <title>vmpi job</title>
            <style>
            body { font: 15px/1.45 system-ui, sans-serif; color: #1c2430; max-width: 1100px; margin: 1.5em auto; padding: 0 1em }
            h1 { font-size: 1.5em; margin: 0 } h2 { font-size: 1.15em; margin: 1.2em 0 .3em } p { margin: .3em 0 }
            code { overflow-wrap: anywhere } pre { font-size: 13px; white-space: pre-wrap; overflow-wrap: anywhere }
            svg { width: 100%; display: block } text { font-size: 12px; fill: #3d4857; pointer-events: none }
            .maps { display: flex; flex-wrap: wrap; gap: 1em } figure { flex: 1 1 380px; margin: 0 }
            .maps rect { shape-rendering: crispEdges } figcaption { text-align: center; font-weight: 600 }
            i { display: inline-block; width: .9em; height: .9em; margin-right: .35em; background: var(--c) }
            span { margin-right: 1.3em; white-space: nowrap } rect { fill: var(--c) }
            .running { --c: #a9cbe8 } .replaying { --c: #f2a413 } .down { --c: #8b939e } .checkpoint { --c: #17466e }
            .crash { --c: #cf1f2e } .failure { --c: #6b1d8f } .grid { --c: #e3e7ec } .none { --c: #f5f6f8 }
            .s0 { --c: #bfd9ee } .s1 { --c: #94bfe2 } .s2 { --c: #66a3d2 } .s3 { --c: #3473b0 } .s4 { --c: #1c5590 }
            .s5 { --c: #0b3161 } .s3 + text, .s4 + text, .s5 + text { fill: white }
            </style></head><body>""";

    @Override
    void write(JobView job, Lines out) throws IOException {
        Traffic traffic = new Traffic(job);
        out.print(HEAD);
        out.print("<h1>A job of " + job.ranks() + (job.ranks() == 1 ? " rank: " : " ranks: ")
                + Svg.escape(job.outcome()) + "</h1>");
        out.print("<p><code>mpirun " + Svg.escape(job.record().spec().commandLine()) + "</code></p>");

        out.print("<h2>Protection</h2><pre>");
        StatusCommand.printTable(job, line -> out.print(Svg.escape(line)));
        out.print("</pre><h2>Time line</h2><p>");
        for (RankActivity.Kind kind : RankActivity.Kind.values()) {
            out.print("<span><i class='" + kind.label + "'></i>" + kind.label + "</span>");
        }
        out.print("</p>");
        new TimeChart(job).draw(out);

        out.print("<h2>Traffic</h2><div class='maps'>");
        new HeatMap(traffic.messages, traffic.ranksPerCell, count -> String.format(Locale.ROOT, "%,d", count))
                .draw("Messages", out);
        new HeatMap(traffic.bytes, traffic.ranksPerCell, Units::bytes).draw("Bytes still in the logs", out);

        out.print("</div><h2>Ranks and history</h2><pre>");
        new Summary(job, line -> out.print(Svg.escape(line))).print();
        out.print("</pre></body></html>");
    }
}
