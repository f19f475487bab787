package vmpi.launch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import vmpi.job.JobSpec;
import vmpi.mca.Settings;

class MpirunOptionsTest {
    private final List<String> notes = new ArrayList<>();

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "-npersocket 2 | mpi.map.by=ppr:2:socket",
                "--map-by=:OVERSUBSCRIBE | mpi.map.by=:OVERSUBSCRIBE",
                "--map-by pe-list=0,2:ordered | mpi.cpu.set=0,2",
                "--prtemca plm_ssh_args -q | mpi.plm.rsh.args=-q",
                "-mca hwloc_base_binding_policy core | mpi.bind.to=core",
                "--output TAG,dir=/o:nocopy | mpi.output.dir=/o/1",
                "--output-filename /o:nocopy,nojobid | mpi.output.copy=false",
                "-stdin ALL | mpi.stdin=ALL",
                "-qv | mpi.quiet=true"
            })
    void anOptionBecomesItsSetting(String options, String setting) {
        String[] parts = setting.split("=", 2);

        assertThat(job(options + " java Main").settings().asMap()).containsEntry(parts[0], parts[1]);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "-hosts localhost | unknown option -hosts. Did you mean --host?",
                "-xml | -xml is not supported",
                "--output xml | --output xml is not supported",
                "--mca orte_abort_on_non_zero_status 0 | orte_abort_on_non_zero_status",
                "--bind-to floor | mpi.bind.to",
                "--cpu-set a | mpi.cpu.set"
            })
    void whatCannotBeHadIsRefusedByName(String options, String message) {
        assertThatThrownBy(() -> job(options + " java Main")).hasMessageContaining(message);
    }

    @Test
    void whatMeansNothingHereGetsANote() {
        job("--debug-daemons --personality ompi --mca pml ob1 java Main");

        assertThat(String.join("\n", notes))
                .contains("ignoring --debug-daemons", "ignoring --personality", "ignoring --mca pml");
    }

    @Test
    void aLaterProgramMayCarryOptionsOfTheWholeRun() {
        MpirunOptions options = parse("-np 1 a : --timeout 5 --tag-output -np 2 b -np 3");

        assertThat(options.run().timeout()).hasSeconds(5);
        assertThat(options.newJob(notes::add).commandLine()).isEqualTo("-np 1 a : -np 2 b -np 3");
        assertThat(options.newJob(notes::add).tagOutput()).isTrue();
    }

    @Test
    void typedFilesAreReadAsPeopleTypeThem() throws IOException {
        Path app = write("app", "\uFEFF# two\r\n\t-np 1  a \"x y\"\r\n\r\n// gone\r\n-np 2 b # workers");
        Path ranks = write("ranks", "RANK 2 = +n0 slot = 1\r\n\r\nrank 0=Bb\tslot=0:0, 1\r\nrank 1=aa # any core");

        JobSpec job = job("-H aa,Bb -rf " + ranks + " --app " + app);

        assertThat(job.commandLine()).isEqualTo("-np 1 a 'x y' : -np 2 b");
        assertThat(job.programs())
                .extracting(JobSpec.Program::hosts)
                .containsExactly("Bb slots=1 bound_to=0:0,1", "aa slots=1\naa slots=1 bound_to=1");
    }

    @Test
    void theEnvironmentWinsOverTheUsersFile() throws IOException {
        write(
                ".openmpi/mca-params.conf",
                "# mine\r\nVprotocol = pessimist\r\npml=ob1\r\nplm_rsh_args = \"-p 1\"\r\nrmaps_base_mapping_policy\t=\tnode\r\nfoo=1");

        Settings settings = McaParameters.ofSurroundings(
                Map.of("HOME", folder.toString(), "OMPI_MCA_rmaps_base_mapping_policy", "core"), notes::add);

        assertThat(settings.asMap())
                .isEqualTo(Map.of("mpi.vprotocol", "pessimist", "mpi.plm.rsh.args", "-p 1", "mpi.map.by", "core"));
        assertThat(notes).singleElement().asString().contains("foo").doesNotContain("pml");
    }

    @Test
    void aResumedJobKeepsItsRanksAndItsOutput() {
        JobSpec recorded = job("-np 2 java Main");

        assertThat(parse("-np 2 --resume x").resumedJob(recorded, notes::add).ranks())
                .isEqualTo(2);
        assertThatThrownBy(() -> parse("-np 3 --resume x").resumedJob(recorded, notes::add))
                .hasMessageContaining("-np is 3");
        assertThatThrownBy(() -> parse("--timestamp-output --resume x").resumedJob(recorded, notes::add))
                .hasMessageContaining("mpi.output.timestamp");
    }

    private Path write(String name, String text) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        return Files.writeString(folder.resolve(name), text);
    }

    private JobSpec job(String line) {
        return parse(line).newJob(notes::add);
    }

    private MpirunOptions parse(String line) {
        return MpirunOptions.parse(List.of(line.split(" ")), notes::add);
    }
}
