package vmpi.launch;

import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import vmpi.cluster.HostAssignment;
import vmpi.cluster.RemoteShell;
import vmpi.coordinator.RecoveryPolicy;
import vmpi.job.JobFolder;
import vmpi.mca.Setting;
import vmpi.mca.Settings;
import vmpi.place.Mapping;
import vmpi.rank.Catalog;
import vmpi.timer.TimerComponent;
import vmpi.vprotocol.VLayer;

/** Collects a job's settings from the places where users give them, and checks them before any rank starts. */
final class JobSettings {
    private static final String MCA_VARIABLE = "OMPI_MCA_";
    private static final int CLOSE_ENOUGH = 2;
    private static final Map<String, Setting<?>> DECLARED = declared();

    private JobSettings() {}

    /** Open MPI's variables. A site may set many for that MPI, so unknown ones get no note. */
    static Settings ofEnvironment(Map<String, String> environment) {
        Map<String, String> values = new HashMap<>();
        environment.forEach((name, value) -> {
            if (name.startsWith(MCA_VARIABLE)) {
                values.put(Settings.nameOfMca(name.substring(MCA_VARIABLE.length())), value);
            }
        });
        values.keySet().retainAll(DECLARED.keySet());
        return new Settings(values);
    }

    /** Reads names and values in turn. */
    static Settings ofMca(List<String> pairs, Consumer<String> notes) {
        Map<String, String> values = new HashMap<>();
        Set<String> foreign = new LinkedHashSet<>();
        for (int i = 0; i < pairs.size(); i += 2) {
            String name = Settings.nameOfMca(pairs.get(i));
            if (DECLARED.containsKey(name)) {
                values.put(name, pairs.get(i + 1));
            } else {
                foreign.add(pairs.get(i));
            }
        }
        if (!foreign.isEmpty()) {
            List<String> spellings = DECLARED.keySet().stream()
                    .map(name -> name.substring(Settings.PREFIX.length()).replace('.', '_'))
                    .toList();
            notes.accept("ignoring --mca " + String.join(", ", foreign) + ", which vmpi does not have."
                    + foreign.stream().map(name -> suggestion(name, spellings)).collect(Collectors.joining()));
        }
        return new Settings(values);
    }

    /** The {@code mpi.*} properties. An unknown one may be the program's own, so only a near miss gets a note. */
    static Settings known(Map<String, String> properties, Consumer<String> notes) {
        Map<String, String> values = new TreeMap<>(properties);
        values.keySet().removeIf(name -> !name.startsWith(Settings.PREFIX));
        for (String name : values.keySet()) {
            String suggestion = DECLARED.containsKey(name) ? "" : suggestion(name, DECLARED.keySet());
            if (!suggestion.isEmpty()) {
                notes.accept(name + " is not a setting." + suggestion);
            }
        }
        return new Settings(values);
    }

    /** Returns {@code settings}, or throws {@link ConfigurationException} at a bad value. */
    static Settings checked(Settings settings) {
        DECLARED.values().forEach(settings::get);
        VLayer.select(settings);
        TimerComponent.framework().select(settings);
        return settings;
    }

    /** A sentence that offers the closest candidate, after a space; empty if none is close. */
    static String suggestion(String typed, Collection<String> candidates) {
        return candidates.stream()
                .min(Comparator.comparingInt(candidate -> distance(typed, candidate)))
                .filter(candidate -> distance(typed, candidate) <= Math.min(CLOSE_ENOUGH, typed.length() / 3))
                .map(candidate -> " Did you mean " + candidate + "?")
                .orElse("");
    }

    /** Every setting, by its name. */
    static Map<String, Setting<?>> declared() {
        Map<String, Setting<?>> all = new TreeMap<>();
        Stream.of(
                        Catalog.all(),
                        RecoveryPolicy.SETTINGS,
                        Mapping.SETTINGS,
                        List.<Setting<?>>of(
                                JobFolder.DIR, HostAssignment.COPIES, RemoteShell.AGENT, RemoteShell.LAUNCH_TIMEOUT))
                .flatMap(List::stream)
                .forEach(setting -> all.put(setting.name(), setting));
        return all;
    }

    /** The number of single-letter edits between two words. */
    private static int distance(String from, String to) {
        int[] row = IntStream.rangeClosed(0, to.length()).toArray();
        for (int i = 1; i <= from.length(); i++) {
            int diagonal = row[0]++;
            for (int j = 1; j <= to.length(); j++) {
                int replaced = diagonal + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(replaced, 1 + Math.min(row[j], row[j - 1]));
            }
        }
        return row[to.length()];
    }
}
