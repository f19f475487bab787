package vmpi.launch;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import vmpi.mca.ConfigurationException;
import vmpi.node.JavaLine;
import vmpi.os.RawText;
import vmpi.place.HostLists;
import vmpi.place.Slots;

/** The command {@code mpjrun}, which translates MPJ Express's command line into {@code mpirun}'s. */
public final class Mpjrun {
    private static final String USAGE = """
            Usage: mpjrun [OPTION]... CLASS [ARGUMENT]...
                   mpjrun [OPTION]... -jar FILE [ARGUMENT]...
            Runs a program that is written for mpiJava 1.2 or MPJ Express. Its main method gets the rank,
            the number of ranks and the device before the arguments.

              -np N               The number of ranks. Default: one for each core.
              -cp PATH            The class path. The working directory is always on it.
              -dev DEVICE         multicore (the default), or niodev or hybdev for the hosts in ./machines.
              -machinesfile FILE  The hosts, one a line, over which the ranks are dealt evenly.
              -wdir DIR           The ranks' working directory.
              -psl BYTES          The longest message that is sent without waiting for its receive.

            As in MPJ Express, those may follow the program too. Before it may also stand settings, such as
            -Dmpi.vprotocol=pessimist, options of mpirun, such as --chaos, and any option of java.
            """;

    /** These are {@code java}'s, though {@code mpirun} has options of their names. */
    private static final Set<String> JAVA_FIRST = Set.of("-verbose", "-version");

    private static final Set<String> DEVICES = Set.of("multicore", "niodev", "hybdev", "mxdev", "native");

    private final CommandSpec mpirun = new CommandLine(new MpirunOptions()).getCommandSpec();
    private final Deque<String> words;
    private final Consumer<String> notes;
    private final List<String> options = new ArrayList<>();
    private final List<String> java = new ArrayList<>(List.of("java"));
    private final List<String> classPath = new ArrayList<>();
    /** The class or jar, and its arguments. */
    private final List<String> program = new ArrayList<>();

    private String device = "";
    private String machines = "";
    private String ranks = "";
    private boolean changesFolder;
    private boolean wantsHelp;

    private Mpjrun(List<String> words, Consumer<String> notes) {
        this.words = new ArrayDeque<>(words);
        this.notes = notes;
    }

    public static void main(String[] args) {
        Mpirun.run(notes -> translate(RawText.arguments(args), notes));
    }

    /** Empty after printing help. */
    static Optional<List<String>> translate(List<String> words, Consumer<String> notes) {
        return new Mpjrun(words, notes).translate();
    }

    private Optional<List<String>> translate() {
        while (!words.isEmpty()) {
            take(words.remove());
        }
        if (wantsHelp) {
            System.out.print(USAGE);
            return Optional.empty();
        }
        place();
        if (program.isEmpty()) {
            if (options.stream().noneMatch(word -> word.matches("--?(resume|replay|version|V)(=.*)?"))) {
                throw new ConfigurationException("no program to run. Try: mpjrun -np 4 Main, or mpjrun --help.");
            }
            return Optional.of(options);
        }
        // The program is looked for where mpjrun is started.
        if (program.get(0).endsWith(".jar")) {
            program.set(
                    0, changesFolder ? Path.of(program.get(0)).toAbsolutePath().toString() : program.get(0));
            classPath.add(0, program.get(0));
        }
        classPath.addAll(changesFolder ? List.of(Path.of("").toAbsolutePath().toString(), ".") : List.of("."));
        options.addAll(List.of("--mca", "dialect", "mpj"));
        java.addAll(List.of(
                "-cp",
                String.join(File.pathSeparator, classPath),
                "vmpi.mpj.Starter",
                device.isEmpty() || device.equals("multicore") ? "smpdev" : device));
        return Optional.of(
                Stream.of(options, java, program).flatMap(Collection::stream).toList());
    }

