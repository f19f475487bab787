package vmpi.vdump;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import vmpi.output.Console;

/** Output, usually the standard one, which stops once nobody reads it, and lets no control characters through. */
final class Lines implements AutoCloseable {
    static final class Closed extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    private final Writer out;

    Lines() {
        this(new FileOutputStream(FileDescriptor.out));
    }

    Lines(OutputStream stream) {
        out = new BufferedWriter(new OutputStreamWriter(stream, UTF_8), 1 << 16);
    }

    void print(String line) {
        try {
            out.append(Console.harmless(line)).append('\n');
        } catch (IOException e) {
            throw new Closed();
        }
    }

    void flush() {
        try {
            out.flush();
        } catch (IOException e) {
            throw new Closed();
        }
    }

    @Override
    public void close() {
        flush();
    }
}
