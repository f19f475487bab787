package vmpi.place;

import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import vmpi.mca.Setting;
import vmpi.mca.Settings;

/**
 * How ranks are dealt to hosts.
 *
 * @param object what {@code --map-by} names: {@code slot}, {@code node}, {@code seq} or a {@link Unit}
 * @param perUnit the N of {@code ppr:N}; 0 to follow the slots
 * @param width the k of {@code PE=k}; 0 if it is not given
 * @param modifiers the other words after the object, in lower case
 */
public record Mapping(String object, int perUnit, int width, Set<String> modifiers) {
    private static final Pattern TEXT = Pattern.compile(
            "(?:ppr:([1-9]\\d{0,5}):)?(|slot|node|seq|sequential|" + Unit.NAMES
                    + ")((?:[:,](?:(?:no)?oversubscribe|span|nolocal|hwtcpus|corecpus|(?:no)?inherit|pe=([1-9]\\d{0,3})))*)");

    public static final Setting<Mapping> MAP_BY = new Setting<>(
            "mpi.map.by",
            "slot",
            "slot, node, seq, a part such as core or socket, or ppr:N:node, each with :PE=k, :SPAN or :NOOVERSUBSCRIBE if wanted",
            "How ranks are dealt to hosts. Also --map-by.",
            Mapping::parse);
    public static final Setting<String> RANK_BY = new Setting<>(
            "mpi.rank.by",
            "map",
            "map, slot, fill, span, node, or a part such as socket with :span if wanted",
            "How ranks are numbered; by default as they are dealt. Also --rank-by.",
            Mapping::parseOrder);
    public static final Setting<Integer> CPUS_PER_RANK = Setting.count(
            "mpi.cpus.per.rank", 0, 0, 9999, "The same as :PE=k in mpi.map.by, unless it is 0. Also --cpus-per-proc.");
    public static final Setting<Boolean> HWTHREADS =
            Setting.flag("mpi.use.hwthreads", false, "Count each hardware thread as a core. Also --use-hwthread-cpus.");
    public static final Setting<Boolean> NO_LOCAL =
            Setting.flag("mpi.nolocal", false, "Place no rank on mpirun's own host. Also --nolocal.");
    public static final Setting<Boolean> NO_OVERSUBSCRIBE =
            Setting.flag("mpi.nooversubscribe", false, "Refuse more ranks than slots. Also --nooversubscribe.");
    public static final Setting<Boolean> REPORT =
            Setting.flag("mpi.report.bindings", false, "Print where each rank runs. Also --report-bindings.");
    public static final List<Setting<?>> SETTINGS = List.of(
            MAP_BY,
            RANK_BY,
            CPUS_PER_RANK,
            HWTHREADS,
            NO_LOCAL,
            NO_OVERSUBSCRIBE,
            REPORT,
            Binding.BIND_TO,
            Binding.CPU_SET,
            HostLists.DEFAULT_FILE,
            Rankfile.FILE);

    /** {@link #MAP_BY}, with the settings that stand for its modifiers. */
    public static Mapping of(Settings settings) {
        Mapping given = settings.get(MAP_BY);
        Set<String> modifiers = new HashSet<>(given.modifiers);
        if (settings.get(HWTHREADS)
                || given.object.equals("hwthread")
                || settings.get(Binding.BIND_TO).unit().equals(Optional.of(Unit.HWTHREAD))) {
            modifiers.add("hwtcpus");
        }
        if (settings.get(NO_LOCAL)) {
            modifiers.add("nolocal");
        }
        if (settings.get(NO_OVERSUBSCRIBE)) {
            modifiers.add("nooversubscribe");
        }
        String object = settings.get(Rankfile.FILE).isEmpty() ? given.object : "seq";
        return new Mapping(
                object, given.perUnit, given.width > 0 ? given.width : settings.get(CPUS_PER_RANK), modifiers);
    }

    /** What counts as one processor. */
    public Unit cpu() {
        return modifiers.contains("hwtcpus") ? Unit.HWTHREAD : Unit.CORE;
    }

    /** The parts of a host that its ranks are dealt to. */
    public Unit unit() {
        return Unit.named(object).orElse(Unit.BOARD);
    }

    /** Whether each line of the hosts takes one rank, in their order. */
    public boolean isSequential() {
        return object.equals("seq");
    }

    public boolean avoidsThisHost() {
        return modifiers.contains("nolocal");
    }

    boolean oversubscribes() {
        return perUnit == 0 && !modifiers.contains("nooversubscribe");
    }

    boolean isByNode() {
        return object.equals("node") && perUnit == 0;
    }

    /** Whether every host gets a rank before any gets a second. */
    boolean spans() {
        return perUnit == 0 && modifiers.contains("span") && Unit.named(object).isPresent();
    }

    private static Mapping parse(String text) {
        Matcher parts = TEXT.matcher(text.toLowerCase(Locale.ROOT));
        if (!parts.matches()) {
            throw new IllegalArgumentException(text);
        }
        return new Mapping(
                parts.group(2).isEmpty() ? "slot" : parts.group(2).replace("sequential", "seq"),
                Integer.parseInt(Objects.requireNonNullElse(parts.group(1), "0")),
                Integer.parseInt(Objects.requireNonNullElse(parts.group(4), "0")),
                Set.copyOf(List.of(parts.group(3).split("[:,]"))));
    }

    private static String parseOrder(String typed) {
        String text = typed.toLowerCase(Locale.ROOT);
        if (!text.matches("map|slot|fill|span|node|(" + Unit.NAMES + ")(:fill|:span)?")) {
            throw new IllegalArgumentException(typed);
        }
        return text.replace(":fill", "");
    }
}
