package vmpi.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/** Runs a program unharmed and under kills, on one JVM, and compares all that it prints and leaves behind. */
final class Restores {
    /** The JDK and its options, as in {@code -Dimages.java="/opt/jdk/bin/java -XX:+UseZGC"}. */
    private static final String JAVA = System.getProperty("images.java", "java");

    private final Jobs jobs;
    private final FileTrees trees;
    private int runs;

    Restores(Jobs jobs) {
        this.jobs = jobs;
        this.trees = new FileTrees(jobs);
    }

    /**
     * Kills rank 0 at each of its save points. The other rank saves nothing, so that no round sends rank 0 past one. Returns
     * how many kills that makes.
     */
    int atEveryCall(String protocol, String jvmOptions, String program) throws IOException {
        String java = javaLine(jvmOptions, program);
        Path off = jobs.write("off", "-Dmpi.checkpoint.images=false");
        return compare(
                "-np 2 " + java,
                protocol + " -Dmpi.checkpoint.interval=0 --chaos rank=0,saves=1000 -np 1 " + java + " : -np 1 "
                        + javaLine(jvmOptions + " @" + off, program));
    }

    /** Returns how many kills the options have made. */
    int under(String options, int ranks, String program) throws IOException {
        String line = "-np " + ranks + " " + javaLine("", program);
        return compare(line, options + " " + line);
    }

    /** Returns the name of its class. */
    String generate(long seed) throws IOException {
        String name = "Generated" + seed;
        Path source = jobs.write(name + ".java", ProgramGenerator.generate(name, seed));
        int status = ToolProvider.getSystemJavaCompiler()
                .run(
                        null,
                        null,
                        null,
                        "--release",
                        "17",
                        "-proc:none",
                        "-cp",
                        Jobs.HOME + "/recovery/target/lib/vmpi.jar",
                        source.toString());
        assertThat(status).as("seed %d compiles", seed).isZero();
        return name;
    }

    private String javaLine(String options, String program) {
        return JAVA + " " + options + " -cp " + FileTrees.CLASS_PATH + ":" + jobs.folder() + " " + program;
    }

    private int compare(String unharmed, String harmed) throws IOException {
        String expected = run(unharmed).out();
        Map<String, String> files = trees.read("run-" + runs);
        Job job = run("-Dmpi.recovery.fallback=stop " + harmed);
        assertThat(job.out()).as("%s", job).isEqualTo(expected);
        assertThat(trees.read("run-" + runs)).as("%s", job).isEqualTo(files);
        assertThat(job.err()).doesNotContain("cannot save", "without protection");
        return (int)
                job.err().lines().filter(line -> line.contains("was killed by")).count();
    }

    /** Rank 0 has numbered lines on its standard input. */
    private Job run(String words) throws IOException {
        Path folder = Files.createDirectory(jobs.folder().resolve("run-" + ++runs));
        Stream<String> shell =
                Stream.of("sh", "-c", "cd \"$0\" && seq 200000 | \"$@\"", folder.toString(), Jobs.HOME + "/bin/mpirun");
        return jobs.start(Stream.concat(shell, Stream.of(words.split(" +"))).toArray(String[]::new))
                .succeeds();
    }
}
