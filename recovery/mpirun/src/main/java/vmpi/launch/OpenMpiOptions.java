package vmpi.launch;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import vmpi.mca.ConfigurationException;

/**
 * The options of Open MPI 4 and 5 that are not vmpi's own. Each stands for one that is, or means nothing here and gets a
 * note, or is refused because the job would differ without it.
 */
final class OpenMpiOptions {
    /** What becomes of an option that takes so many values. {@code text} is its replacement, or else the reason. */
    record Rule(int values, Kind kind, String text) {
        /** Returns the words that take its place. */
        List<String> apply(String typed, List<String> given, Consumer<String> notes) {
            return switch (kind) {
                case STANDS_FOR ->
                    Stream.of(text.split(" "))
                            .filter(word -> !word.isEmpty())
                            .flatMap(word -> word.equals("*")
                                    ? given.stream()
                                    : Stream.of(given.isEmpty() ? word : word.replace("%", given.get(0))))
                            .toList();
                case LISTS -> Directives.translate(text, given.get(0));
                case IGNORED -> {
                    notes.accept("ignoring " + typed + ": " + text + ".");
                    yield List.of();
                }
                case REFUSED -> throw new ConfigurationException(typed + " is not supported: " + text + ".");
            };
        }
    }

    enum Kind {
        STANDS_FOR,
        LISTS,
        IGNORED,
        REFUSED
    }

    private static final Map<String, Rule> RULES = new HashMap<>();

