package vmpi.launch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MpjrunTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "-np 4 Main -np 2 | -np 4 API java -cp . STARTER multicore Main -np 2",
                "-dev niodev -Xmx1g -Da=b -cp x:y -psl 9 Main | -Da=b API java -Xmx1g -cp x:y:. STARTER niodev Main",
                "--chaos --mca a b -jar a.jar c=d | --chaos --mca a b API java -cp a.jar:. STARTER multicore a.jar c=d",
                "--chaos every=1s --tag-output Main | --chaos every=1s --tag-output API java -cp . STARTER multicore Main",
                "--resume logs | --resume logs"
            })
    void translates(String given, String expected) {
        assertThat(String.join(" ", Mpjrun.translate(List.of(given.split(" ")), "j")))
                .isEqualTo(expected.replace("API", "-Dvmpi.mpj.jar=j").replace("STARTER", "vmpi.mpj.Starter"));
    }

    @Test
    void namesWhatIsMissing() {
        assertThatThrownBy(() -> Mpjrun.translate(List.of("-np", "2"), "j")).hasMessageContaining("no program");
        assertThatThrownBy(() -> Mpjrun.translate(List.of("-dev"), "j")).hasMessageContaining("-dev takes a value");
    }
}
