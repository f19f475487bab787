package vmpi.place;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import vmpi.mca.ConfigurationException;
import vmpi.mca.Setting;

/** Reads the ways in which hosts are listed. Each method throws a {@link ConfigurationException} that names the mistake. */
public final class HostLists {
    public static final Setting<String> DEFAULT_FILE = Setting.text(
            "mpi.default.hostfile",
            "",
            "The hostfile of a job that names no hosts and has no allocation. Also --default-hostfile.");

    public static final Setting<Integer> DEFAULT_SLOTS = new Setting<>(
            "mpi.default.slots",
            "cores",
            "cores, or a number",
            "The slots of a host that a hostfile names without any.",
            text -> text.equalsIgnoreCase("cores") ? 0 : count(text));

    /** It must not begin like an option, since it becomes a word of {@code ssh}'s command line. */
    private static final Pattern HOST = Pattern.compile("((?:\\w[\\w.-]*@)?)(\\w[\\w.-]*)(?::(\\S*))?");

    /** An IPv6 address needs brackets only before a number of slots. */
    private static final Pattern ADDRESS =
            Pattern.compile("((?:\\w[\\w.-]*@)?)\\[?(\\p{XDigit}*(?::\\p{XDigit}*){2,7})(?:](?::(\\S*))?)?");

    private static final int LAST_PORT = 65_535;

    private HostLists() {}

    public static List<Slots> ofFile(Path file) {
        List<Slots> hosts = ofText(TypedFile.read(file, "hostfile"), file.toString());
        if (hosts.isEmpty()) {
            throw new ConfigurationException("the hostfile " + file + " names no host.");
        }
        return hosts;
    }

    /** Reads the lines of a hostfile, with an entry for each. */
    public static List<Slots> ofText(String text, String source) {
        List<Slots> hosts = new ArrayList<>();
        TypedFile.forEachLine(
                text,
                source,
                "HOST [slots=N] [max_slots=N] [port=N] [username=NAME], or HOST:N",
                line -> hosts.add(ofLine(line.replaceAll(" ?([=:]) ?", "$1").split(" ", -1))));
        return hosts;
    }

    /** Reads {@code a,b:2}, in which a bare name is one slot. */
    public static List<Slots> ofOption(String list) {
        try {
            return Arrays.stream(list.split(",", -1))
                    .map(word -> ofLine(word.strip()))
                    .map(host -> host.withCount(Math.max(1, host.count())))
                    .toList();
        } catch (IllegalArgumentException e) {
            throw new ConfigurationException(
                    "--host is \"" + list + "\": " + e.getMessage() + ". Expected HOST[:N],...");
        }
    }

    public static String toText(List<Slots> hosts) {
        return hosts.stream().map(Slots::toString).collect(Collectors.joining("\n"));
    }

    static Slots ofLine(String... words) {
        Matcher host = (ADDRESS.matcher(words[0]).matches() ? ADDRESS : HOST).matcher(words[0]);
        if (!host.matches()) {
            throw new IllegalArgumentException("\"" + words[0] + "\" is not a host's name");
        }
        int count = host.group(3) == null ? 0 : count(host.group(3));
        int max = Slots.UNLIMITED;
        int port = 0;
        String login = host.group(1);
        String cores = "";
        for (String word : Arrays.copyOfRange(words, 1, words.length)) {
            String[] parts = word.split("=", 2);
            switch (parts.length == 2 ? parts[0].toLowerCase(Locale.ROOT).replace('-', '_') : "") {
                case "slots", "cpu", "count" -> count = count(parts[1]);
                case "max_slots", "slots_max", "max_cpu", "cpu_max", "max_count", "count_max" -> max = count(parts[1]);
                case "port" -> port = port(parts[1]);
                case "username", "user_name" -> login = login(parts[1]);
                case "bound_to" -> cores = Rankfile.checkedCores(parts[1]);
                default -> throw new IllegalArgumentException("\"" + word + "\" is not understood");
            }
        }
        if (count > max) {
            throw new IllegalArgumentException("slots=" + count + " exceeds max_slots=" + max);
        }
        return new Slots(login + host.group(2), count == 0 && max != Slots.UNLIMITED ? max : count, max, port, cores);
    }

    private static int port(String text) {
        if (!text.matches("[1-9]\\d{0,4}") || Integer.parseInt(text) > LAST_PORT) {
            throw new IllegalArgumentException("\"" + text + "\" is not a port");
        }
        return Integer.parseInt(text);
    }

    private static String login(String name) {
        if (!name.matches("\\w[\\w.-]*")) {
            throw new IllegalArgumentException("\"" + name + "\" is not a user's name");
        }
        return name + "@";
    }

    private static int count(String text) {
        if (!text.matches("0*[1-9]\\d{0,5}")) {
            throw new IllegalArgumentException("\"" + text + "\" is not a number of slots");
        }
        return Integer.parseInt(text);
    }

    /** Joins the entries that name the same host, in any case. The first spelling stays, since Slurm and ssh compare case. */
    public static List<Slots> merge(List<Slots> hosts) {
        Map<String, Slots> byName = new LinkedHashMap<>();
        hosts.forEach(host -> byName.merge(host.host().toLowerCase(Locale.ROOT), host, Slots::plus));
        return List.copyOf(byName.values());
    }
}
