package vmpi.place;

import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import vmpi.mca.Setting;
import vmpi.mca.Settings;

/**
 * How ranks are dealt to hosts, numbered and bound.
 *
 * @param unit what {@code --map-by} names
 * @param perUnit the N of {@code ppr:N}; 0 to follow the slots
 * @param width the k of {@code PE=k}; 0 if it is not given
 */
public record Mapping(String unit, int perUnit, int width) {
    private static final String UNITS = "slot|node|core|hwthread|socket|package|numa";
    private static final Pattern TEXT = Pattern.compile(
            "(?:ppr:([1-9]\\d{0,5}):)?(" + UNITS + ")(?:[:,](?:oversubscribe|span|pe=([1-9]\\d{0,3})))*");

    public static final Setting<Mapping> MAP_BY = new Setting<>(
            "mpi.map.by",
            "slot",
            "slot, node, core, socket or ppr:N:node, each with :PE=k if wanted",
            "How ranks are dealt to hosts. Also --map-by.",
            Mapping::parse);
    public static final Setting<String> RANK_BY = Setting.oneOf(
            "mpi.rank.by",
            List.of("map", "slot", "node", "core", "socket"),
            "How ranks are numbered; by default as they are dealt. Also --rank-by.");
    public static final Setting<String> BIND_TO = Setting.oneOf(
            "mpi.bind.to",
            List.of("none", "core", "socket"),
            "What each rank is bound to, with taskset. Also --bind-to.");
    public static final Setting<Boolean> REPORT =
            Setting.flag("mpi.report.bindings", false, "Print where each rank runs. Also --report-bindings.");
    public static final List<Setting<?>> SETTINGS = List.of(MAP_BY, RANK_BY, BIND_TO, REPORT);

    private static Mapping parse(String text) {
        Matcher parts = TEXT.matcher(text.strip().toLowerCase(Locale.ROOT));
        if (!parts.matches()) {
            throw new IllegalArgumentException(text);
        }
        return new Mapping(
                parts.group(2).replaceAll("package|numa", "socket"),
                Integer.parseInt(Objects.requireNonNullElse(parts.group(1), "0")),
                Integer.parseInt(Objects.requireNonNullElse(parts.group(3), "0")));
    }

    /** Asking for several cores for each rank implies binding to them. */
    public static String binding(Settings settings) {
        return settings.has(BIND_TO) || settings.get(MAP_BY).width() == 0 ? settings.get(BIND_TO) : "core";
    }

    boolean isByNode() {
        return unit.equals("node") && perUnit == 0;
    }
}
