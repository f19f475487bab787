package vmpi.it;

import static org.assertj.core.api.Assertions.assertThat;
import static vmpi.it.Jobs.PROGRAMS;

import java.io.IOException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import programs.Surroundings;

/** Stand-ins for the schedulers' commands, which behave as their manuals or sources say. {@link ClusterIT} has the real Slurm. */
class SchedulersIT {
    private static final String OPTIONS = "--mca btl_tcp_if_include lo --report-bindings";

    @RegisterExtension
    final Jobs jobs = new Jobs();

    @BeforeEach
    void putStandInsOnThePath() {
        jobs.with("PATH", jobs.folder() + "/bin:" + System.getProperty("java.home") + "/bin:" + System.getenv("PATH"))
                .with("HOME", jobs.folder().toString());
    }

    /** PBS runs the words with no shell, and gives them neither the caller's input nor its output. */
    @ParameterizedTest
    @CsvSource({"pbs_tmrsh,1", "pbsdsh,2"})
    void pbs(String command, int options) throws IOException {
        jobs.with("PBS_NODEFILE", jobs.write("nodes", "a\na\nb\n").toString());
        standIn(command, "shift " + options + "; \"$@\" </dev/null >/dev/null 2>&1");

        assertSpansBothHosts(OPTIONS);
        assertThat(jobs.folder()).isDirectoryNotContaining("glob:**/.vmpi-*");
    }

    @Test
    void lsf() throws IOException {
        jobs.with("LSB_MCPU_HOSTS", "a 2 b 1 ");
        standIn("blaunch", "shift; exec sh -c \"$*\"");

        assertSpansBothHosts(OPTIONS);
    }

    @Test
    void gridEngine() throws IOException {
        jobs.with(
                "PE_HOSTFILE",
                jobs.write("nodes", "a 1 all.q@a UNDEFINED\na 1 long.q@a UNDEFINED\nb 1 all.q@b <NULL>\n")
                        .toString());
        standIn("qrsh", "[ \"$1 $2\" = '-inherit -V' ] && shift 3 && exec sh -c \"$*\"");

        assertSpansBothHosts(OPTIONS);
    }

    @Test
    void kubeflow() throws IOException {
        jobs.with(
                        "OMPI_MCA_orte_default_hostfile",
                        jobs.write("nodes", "a\nb slots=1\n").toString())
                .with("OMPI_MCA_orte_set_default_slots", "2")
                .with("OMPI_MCA_orte_keep_fqdn_hostnames", "true")
                .with("OMPI_MCA_plm_rsh_args", "-o ConnectionAttempts=10");
        standIn("ssh", "[ \"$2\" = ConnectionAttempts=10 ] && shift $(($# - 1)) && exec sh -c \"$1\"");

        assertThat(assertSpansBothHosts(OPTIONS).err()).hasLineCount(3);
    }

    /** From 23.11 on, srun takes the variable for -c, which overrules --whole. */
    @Test
    void srunIsNotToldTheShareOfOneTaskAndItsComplaintsAreShown() throws IOException {
        jobs.with("SLURM_JOB_ID", "1")
                .with("SLURM_JOB_NODELIST", "a,b")
                .with("SLURM_TASKS_PER_NODE", "2,1")
                .with("SLURM_CPUS_PER_TASK", "4");
        standIn(
                "srun",
                "[ -z \"$SLURM_CPUS_PER_TASK\" ] || exit 1; echo 'srun: warning: be careful' >&2; while [ \"$1\" != /bin/sh ]; do shift; done; exec \"$@\"");

        Job job = jobs.bin("mpirun", (OPTIONS + " printenv SLURM_CPUS_PER_TASK").split(" "))
                .succeeds();

        assertThat(job.lines()).containsExactly("4", "4", "4");
        assertThat(job.err()).containsOnlyOnce("srun: warning: be careful");
    }

    @Test
    void aDeadHostIsLeftOutIfTheOthersHaveRoomAndASlowOneHarmsNoOther() throws IOException {
        standIn("ssh", """
            shift $(($# - 2))
            [ "$1" = dead ] && echo 'no route' && exit 255
            [ "$1" = b ] && until [ -e a.started ]; do sleep 0.1; done
            touch "$1.started"
            exec sh -c "$2"
            """);

        assertThat(assertSpansBothHosts(OPTIONS + " -np 3 --host dead,b,a:2 --map-by slot", "b", "a")
                        .err())
                .contains("cannot start on host dead: no route", "starts without dead");
    }

    private void standIn(String name, String script) throws IOException {
        jobs.write("bin/" + name, "#!/bin/sh\n" + script + "\n");
    }

    private Job assertSpansBothHosts(String options) {
        return assertSpansBothHosts(options, "a", "b");
    }

    private Job assertSpansBothHosts(String options, String first, String last) {
        Job job = jobs.bin(
                        "mpirun",
                        (options + " java -XX:TieredStopAtLevel=1 -cp " + PROGRAMS + " " + Surroundings.class.getName())
                                .split(" "))
                .succeeds();
        assertThat(job.lines()).hasSize(3);
        assertThat(job.err()).contains("rank 0 runs on " + first, "rank 2 runs on " + last);
        return job;
    }
}
