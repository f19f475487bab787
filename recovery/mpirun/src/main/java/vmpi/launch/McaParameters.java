package vmpi.launch;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import vmpi.cluster.RemoteCommand;
import vmpi.coordinator.RecoveryPolicy;
import vmpi.job.JobSpec;
import vmpi.mca.ConfigurationException;
import vmpi.mca.Setting;
import vmpi.mca.Settings;
import vmpi.output.OutputSettings;
import vmpi.place.Binding;
import vmpi.place.HostLists;
import vmpi.place.Mapping;
import vmpi.place.Rankfile;
import vmpi.place.TypedFile;

/** Open MPI's parameters, from its files, its variables and {@code --mca}, and the settings that they stand for. */
final class McaParameters {
    static final Setting<String> ENV_LIST =
            Setting.text("mpi.env.list", "", "Variables for the ranks, as for -x, with semicolons between them.");

    private static final String VARIABLE = "OMPI_MCA_";
    private static final Pattern VARIABLES = Pattern.compile("(?:OMPI|PRTE)_MCA_(.+)");
    /** These choose and tune Open MPI's native parts. Sites set them for every job, so they get a note only on a command line. */
    private static final Pattern NATIVE = Pattern.compile(
            "(pml|mtl|osc|coll|btl|mpool|rcache|opal|pmix|psec|ess|io|fs|fcoll|shmem|memory|smsc|common)(_.*)?|mca_base_component_.*");

    /** Open MPI's names, where they are not a setting's. */
    private static final Map<String, Setting<?>> SYNONYMS = new HashMap<>();
    /** Any value of these but the one given here would change what the job does. */
    private static final Map<String, String> REFUSED = Map.of(
            "orte_abort_on_non_zero_status", "1|true|yes",
            "orte_enable_recovery", "0|false|no",
            "orte_xml_output", "0|false|no",
            "orte_fork_agent", "",
            "orte_launch_agent", "orted",
            "orte_default_dash_host", "",
            "mca_base_env_list_delimiter", ";",
            "rmaps_rank_file_physical", "0|false|no",
            "rmaps", "seq|round_robin|rank_file|ppr|\\^.*");

    static {
        add(Mapping.MAP_BY, "rmaps_base_mapping_policy", "rmaps_default_mapping_policy");
        add(Mapping.RANK_BY, "rmaps_base_ranking_policy", "rmaps_default_ranking_policy");
        add(Mapping.REPORT, "hwloc_base_report_bindings", "orte_report_bindings");
        add(Mapping.CPUS_PER_RANK, "rmaps_base_cpus_per_proc", "rmaps_base_cpus_per_rank");
        add(Mapping.HWTHREADS, "hwloc_base_use_hwthreads_as_cpus");
        add(Mapping.NO_LOCAL, "rmaps_base_no_schedule_local");
        add(Mapping.NO_OVERSUBSCRIBE, "rmaps_base_no_oversubscribe");
        add(Binding.BIND_TO, "hwloc_base_binding_policy", "hwloc_default_binding_policy");
        add(Binding.CPU_SET, "hwloc_base_cpu_list", "hwloc_base_cpu_set", "hwloc_default_cpu_list");
        add(Rankfile.FILE, "rmaps_rank_file_path", "orte_rankfile");
        add(HostLists.DEFAULT_FILE, "orte_default_hostfile", "prte_default_hostfile");
        add(HostLists.DEFAULT_SLOTS, "orte_set_default_slots", "prte_set_default_slots");
        add(RemoteCommand.AGENT, "orte_rsh_agent", "pls_rsh_agent", "plm_ssh_agent");
        add(RemoteCommand.ARGUMENTS, "plm_ssh_args");
        add(ENV_LIST, "mca_base_env_list");
        add(OutputOptions.TAG, "orte_tag_output");
        add(OutputSettings.TIMESTAMP, "orte_timestamp_output");
        add(JobSpec.QUIET, "orte_execute_quiet");
        add(RecoveryPolicy.MAX_RESTARTS, "orte_max_restarts");
    }

    private final Consumer<String> notes;
    private final Map<String, String> values = new HashMap<>();
    private final Set<String> ignored = new LinkedHashSet<>();

    private McaParameters(Consumer<String> notes) {
        this.notes = notes;
    }

