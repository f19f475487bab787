package vmpi.memory;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FileRemovalTest {
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void linksAreDeletedAndWhatTheyLeadToIsKept(boolean quietly, @TempDir Path root) throws IOException {
        Path home = Files.createDirectory(root.resolve("home"));
        Path thesis = Files.writeString(home.resolve("thesis"), "chapter 1");
        Path rank = Files.createDirectories(root.resolve("job/rank-0"));
        Files.writeString(rank.resolve("log"), "events");
        Files.createSymbolicLink(rank.resolve("to-folder"), home);
        Files.createSymbolicLink(rank.resolve("to-file"), thesis);
        Files.createSymbolicLink(rank.resolve("to-nothing"), root.resolve("missing"));
        Files.createSymbolicLink(root.resolve("link"), home);

        for (String name : new String[] {"job", "link", "missing"}) {
            if (quietly) {
                FileRemoval.deleteQuietly(root.resolve(name));
            } else {
                FileRemoval.delete(root.resolve(name));
            }
        }

        assertThat(root.toFile().list()).containsExactly("home");
        assertThat(thesis).hasContent("chapter 1");
    }
}
