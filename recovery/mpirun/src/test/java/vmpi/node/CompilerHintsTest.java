package vmpi.node;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Method;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** The JVM passes over a hint whose method has been renamed, in silence. */
class CompilerHintsTest {
    @ParameterizedTest
    @FieldSource("vmpi.node.CompilerHints#NEVER_INLINED")
    void eachHintNamesAMethod(String hint) throws ClassNotFoundException {
        String[] parts = hint.split("::", 2);
        assertThat(Class.forName(parts[0], false, getClass().getClassLoader()).getDeclaredMethods())
                .extracting(Method::getName)
                .anyMatch(name -> name.matches(parts[1].replace("*", ".*")));
    }
}