    /** Those of the user's file, and on top of them those of the environment. */
    static Settings ofSurroundings(Map<String, String> environment, Consumer<String> notes) {
        McaParameters all = new McaParameters(notes);
        String named = environment.getOrDefault(
                VARIABLE + "mca_base_param_files", environment.get(VARIABLE + "mca_param_files"));
        String own = environment.getOrDefault("HOME", System.getProperty("user.home")) + "/.openmpi/mca-params.conf";
        // The first file wins.
        List<String> files = new ArrayList<>(named == null ? List.of(own) : List.of(named.split("[,:]")));
        Collections.reverse(files);
        files.stream().map(File::new).filter(File::isFile).forEach(file -> all.read(file.toPath()));
        new TreeMap<>(environment).forEach((name, value) -> {
            Matcher parameter = VARIABLES.matcher(name);
            if (parameter.matches() && !name.endsWith("_param_files")) {
                all.put(parameter.group(1), value);
            }
        });
        all.ignored.removeIf(NATIVE.asMatchPredicate());
        return all.finish("the MCA parameters ");
    }

    /** Those of the {@code --tune} files, and on top of them these names and values in turn. */
    static Settings ofOptions(List<Path> files, List<String> pairs, Consumer<String> notes) {
        McaParameters all = new McaParameters(notes);
        files.forEach(all::read);
        for (int i = 0; i < pairs.size(); i += 2) {
            all.put(pairs.get(i), pairs.get(i + 1));
        }
        return all.finish("--mca ");
    }

    /** Lines are {@code name = value}, or hold {@code --mca name value} and {@code -x NAME[=VALUE]}. */
    private void read(Path file) {
        TypedFile.forEachLine(
                TypedFile.read(file, "parameter file"),
                file.toString(),
                "NAME = VALUE, --mca NAME VALUE or -x NAME",
                line -> {
                    if (line.startsWith("-")) {
                        readOptions(new ArrayDeque<>(AppFile.words(line)));
                    } else if (line.contains("=")) {
                        String[] parts = line.split("=", 2);
                        put(parts[0].strip(), parts[1].strip().replaceFirst("^([\"'])(.*)\\1$", "$2"));
                    } else if (!line.startsWith("//")) {
                        throw new IllegalArgumentException("\"" + line + "\" is not understood");
                    }
                });
    }

    private void readOptions(Deque<String> words) {
        while (!words.isEmpty()) {
            String option = words.remove();
            if (option.matches("--?mca") && words.size() >= 2) {
                put(words.remove(), words.remove());
            } else if (option.matches("--?x") && !words.isEmpty()) {
                values.merge(ENV_LIST.name(), words.remove(), (earlier, next) -> earlier + ";" + next);
            } else {
                throw new IllegalArgumentException("\"" + option + "\" is not understood");
            }
        }
    }

    private void put(String typed, String value) {
        String name = typed.toLowerCase(Locale.ROOT);
        String allowed = REFUSED.get(name);
        Setting<?> synonym = SYNONYMS.get(name);
        if (allowed != null && !value.strip().toLowerCase(Locale.ROOT).matches(allowed)) {
            throw new ConfigurationException("the MCA parameter " + typed + " = " + value
                    + " is not supported, and the job would differ without it. Remove it.");
        } else if (name.equals("rmaps") && value.strip().equalsIgnoreCase("seq")) {
            values.put(Mapping.MAP_BY.name(), "seq");
        } else if (name.equals("orte_output_filename")) {
            values.putAll(OutputOptions.ofFilename(value));
        } else if (synonym != null) {
            values.put(synonym.name(), value);
        } else if (JobSettings.declared().containsKey(Settings.nameOfMca(name))) {
            values.put(Settings.nameOfMca(name), value);
        } else if (allowed == null && !name.matches("rmaps_base_oversubscribe|(orte|prte)_keep_fqdn_hostnames")) {
            ignored.add(typed);
        }
    }

    private Settings finish(String source) {
        if (!ignored.isEmpty()) {
            List<String> spellings = JobSettings.declared().keySet().stream()
                    .map(name -> name.substring(Settings.PREFIX.length()).replace('.', '_'))
                    .toList();
            notes.accept("ignoring " + source + String.join(", ", ignored) + ", which vmpi does not have."
                    + ignored.stream()
                            .map(name -> JobSettings.suggestion(name, spellings))
                            .collect(Collectors.joining()));
        }
        return new Settings(values);
    }

    private static void add(Setting<?> setting, String... names) {
        for (String name : names) {
            SYNONYMS.put(name, setting);
        }
    }
}
