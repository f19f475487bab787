package vmpi.launch;

import java.io.File;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import vmpi.control.Dialects;
import vmpi.coordinator.Chaos;
import vmpi.mca.ConfigurationException;

/** The command {@code mpjrun}, which translates MPJ Express's command line into {@code mpirun}'s. */
public final class Mpjrun {
    private static final String USAGE = """
            Usage: mpjrun [OPTION]... CLASS [ARGUMENT]...
                   mpjrun [OPTION]... -jar FILE [ARGUMENT]...
            Runs a program that is written for mpiJava 1.2 or MPJ Express. Its main method gets the rank,
            the number of ranks and the device before the arguments.
              -np N          The number of ranks. Default: one for each core.
              -cp PATH       The class path. The working directory is always on it.
              -dev DEVICE    Passed on to the program. Every rank is a process, whatever the device.
              -DNAME=VALUE   A setting, such as -Dmpi.vprotocol=pessimist, or another system property.
              -X..., -ea     Options for each rank's JVM.
            It also takes the options of mpirun, such as --chaos and --tag-output. See mpirun --help.
            """;
    private static final Pattern JVM_OPTION =
            Pattern.compile("-(X|verbose|agentlib:|agentpath:|javaagent:|ea:|da:).*|-(ea|da|esa|dsa|server)");

    /** The ports of MPJ Express's daemons, and its protocol limit. */
    private static final Set<String> IGNORED = Set.of("-dport", "-mpjport", "-sport", "-psl");

    private final CommandSpec mpirun = new CommandLine(new MpirunOptions()).getCommandSpec();
    private final List<String> options = new ArrayList<>();
    private final List<String> java = new ArrayList<>(List.of("java"));
    private final List<String> classPath = new ArrayList<>();
    private final Deque<String> words;
    private String device = "multicore";

    private Mpjrun(List<String> words) {
        this.words = new ArrayDeque<>(words);
    }

    public static void main(String[] args) {
        if (args.length == 1 && Set.of("-h", "-help", "--help").contains(args[0])) {
            System.out.print(USAGE);
            return;
        }
        try {
            Mpirun.main(translate(List.of(args), System.getProperty(Dialects.OLDER_JAR))
                    .toArray(String[]::new));
        } catch (ConfigurationException e) {
            System.err.println("vmpi: " + e.getMessage());
            System.exit(1);
        }
    }

    static List<String> translate(List<String> words, String apiJar) {
        return new Mpjrun(words).translate(apiJar);
    }

    private List<String> translate(String apiJar) {
        while (!words.isEmpty() && words.element().startsWith("-")) {
            take(words.remove());
        }
        if (words.isEmpty()) {
            if (Collections.disjoint(options, List.of("--resume", "-resume", "--version"))) {
                throw new ConfigurationException("no program to run. Try: mpjrun -np 4 Main, or mpjrun --help.");
            }
            return options;
        }
        if (words.element().endsWith(".jar")) {
            classPath.add(0, words.element());
        }
        classPath.add(".");
        options.add("-D" + Dialects.OLDER_JAR + "=" + apiJar);
        java.addAll(List.of("-cp", String.join(File.pathSeparator, classPath), "vmpi.mpj.Starter", device));
        return Stream.of(options, java, words).flatMap(Collection::stream).toList();
    }

    private void take(String option) {
        if (option.equals("-dev")) {
            device = valueOf(option);
        } else if (option.equals("-cp") || option.equals("-classpath")) {
            classPath.add(valueOf(option));
        } else if (option.equals("-machinesfile")) {
            options.addAll(List.of("--machinefile", valueOf(option)));
        } else if (IGNORED.contains(option)) {
            valueOf(option);
        } else if (JVM_OPTION.matcher(option).matches()) {
            java.add(option);
        } else if (!option.equals("-jar")) {
            options.add(option);
            for (int left = valuesTakenBy(option); left > 0; left--) {
                options.add(valueOf(option));
            }
        }
    }

    /** Only {@code --chaos} may or may not take one. */
    private int valuesTakenBy(String option) {
        OptionSpec known = mpirun.optionsMap().get(option);
        if (known == null) {
            return 0;
        }
        boolean schedule = !words.isEmpty() && Chaos.isSpecification(words.element());
        return schedule ? known.arity().max() : known.arity().min();
    }

    private String valueOf(String option) {
        if (words.isEmpty()) {
            throw new ConfigurationException(option + " takes a value. See mpjrun --help.");
        }
        return words.remove();
    }
}
