package vmpi.node;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StackSizeTest {
    @ParameterizedTest
    @CsvSource({
        "java Main -Xss9m, java -Xss8192k Main -Xss9m",
        "java -Xss4M -cp . Main, java -Xss4M -cp . -Xss32768k Main",
        "java -Xss1g -jar a.jar -v, java -Xss1g -Xss1048576k -jar a.jar -v",
        "java -Xss2097152 --module=a/a.Main, java -Xss2097152 -Xss16384k --module=a/a.Main",
        "java @options Main, java @options Main"
    })
    void aReplacementGetsALargerStackThanTheUserHasAskedFor(String given, String expected) {
        List<String> command = List.of(given.split(" "));

        assertThat(StackSize.ofReplacement(JavaLine.options(command))
                        .map(option -> JavaLine.withLastOption(command, option))
                        .orElse(command))
                .containsExactly(expected.split(" "));
    }
}
