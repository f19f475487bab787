package vmpi.place;

import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import vmpi.mca.Setting;
import vmpi.mca.Settings;

/**
 * What {@code --bind-to} asks for.
 *
 * @param unit empty if ranks are not bound
 * @param overloads whether a host takes all its slots even if that leaves too few cores for each
 */
public record Binding(Optional<Unit> unit, boolean overloads) {
    private static final Pattern TEXT = Pattern.compile("(|none|slot|cpu-?list|" + Unit.NAMES
            + ")(?:[:,](?:overload(?:-allowed)?|no-overload|if-supported|ordered))*");

    public static final Setting<Binding> BIND_TO = new Setting<>(
            "mpi.bind.to",
            "none",
            "none, hwthread, core, l1cache, l2cache, l3cache, numa, socket, package, board or cpu-list:ordered",
            "What each rank is bound to, with taskset. Also --bind-to.",
            Binding::parse);
    public static final Setting<String> CPU_SET = new Setting<>(
            "mpi.cpu.set",
            "",
            "a list of cores such as 0,2-5",
            "The cores of each host that ranks may use, counted from 0. Also --cpu-set.",
            text -> text.isEmpty() ? text : CpuLists.checked(text));

    /** Asking for several cores for each rank implies binding to them. */
    public static Binding of(Settings settings) {
        Binding given = settings.get(BIND_TO);
        Mapping mapping = Mapping.of(settings);
        boolean implied = mapping.width() > 0 && (!settings.has(BIND_TO) || given.overloads) && given.unit.isEmpty();
        return implied ? new Binding(Optional.of(mapping.cpu()), given.overloads) : given;
    }

    private static Binding parse(String typed) {
        String text = typed.toLowerCase(Locale.ROOT);
        Matcher parts = TEXT.matcher(text);
        if (!parts.matches()) {
            throw new IllegalArgumentException(typed);
        }
        String name = text.contains("ordered") || parts.group(1).equals("slot") ? "core" : parts.group(1);
        return new Binding(Unit.named(name), text.matches(".*[:,]overload.*"));
    }
}
