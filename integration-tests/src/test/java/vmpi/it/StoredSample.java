package vmpi.it;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;

/** The folder that a run of {@link programs.Sample} left in format 1, with rank 1 killed once. */
public final class StoredSample {
    private StoredSample() {}

    public static Path unpack(Path folder) throws IOException {
        return unpack("/format-1.zip", folder);
    }

    /** The same for another stored folder. */
    static Path unpack(String resource, Path folder) throws IOException {
        try (ZipInputStream zip = new ZipInputStream(StoredSample.class.getResourceAsStream(resource))) {
            for (ZipEntry entry; (entry = zip.getNextEntry()) != null; ) {
                Path file = folder.resolve(entry.getName());
                if (!entry.isDirectory()) {
                    Files.createDirectories(file.getParent());
                    Files.copy(zip, file);
                }
            }
        }
        return folder;
    }
}
