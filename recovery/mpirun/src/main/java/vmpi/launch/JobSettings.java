package vmpi.launch;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import vmpi.cluster.HostAssignment;
import vmpi.cluster.RemoteCommand;
import vmpi.control.Dialect;
import vmpi.coordinator.RecoveryPolicy;
import vmpi.job.JobFolder;
import vmpi.job.JobSpec;
import vmpi.mca.ConfigurationException;
import vmpi.mca.Setting;
import vmpi.mca.Settings;
import vmpi.output.OutputSettings;
import vmpi.place.HostLists;
import vmpi.place.Mapping;
import vmpi.rank.Catalog;
import vmpi.vprotocol.VLayer;

/** Knows every setting, and checks a job's before any rank starts. */
final class JobSettings {

    private static final int CLOSE_ENOUGH = 2;
    private static final Map<String, Setting<?>> DECLARED = collect();

    private JobSettings() {}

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
        Catalog.timers().select(settings);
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
        return DECLARED;
    }

    private static Map<String, Setting<?>> collect() {
        Map<String, Setting<?>> all = new TreeMap<>();
        Stream.of(
                        Catalog.all(),
                        RecoveryPolicy.SETTINGS,
                        Mapping.SETTINGS,
                        RemoteCommand.SETTINGS,
                        OutputSettings.ALL,
                        List.<Setting<?>>of(
                                JobFolder.DIR,
                                HostLists.DEFAULT_SLOTS,
                                HostAssignment.COPIES,
                                JobSpec.QUIET,
                                OutputOptions.TAG,
                                StandardInput.READER,
                                McaParameters.ENV_LIST,
                                Dialect.SETTING))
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