    static {
        add("n c", 1, Kind.STANDS_FOR, "-np %");
        add("machinefile", 1, Kind.STANDS_FOR, "--hostfile %");
        add("wd", 1, Kind.STANDS_FOR, "--wdir %");
        add("rf", 1, Kind.STANDS_FOR, "--rankfile %");
        add("gmca prtemca gprtemca omca gomca pmixmca gpmixmca", 2, Kind.STANDS_FOR, "--mca *");
        add("am amca", 1, Kind.STANDS_FOR, "--tune %");
        add("N npernode", 1, Kind.STANDS_FOR, "--map-by ppr:%:node");
        add("pernode", 0, Kind.STANDS_FOR, "--map-by ppr:1:node");
        add("npersocket", 1, Kind.STANDS_FOR, "--map-by ppr:%:socket --bind-to socket");
        add("ppr", 1, Kind.STANDS_FOR, "--map-by ppr:%");
        add("bynode", 0, Kind.STANDS_FOR, "--map-by node");
        add("byslot", 0, Kind.STANDS_FOR, "--map-by slot");
        add("bycore", 0, Kind.STANDS_FOR, "--map-by core");
        add("bysocket", 0, Kind.STANDS_FOR, "--map-by socket");
        add("bind-to-core", 0, Kind.STANDS_FOR, "--bind-to core");
        add("bind-to-socket", 0, Kind.STANDS_FOR, "--bind-to socket");
        add("bind-to-none", 0, Kind.STANDS_FOR, "--bind-to none");
        add("cpus-per-proc cpus-per-rank", 1, Kind.STANDS_FOR, "--mca cpus_per_rank %");
        add("cpu-set cpu-list", 1, Kind.STANDS_FOR, "--mca cpu_set %");
        add("use-hwthread-cpus", 0, Kind.STANDS_FOR, "--mca use_hwthreads true");
        add("nolocal", 0, Kind.STANDS_FOR, "--mca nolocal true");
        add("nooversubscribe", 0, Kind.STANDS_FOR, "--mca nooversubscribe true");
        add("oversubscribe", 0, Kind.STANDS_FOR, "--mca nooversubscribe false");
        add("default-hostfile", 1, Kind.STANDS_FOR, "--mca default_hostfile %");
        add("prefix", 1, Kind.STANDS_FOR, "--mca prefix %");
        add("timestamp-output", 0, Kind.STANDS_FOR, "--mca output_timestamp true");
        add("merge-stderr-to-stdout", 0, Kind.STANDS_FOR, "--mca output_merge true");
        add("disable-recovery", 0, Kind.STANDS_FOR, "--max-restarts 0");
        add("report-state-on-timeout", 0, Kind.STANDS_FOR, "--get-stack-traces");
        add(
                "display-devel-map display-diffable-map display-topo output-proctable",
                0,
                Kind.STANDS_FOR,
                "--display-map");
        add("display-devel-allocation", 0, Kind.STANDS_FOR, "--display-allocation");
        add("s preload-binary", 0, Kind.STANDS_FOR, "--copies-to-hosts --preload-binary");
        add("preload-files", 1, Kind.STANDS_FOR, "--copies-to-hosts --preload-files");
        add("allow-run-as-root noprefix", 0, Kind.STANDS_FOR, "");

        add("output", 1, Kind.LISTS, "--output");
        add("display", 1, Kind.LISTS, "--display");
        add("runtime-options rtos", 1, Kind.LISTS, "--runtime-options");

        add("v verbose show-progress", 0, Kind.IGNORED, "mpirun has no more to say");
        add(
                "d debug-devel debug-daemons debug-daemons-file leave-session-attached",
                0,
                Kind.IGNORED,
                "a daemon's errors are always shown");
        add(
                "novm do-not-resolve use-regexp fwd-mpirun-port enable-instant-on-support",
                0,
                Kind.IGNORED,
                "it tunes Open MPI's own daemons");
        add(
                "personality cf cartofile memory-alloc-kinds gpu-support",
                1,
                Kind.IGNORED,
                "it tunes Open MPI's own library");
        add("stream-buffering", 1, Kind.IGNORED, "Java buffers a rank's output itself");
        add("index-argv-by-rank", 0, Kind.IGNORED, "a Java program cannot see its argv[0]");
        add("debugger", 1, Kind.IGNORED, "no debugger is started");

        add("xml", 0, Kind.REFUSED, "output is plain text. Give --tag-output or --output-filename");
        add("xml-file", 1, Kind.REFUSED, "output is plain text. Give --tag-output or --output-filename");
        add("xterm", 1, Kind.REFUSED, "no windows are opened. Give --output-filename");
        add(
                "tv stop-on-exec stop-in-init stop-in-app",
                0,
                Kind.REFUSED,
                "debug a rank with java -agentlib:jdwp, or offline with --replay DIR --rank N --debug PORT");
        add("dvm terminate continuous", 0, Kind.REFUSED, "daemons start and end with each job");
        add("hnp max-vm-size launch-agent", 1, Kind.REFUSED, "each job starts vmpi's own daemon on each of its hosts");
        add("ompi-server report-uri report-events", 1, Kind.REFUSED, "jobs of different mpiruns cannot connect");
        add("enable-recovery", 0, Kind.REFUSED, "give -Dmpi.vprotocol=pessimist to have a dead rank restarted");
        add("with-ft", 1, Kind.REFUSED, "give -Dmpi.vprotocol=pessimist to have a dead rank restarted");
        add("initial-errhandler", 1, Kind.REFUSED, "set the error handler in the program");
        add("report-child-jobs-separately", 0, Kind.REFUSED, "a spawned process that fails ends the whole job");
        add("set-cwd-to-session-dir", 0, Kind.REFUSED, "name a folder with --wdir");
    }

    private OpenMpiOptions() {}

    /** By its name without dashes. */
    static Optional<Rule> find(String name) {
        return Optional.ofNullable(RULES.get(name));
    }

    static Set<String> names() {
        return RULES.keySet();
    }

    /** In a replacement, {@code %} stands for the value and {@code *} for all values. */
    private static void add(String names, int values, Kind kind, String text) {
        for (String name : names.split(" ", -1)) {
            RULES.put(name, new Rule(values, kind, text));
        }
    }
}
