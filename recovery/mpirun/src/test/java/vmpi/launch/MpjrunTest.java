package vmpi.launch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MpjrunTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "-np 4 Main a -np 2 -v | -np 2 API java -cp . STARTER smpdev Main a -v",
                "-dev niodev -Xmx1g -Da=b -cp x:y -psl 9 Main | -Da=b --mca btl_eager_limit 9 API java -Xmx1g -cp x:y:. STARTER niodev Main",
                "--chaos --mca a b -jar a.jar c=d -np 3 | -np 3 --chaos --mca a b API java -cp a.jar:. STARTER smpdev a.jar c=d",
                "--chaos every=1s --tag-output Main | --chaos every=1s --tag-output API java -cp . STARTER smpdev Main",
                "--add-opens a/b=c --enable-preview -verbose Main | API java --add-opens a/b=c --enable-preview -verbose -cp . STARTER smpdev Main",
                "--resume logs | --resume logs"
            })
    void translates(String given, String expected) {
        assertThat(translate(given))
                .isEqualTo(expected.replace("API", "--mca dialect mpj").replace("STARTER", "vmpi.mpj.Starter"));
    }

    @Test
    void ranksAreDealtEvenlyOverTheMachines(@TempDir Path folder) throws IOException {
        Path machines = Files.writeString(folder.resolve("machines"), "a\r\n# spare\r\nb\r\n\r\nc");

        assertThat(translate("-np 7 -dev niodev -machinesfile " + machines + " Main"))
                .contains("--host a,a,a,b,b,c,c ");
        assertThat(translate("-np 2 -dev hybdev -machinesfile " + machines + " Main"))
                .contains("--host a,b ");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "-np 2|no program",
                "-dev|-dev takes a value",
                "-dev gmdev Main|gmdev",
                "-yarn Main|-yarn is not supported"
            })
    void namesWhatIsWrong(String given, String message) {
        assertThatThrownBy(() -> translate(given)).hasMessageContaining(message);
    }

    private static String translate(String line) {
        return String.join(
                " ", Mpjrun.translate(List.of(line.split(" ")), note -> {}).orElseThrow());
    }
}
