package vmpi.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.function.Consumer;

/** The text files of a job's folder, which grow by whole lines. */
public final class TextFiles {
    private static final int LONGEST_LINE = 1 << 16;

    private TextFiles() {}

    /** A missing file has no lines, and a line of absurd length comes in pieces. */
    public static void forEachLine(Path file, Consumer<String> reader) throws IOException {
        if (!Files.exists(file)) {
            return;
        }
        try (Reader in = new BufferedReader(new InputStreamReader(Files.newInputStream(file), UTF_8))) {
            StringBuilder line = new StringBuilder();
            for (int next; (next = in.read()) >= 0; ) {
                if (next == '\n' || line.append((char) next).length() == LONGEST_LINE) {
                    reader.accept(line.toString());
                    line.setLength(0);
                }
            }
        }
    }

    static void append(Path file, String line) throws IOException {
        Files.write(file, (line + "\n").getBytes(UTF_8), StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }
}
