package vmpi.vprotocol.file;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import vmpi.vprotocol.store.Blob;

class UnforcedBlobsTest {
    @TempDir
    Path folder;

    @Test
    void aShorterBlobIsWrittenOverADeletedOneAndNothingIsLeftOver() throws IOException {
        Object first;
        try (FileDisk disk = new FileDisk(folder)) {
            write(disk, "a", "the first and longest");
            first = inode("a");
            write(disk, "b", "the second");
            disk.delete(0, "a");
            assertThat(disk.list(0)).containsExactly("b");
            write(disk, "c", "third");
            disk.delete(0, "b");
            disk.forceBlob(0, "c");
            disk.deleteUnfinished(0);
        }
        assertThat(inode("c")).isEqualTo(first);
        assertThat(file("c")).hasContent("third");
        assertThat(FileDisk.names(file(""))).containsExactly("c");
    }

    @Test
    void oneThatHasBeenSetAsideIsLeftAsItIs() throws IOException {
        try (FileDisk disk = new FileDisk(folder)) {
            write(disk, "a", "first");
            Path aside = Files.createLink(folder.resolve("aside"), file("a"));
            write(disk, "b", "second");
            disk.delete(0, "a");
            write(disk, "c", "third");
            assertThat(aside).hasContent("first");
            assertThat(file("c")).hasContent("third");
        }
    }

    private static void write(FileDisk disk, String name, String text) {
        try (Blob.Writer blob = disk.create(0, name)) {
            blob.forceLater();
            blob.write(StandardCharsets.UTF_8.encode(text));
            blob.commit();
        }
    }

    private Path file(String name) {
        return folder.resolve("rank-0").resolve(name);
    }

    private Object inode(String name) throws IOException {
        return Files.getAttribute(file(name), "unix:ino");
    }
}
