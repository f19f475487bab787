package vmpi.place;

import java.nio.file.Path;
import java.util.List;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import vmpi.mca.ConfigurationException;
import vmpi.mca.Setting;

/** Open MPI's file that gives each rank its host and cores: {@code rank 0=aa slot=1:0-2}. */
public final class Rankfile {
    public static final Setting<String> FILE =
            Setting.text("mpi.rankfile", "", "A file that gives each rank its host and cores. Also --rankfile.");

    private static final Pattern LINE = Pattern.compile("(?i)rank (\\d{1,4})=(\\S+)(?: slots?=(\\S+))?");
    private static final Pattern RELATIVE = Pattern.compile("(?i)\\+n(\\d{1,5})");

    private Rankfile() {}

    /** One entry for each rank, in their order. {@code +n0} stands for the first of the {@code listed} hosts. */
    public static List<Slots> read(Path file, List<Slots> listed) {
        TreeMap<Integer, Slots> ranks = new TreeMap<>();
        TypedFile.forEachLine(
                TypedFile.read(file, "rankfile"), file.toString(), "rank N=HOST slot=[SOCKET:]CORES", text -> {
                    Matcher line = LINE.matcher(text.replaceAll(" ?([=:,;]) ?", "$1"));
                    if (!line.matches()) {
                        throw new IllegalArgumentException("\"" + text + "\" is not understood");
                    }
                    Slots host = host(line.group(2), listed);
                    String cores = line.group(3) == null ? "" : checkedCores(line.group(3));
                    if (ranks.put(
                                    Integer.valueOf(line.group(1)),
                                    new Slots(host.host(), 1, Slots.UNLIMITED, host.port(), cores))
                            != null) {
                        throw new IllegalArgumentException("rank " + line.group(1) + " has a line already");
                    }
                });
        for (int rank = 0; rank < Math.max(1, ranks.size()); rank++) {
            if (!ranks.containsKey(rank)) {
                throw new ConfigurationException("the rankfile " + file + " has no line for rank " + rank + ".");
            }
        }
        return List.copyOf(ranks.values());
    }

    /** Lists of cores, each after its socket if it has one, joined by semicolons. A star stands for all. */
    static String checkedCores(String cores) {
        for (String part : cores.split("[;:]", -1)) {
            if (!part.equals("*")) {
                CpuLists.parse(part);
            }
        }
        return cores;
    }

    private static Slots host(String name, List<Slots> listed) {
        Matcher relative = RELATIVE.matcher(name);
        if (!relative.matches()) {
            return listed.stream()
                    .filter(host -> host.isCalled(name))
                    .findFirst()
                    .orElseGet(() -> HostLists.ofLine(name));
        }
        int index = Integer.parseInt(relative.group(1));
        if (index >= listed.size()) {
            throw new IllegalArgumentException(name + " is past the last of the job's " + listed.size() + " hosts");
        }
        return listed.get(index);
    }
}
