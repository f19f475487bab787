package vmpi.place;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import vmpi.mca.ConfigurationException;
import vmpi.mca.Units;

/** Reads the ways in which hosts are listed. Each method throws a {@link ConfigurationException} that names the mistake. */
public final class HostLists {
    /** It must not begin like an option, since it becomes a word of {@code ssh}'s command line. */
    private static final Pattern HOST = Pattern.compile("((?:\\w[\\w.-]*@)?)(\\w[\\w.-]*)(?::(\\S*))?");

    private static final Pattern SLURM_GROUP = Pattern.compile("(?:[^,\\[]|\\[[^]]*])+");
    private static final Pattern SLURM_RANGES = Pattern.compile("\\[([^]]*)]");
    private static final Pattern SLURM_COUNT = Pattern.compile("(\\d+)(?:\\(x(\\d+)\\))?");
    private static final int LONGEST_FILE = 16 << 20;

    private HostLists() {}

    public static List<Slots> ofFile(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(LONGEST_FILE + 1);
            if (bytes.length > LONGEST_FILE) {
                throw new ConfigurationException(
                        "the hostfile " + file + " is longer than " + Units.bytes(LONGEST_FILE) + ".");
            }
            List<Slots> hosts = ofText(new String(bytes, UTF_8).replace("\uFEFF", ""), file.toString());
            if (hosts.isEmpty()) {
                throw new ConfigurationException("the hostfile " + file + " names no host.");
            }
            return hosts;
        } catch (IOException e) {
            throw new ConfigurationException("cannot read the hostfile " + file
                    + (e instanceof NoSuchFileException ? ": it does not exist." : ": " + e + "."));
        }
    }

    /** Reads the lines of a hostfile. */
    public static List<Slots> ofText(String text, String source) {
        List<Slots> hosts = new ArrayList<>();
        int number = 0;
        for (String line : text.lines().toList()) {
            number++;
            String words = line.replaceFirst("#.*", "")
                    .replaceAll("\\h+", " ")
                    .replaceAll(" ?([=:]) ?", "$1")
                    .strip();
            try {
                if (!words.isEmpty()) {
                    hosts.add(ofLine(words.split(" ", -1)));
                }
            } catch (IllegalArgumentException e) {
                throw new ConfigurationException(source + ", line " + number + ": " + e.getMessage()
                        + ". Expected HOST [slots=N] [max_slots=N], or HOST:N.");
            }
        }
        return merge(hosts);
    }

    /** Reads {@code a,b:2}, in which a bare name is one slot. */
    public static List<Slots> ofOption(String list) {
        try {
            return merge(Arrays.stream(list.split(",", -1))
                    .map(word -> ofLine(new String[] {word.strip()}))
                    .map(host -> new Slots(host.host(), Math.max(1, host.count()), host.max()))
                    .toList());
        } catch (IllegalArgumentException e) {
            throw new ConfigurationException(
                    "--host is \"" + list + "\": " + e.getMessage() + ". Expected HOST[:N],...");
        }
    }

    /** The nodes and task counts of the Slurm allocation that this runs in; none outside one. */
    public static List<Slots> ofSlurm(Map<String, String> environment) {
        String nodes = environment.getOrDefault("SLURM_JOB_NODELIST", "");
        String tasks = environment.getOrDefault("SLURM_TASKS_PER_NODE", "");
        Iterator<Integer> counts = SLURM_COUNT
                .matcher(tasks)
                .results()
                .flatMap(count -> Collections.nCopies(
                        count.group(2) == null ? 1 : Integer.parseInt(count.group(2)), Integer.valueOf(count.group(1)))
                        .stream())
                .iterator();
        try {
            return SLURM_GROUP
                    .matcher(nodes)
                    .results()
                    .flatMap(group -> expand(group.group()))
                    .map(name -> new Slots(name, counts.hasNext() ? counts.next() : 1, Slots.UNLIMITED))
                    .toList();
        } catch (NumberFormatException e) {
            throw new ConfigurationException("cannot read SLURM_JOB_NODELIST, which is \"" + nodes + "\".");
        }
    }

    public static String toText(List<Slots> hosts) {
        return hosts.stream().map(Slots::toString).collect(Collectors.joining("\n"));
    }

    private static Slots ofLine(String[] words) {
        Matcher host = HOST.matcher(words[0]);
        if (!host.matches()) {
            throw new IllegalArgumentException("\"" + words[0] + "\" is not a host's name");
        }
        int count = host.group(3) == null ? 0 : count(host.group(3));
        int max = Slots.UNLIMITED;
        for (String word : Arrays.copyOfRange(words, 1, words.length)) {
            String[] parts = word.split("=", 2);
            switch (parts.length == 2 ? parts[0].toLowerCase(Locale.ROOT).replace('-', '_') : "") {
                case "slots", "cpu", "count" -> count = count(parts[1]);
                case "max_slots", "slots_max" -> max = count(parts[1]);
                default -> throw new IllegalArgumentException("\"" + word + "\" is not understood");
            }
        }
        if (count > max) {
            throw new IllegalArgumentException("slots=" + count + " exceeds max_slots=" + max);
        }
        return new Slots(
                host.group(1) + host.group(2).toLowerCase(Locale.ROOT),
                count == 0 && max != Slots.UNLIMITED ? max : count,
                max);
    }

    private static int count(String text) {
        if (!text.matches("0*[1-9]\\d{0,5}")) {
            throw new IllegalArgumentException("\"" + text + "\" is not a number of slots");
        }
        return Integer.parseInt(text);
    }

    /** Joins the entries that name the same host. */
    public static List<Slots> merge(List<Slots> hosts) {
        Map<String, Slots> byName = new LinkedHashMap<>();
        hosts.forEach(host -> byName.merge(host.host(), host, Slots::plus));
        return List.copyOf(byName.values());
    }

    /** Spells out {@code n[01-03,7]}. */
    private static Stream<String> expand(String name) {
        Matcher ranges = SLURM_RANGES.matcher(name);
        if (!ranges.find()) {
            return Stream.of(name);
        }
        return Arrays.stream(ranges.group(1).split(","))
                .map(range -> range.split("-"))
                .flatMap(ends -> IntStream.rangeClosed(
                                Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1]))
                        .mapToObj(number -> String.format(Locale.ROOT, "%0" + ends[0].length() + "d", number)))
                .flatMap(number -> expand(name.substring(0, ranges.start()) + number + name.substring(ranges.end())));
    }
}
