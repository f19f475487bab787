package vmpi.node;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CompilerOptionsTest {
    @Test
    void aCompilerHasACoreOnlyIfEachUnboundRankHasTwo() {
        assertThat(CompilerOptions.lacksCore(4, 8, false)).isFalse();
        assertThat(CompilerOptions.lacksCore(5, 8, false)).isTrue();
        assertThat(CompilerOptions.lacksCore(1, 8, true)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-XX:-TieredCompilation Main",
                "-Xmx1g -XX:CompilationMode=high-only Main",
                "-XX:CompileThreshold=100 -jar a.jar",
                "-XX:Flags=flags Main",
                "-XX:VMOptionsFile=options Main",
                "@options Main",
                "-ea @options"
            })
    void aUsersChoiceAboutCompilingIsLeftAlone(String line) {
        assertThat(isLeftOpen(line)).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"Main", "-Xmx64g -XX:+UseZGC -Dmail=a@b Compiler", "Main @list -XX:-TieredCompilation"})
    void otherOptionsAndTheProgramsArgumentsAreNoSuchChoice(String line) {
        assertThat(isLeftOpen(line)).isTrue();
    }

    @ParameterizedTest
    @CsvSource({
        "17.0.3+7, false",
        "17.0.15+6-LTS, true",
        "18.0.1, false",
        "25+36, true",
        "21.0.2+13-jvmci-23.1-b30, false"
    })
    void blackholesAreTrustedOnlyWhereTheirArgumentsEscape(String version, boolean trusted) {
        assertThat(CompilerOptions.keepsBlackholesArguments(Runtime.Version.parse(version)))
                .isEqualTo(trusted);
    }

    private static boolean isLeftOpen(String line) {
        return CompilerOptions.areLeftOpen(JavaLine.options(List.of(("java " + line).split(" ", -1))));
    }
}
