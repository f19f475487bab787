package vmpi.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static vmpi.it.Jobs.HOME;
import static vmpi.it.Jobs.PROGRAMS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import vmpi.launch.Spellings;

/** The same lines under Open MPI's {@code mpirun} and vmpi's. Other hosts are this one, behind a stand-in for {@code ssh}. */
class LaunchLinesIT {
    private static final String OPEN_MPI = "/usr/bin/mpirun.openmpi";

    @RegisterExtension
    final Jobs jobs = new Jobs();

    @BeforeEach
    void writeFiles() throws IOException {
        assumeTrue(Files.exists(Path.of(OPEN_MPI)), "Open MPI is not installed");
        jobs.write("rsh", """
                #!/bin/sh
                while [ "$1" = -p ]; do export PORT=$2; shift 2; done
                export WHERE=$1 OMPI_MCA_orte_tmpdir_base=$TMPDIR/$1
                shift
                exec sh -c "$*"
                """);
        jobs.write("show", """
                #!/bin/sh
                echo "$OMPI_COMM_WORLD_RANK/$OMPI_COMM_WORLD_SIZE $OMPI_COMM_WORLD_LOCAL_RANK ${WHERE:-} ${PORT:-} ${A:-} $PWD $*" \\
                  "$(grep Cpus_allowed_list /proc/self/status)"
                """);
        jobs.write("hosts", "aa slots=2\nBb slots=3\n");
        jobs.write("ranks", "rank 0=Bb slot=0\nrank 1=aa slot=0:0\n");
        jobs.write("app", "# two programs\n-np 1 -x A=5 ./show x\n\n-np 2 ./show y\n");
        jobs.write("tune", "-x A=9 --mca rmaps_base_mapping_policy node\n");
        jobs.write(
                ".openmpi/mca-params.conf",
                "plm_rsh_agent = " + jobs.folder() + "/rsh\n"
                        + "plm_rsh_no_tree_spawn = 1\nbtl_tcp_if_include = lo\noob_tcp_if_include = lo\n");
        jobs.with("HOME", jobs.folder().toString());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-H localhost:2 --map-by slot:PE=2 --bind-to core:overload-allowed ./show",
                "-np 1 --bind-to hwthread ./show",
                "-np 1 --cpu-set 0 --bind-to numa ./show",
                "-q -np 1 -x A=1 ./show a : -np 1 -wdir /usr --path . pwd",
                "--oversubscribe --app app",
                "--hostfile hosts --tune tune -np 7 --oversubscribe ./show",
                "--default-hostfile hosts --rank-by node --mca plm_rsh_args -p\t22 ./show",
                "-H aa,Bb -rf ranks ./show",
                "-H localhost,aa:2 --nolocal -np 1 ./show a : -np 1 --nolocal ./show b",
                "-np 3 -H localhost:2 --nooversubscribe ./show",
                "-hosts localhost ./show",
                "--timeout 1 -np 1 sleep 60"
            })
    void bothStartTheSameRanksInTheSamePlaces(String line) {
        assumeTrue(Runtime.getRuntime().availableProcessors() > 1, "one core is too few");
        Job theirs = run(OPEN_MPI, line);
        int status = theirs.status();
        Job ours = run(HOME.resolve("bin/mpirun").toString(), line);

        assertThat(ours.endsWith(status).lines())
                .as("%s%n%s", ours, theirs)
                .containsExactlyInAnyOrderElementsOf(theirs.lines());
        assertThat(ours.lines().isEmpty()).isEqualTo(status != 0);
    }

    @Test
    void bothWriteTheSameFiles() throws IOException {
        run(OPEN_MPI, "-np 2 --oversubscribe --tag-output --output-filename theirs ./show")
                .succeeds();
        run(HOME.resolve("bin/mpirun").toString(), "-np 2 --tag-output --output-filename ours ./show")
                .succeeds();

        for (String file : List.of("1/rank.0/stdout", "1/rank.1/stdout", "1/rank.1/stderr")) {
            assertThat(jobs.folder().resolve("ours").resolve(file))
                    .hasSameBinaryContentAs(jobs.folder().resolve("theirs").resolve(file));
        }
    }

    @Test
    void everyOptionInOpenMpisHelpIsKnownByName() {
        List<String> options = Pattern.compile("(?m)^ {0,3}(-\\S+)")
                .matcher(run(OPEN_MPI, "--help all").succeeds().out())
                .results()
                .flatMap(found -> Stream.of(found.group(1).split("\\|")))
                .toList();

        assertThat(options).hasSizeGreaterThan(150).allMatch(Spellings::isKnown);
    }

    @Test
    void aJvmThatOpenMpiHasStartedRefusesToBeRankZeroOfOne() {
        String jar = HOME.resolve("recovery/target/lib/vmpi.jar").toString();
        Job job = run(OPEN_MPI, "-np 2 --oversubscribe java -cp " + jar + ":" + PROGRAMS + " programs.Surroundings");

        assertThat(job.endsWith(1).err()).contains("Open MPI's mpirun has started", "vmpi's bin/mpirun");
        assertThat(job.out()).doesNotContain("0/1");
    }

    /** Open MPI binds by default, and vmpi does not. */
    private Job run(String mpirun, String line) {
        String binding = line.contains("--bind-to") || line.contains("-rf") ? "" : "--bind-to none ";
        return jobs.start(Stream.of((mpirun + " --allow-run-as-root " + binding + line).split(" "))
                .map(word -> word.replace('\t', ' '))
                .toArray(String[]::new));
    }
}
