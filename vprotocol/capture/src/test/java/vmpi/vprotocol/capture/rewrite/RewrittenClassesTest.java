package vmpi.vprotocol.capture.rewrite;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RewrittenClassesTest {
    private static final byte[] ORIGINAL = {1, 2, 3};
    private static final byte[] REWRITTEN = {4, 5, 6, 7};
    private static final String KEY = RewrittenClasses.key("A", 1, ORIGINAL);

    @TempDir
    Path folder;

    @Test
    void aLaterStartFindsOnlyWhatTheSameRulesHaveMadeOfTheSameBytes() {
        save(KEY);
        save("other");

        RewrittenClasses later = open();
        assertThat(later.get(KEY)).isEqualTo(REWRITTEN);
        assertThat(later.get(RewrittenClasses.key("A", 2, ORIGINAL))).isNull();
        assertThat(later.get(RewrittenClasses.key("A", 1, new byte[] {1, 2, 4})))
                .isNull();
        assertThat(folder.toFile().list()).containsExactly("kept");
    }

    @Test
    void aFileThatIsAlteredOrCutAnywhereCountsAsEmpty() throws IOException {
        save(KEY);
        byte[] whole = Files.readAllBytes(folder.resolve("kept"));
        for (int at = 0; at < whole.length; at++) {
            byte[] altered = whole.clone();
            altered[at] ^= 1;
            Files.write(folder.resolve("kept"), altered);
            assertThat(open().get(KEY)).isNull();
            Files.write(folder.resolve("kept"), Arrays.copyOf(whole, at));
            assertThat(open().get(KEY)).isNull();
        }
    }

    private void save(String key) {
        RewrittenClasses classes = open();
        classes.put(key, REWRITTEN);
        classes.saveAndClear();
    }

    private RewrittenClasses open() {
        return new RewrittenClasses(folder.resolve("kept").toString());
    }
}
