package vmpi.os;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs(OS.LINUX)
class ProcessGroupsTest {
    @Test
    void aProgramLeadsItsOwnGroup() throws Exception {
        String[] ids = inOwnGroup("cut", "-d", " ", "-f", "1,5", "/proc/self/stat")
                .strip()
                .split(" ", -1);
        assertThat(ids).containsExactly(ids[0], ids[0]);
    }

    @Test
    void itsArgumentsStayAsTheyAreAndPerlSaysNothing() throws Exception {
        assertThat(inOwnGroup("printf", "[%s]", "", "-e", "$HOME; `id` *", "a\nb"))
                .isEqualTo("[][-e][$HOME; `id` *][a\nb]");
    }

    private static String inOwnGroup(String program, String... arguments) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(program));
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().put("LC_ALL", "xx_XX.UTF-8");
        builder.environment().put("PERL5OPT", "-MNoSuchModule");
        Process process = ProcessGroups.inOwnGroup(builder).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).isZero();
        return output;
    }
}
