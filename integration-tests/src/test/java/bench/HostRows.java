package bench;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What protection and encryption cost between two of the hosts that {@code .ci/cluster} makes. */
final class HostRows {
    private HostRows() {}

    static void print() {
        String cluster = System.getenv("VMPI_CLUSTER");
        if (cluster == null) {
            System.err.println("bench: the table of hosts needs VMPI_CLUSTER; see docs/testing.md.");
            return;
        }
        List<Map<String, Double>> best = Alternation.best(Stream.of(true, false)
                .flatMap(encrypt -> Stream.of("", Commands.PESSIMIST)
                        .map(protocol -> Commands.onHead(
                                cluster,
                                Commands.vmpi(
                                        2,
                                        "--host n1,n2 -Dmpi.btl.tcp.encrypt=" + encrypt + " " + protocol,
                                        "bench.Wire"))))
                .toList());
        Table table = new Table(
                "Between hosts",
                "Measure",
                "Encrypted: no protocol",
                "`pessimist`",
                "Ratio",
                "Unencrypted: no protocol",
                "`pessimist`",
                "Ratio");
        row(table, "8 B latency, µs", "named_us", 1.2, best);
        row(table, "8 B latency after `ANY_SOURCE`, µs", "any_us", 2.2, best);
        row(table, "64 KiB latency, µs", "long_us", 0, best);
        row(table, "Bytes on the wire for 8 B", "named_bytes", 1.3, best);
        row(table, "Bytes on the wire for 64 KiB", "long_bytes", 1.05, best);
    }

    /** A target of 0 is none. */
    private static void row(Table table, String label, String figure, double target, List<Map<String, Double>> best) {
        List<Object> cells = new ArrayList<>(List.of(label));
        for (int i = 0; i < best.size(); i += 2) {
            double plain = best.get(i).get(figure);
            double logged = best.get(i + 1).get(figure);
            cells.addAll(List.of(
                    plain, logged, target == 0 ? Table.times(logged / plain) : Table.atMost(logged / plain, target)));
        }
        table.row(cells.toArray());
    }
}
