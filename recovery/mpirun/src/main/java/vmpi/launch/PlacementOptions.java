package vmpi.launch;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import vmpi.mca.Settings;
import vmpi.place.Mapping;

/** The options that stand for the settings of a {@link Mapping}. */
final class PlacementOptions {
    @Option(
            names = {"--map-by", "-map-by"},
            paramLabel = "HOW",
            description = "slot (the default), node, core, socket or ppr:N:node; add :PE=k for k cores a rank.")
    private @Nullable String mapBy;

    @Option(
            names = {"--npernode", "-npernode", "-N", "--N"},
            paramLabel = "N",
            description = "The same as --map-by ppr:N:node.")
    private @Nullable Integer perNode;

    @Option(
            names = {"--pernode", "-pernode"},
            hidden = true)
    private boolean onePerNode;

    @Option(
            names = {"--bynode", "-bynode"},
            hidden = true)
    private boolean byNode;

    @Option(
            names = {"--rank-by", "-rank-by"},
            paramLabel = "HOW",
            description = "Number the ranks by slot or by node.")
    private @Nullable String rankBy;

    @Option(
            names = {"--bind-to", "-bind-to"},
            paramLabel = "WHAT",
            description = "none (the default), core or socket.")
    private @Nullable String bindTo;

    @Option(
            names = {"--report-bindings", "-report-bindings"},
            description = "Print where each rank runs.")
    private boolean report;

    Settings settings() {
        Map<String, String> values = new HashMap<>();
        values.put(
                Mapping.MAP_BY.name(),
                perNode != null ? "ppr:" + perNode + ":node" : onePerNode ? "ppr:1:node" : byNode ? "node" : mapBy);
        values.put(Mapping.RANK_BY.name(), rankBy);
        // Ranks may always share cores.
        values.put(
                Mapping.BIND_TO.name(),
                bindTo == null ? null : bindTo.replaceFirst("(?i):(overload-allowed|if-supported).*", ""));
        values.put(Mapping.REPORT.name(), report ? "true" : null);
        values.values().removeIf(Objects::isNull);
        return new Settings(values);
    }
}