    /** MPJ Express's own options count wherever they stand. */
    private void take(String word) {
        switch (word) {
            case "-h" -> wantsHelp = true;
            case "-np" -> ranks = valueOf(word);
            case "-dev" -> device = device(valueOf(word));
            case "-cp", "-classpath" -> classPath.add(valueOf(word));
            case "-machinesfile" -> machines = valueOf(word);
            case "-jar" -> program.add(0, valueOf(word));
            case "-psl" -> options.addAll(List.of("--mca", "btl_eager_limit", valueOf(word)));
            case "-src" -> options.addAll(List.of("--copies-to-hosts", word));
            case "-wdir" -> {
                options.addAll(List.of(word, valueOf(word)));
                changesFolder = true;
            }
            case "-dport", "-mpjport", "-sport", "-mxboardnum", "-headnodeip" ->
                notes.accept("ignoring " + word + " " + valueOf(word) + ": vmpi chooses its ports and interfaces.");
            case "-debug" ->
                throw refusal(
                        word,
                        "debug a rank with -agentlib:jdwp, or offline with mpirun --replay DIR --rank N --debug PORT");
            case "-profile" -> throw refusal(word, "give -XX:StartFlightRecording, or see vdump trace");
            case "-yarn",
                    "-debugYarn",
                    "-amMem",
                    "-amCores",
                    "-containerMem",
                    "-containerCores",
                    "-yarnQueue",
                    "-appName",
                    "-amPriority",
                    "-mpjContainerPriority",
                    "-hdfsFolder" -> throw refusal(word, "jobs start through ssh or Slurm, and not on YARN");
            default -> takeOther(word);
        }
    }

    private void takeOther(String word) {
        if (!program.isEmpty() || !word.startsWith("-")) {
            program.add(word);
        } else if (word.equals("--help") || word.equals("-help")) {
            wantsHelp = true;
        } else if (word.equals("--class-path")) {
            classPath.add(valueOf(word));
        } else {
            OptionalInt own =
                    JAVA_FIRST.contains(word) ? OptionalInt.empty() : OptionWords.valuesOf(word, words.peek(), mpirun);
            List<String> into = own.isPresent() ? options : java;
            into.add(word);
            for (int left = own.orElse(JavaLine.TAKE_A_VALUE.contains(word) ? 1 : 0); left > 0; left--) {
                into.add(valueOf(word));
            }
        }
    }

    private void place() {
        boolean spreads = !device.isEmpty() && !device.equals("multicore") && !device.equals("native");
        boolean namesHosts =
                options.stream().anyMatch(word -> word.matches("--?(H|host|hostfile|machinefile|resume)(=.*)?"));
        if (device.equals("multicore") && !machines.isEmpty()) {
            notes.accept("ignoring -machinesfile: -dev multicore runs on this host.");
        } else if (!machines.isEmpty()) {
            deal(Path.of(machines));
        } else if (spreads && !namesHosts && Files.exists(Path.of("machines"))) {
            deal(Path.of("machines"));
        } else if (spreads && !namesHosts) {
            notes.accept(
                    "there is no file \"machines\" here, so the job runs on the allocation, or else on this host.");
        }
        if (!ranks.isEmpty()) {
            options.addAll(0, List.of("-np", ranks));
        }
    }

    /** Each line gets a block of ranks, and the first ones get one more if they do not divide. Slots count if the file gives any. */
    private void deal(Path file) {
        List<Slots> lines = HostLists.ofFile(file);
        if (lines.stream().anyMatch(line -> !line.toString().equals(line.host())) || !ranks.matches("|[1-9]\\d{0,3}")) {
            options.addAll(List.of("--hostfile", file.toString()));
            return;
        }
        int count = ranks.isEmpty() ? Runtime.getRuntime().availableProcessors() : Integer.parseInt(ranks);
        String hosts = IntStream.range(0, lines.size())
                .mapToObj(i -> Collections.nCopies(
                        count / lines.size() + (i < count % lines.size() ? 1 : 0),
                        lines.get(i).host()))
                .flatMap(List::stream)
                .collect(Collectors.joining(","));
        options.addAll(0, List.of("--host", hosts, "--map-by", "seq"));
    }

    private static String device(String name) {
        if (!DEVICES.contains(name)) {
            throw new ConfigurationException(
                    "-dev is \"" + name + "\"; expected multicore, niodev, hybdev, mxdev or native.");
        }
        return name;
    }

    private static ConfigurationException refusal(String option, String advice) {
        return new ConfigurationException(option + " is not supported: " + advice + ".");
    }

    private String valueOf(String option) {
        if (words.isEmpty()) {
            throw new ConfigurationException(option + " takes a value. See mpjrun --help.");
        }
        return words.remove();
    }
}
