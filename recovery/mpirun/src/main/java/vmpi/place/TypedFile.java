package vmpi.place;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.function.Consumer;
import vmpi.mca.ConfigurationException;
import vmpi.mca.Units;

/** A short file that people write by hand, in which {@code #} begins a comment. */
public final class TypedFile {
    private static final int LONGEST = 16 << 20;

    private TypedFile() {}

    /** {@code kind} names it in an error: "hostfile". */
    public static String read(Path file, String kind) {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(LONGEST + 1);
            if (bytes.length > LONGEST) {
                throw new ConfigurationException(
                        "the " + kind + " " + file + " is longer than " + Units.bytes(LONGEST) + ".");
            }
            return new String(bytes, UTF_8).replace("\uFEFF", "");
        } catch (IOException e) {
            throw new ConfigurationException("cannot read the " + kind + " " + file
                    + (e instanceof NoSuchFileException ? ": it does not exist." : ": " + e + "."));
        }
    }

    /**
     * Hands over each line that says something, with single blanks between its words. If {@code reader} throws {@link
     * IllegalArgumentException}, the error names the line and the {@code expected} form.
     */
    public static void forEachLine(String text, String source, String expected, Consumer<String> reader) {
        int number = 0;
        for (String line : text.lines().toList()) {
            number++;
            String words = line.replaceFirst("#.*", "").replaceAll("\\h+", " ").strip();
            try {
                if (!words.isEmpty()) {
                    reader.accept(words);
                }
            } catch (IllegalArgumentException e) {
                throw new ConfigurationException(
                        source + ", line " + number + ": " + e.getMessage() + ". Expected " + expected + ".");
            }
        }
    }
}
