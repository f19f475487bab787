package bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.FileWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.util.Random;
import mpi.MPI;

/** Times one way of using a plain file. Arguments: read, write, append or reopen; the file; and the bytes in a call. */
public final class FileWork {
    static final long BYTES = 1L << 30;
    static final int LINES = 1_000_000;

    private FileWork() {}

    public static void main(String[] args) throws Exception {
        MPI.Init(args);
        byte[] piece = new byte[Integer.parseInt(args[2])];
        long startNs = System.nanoTime();
        switch (args[0]) {
            case "read" -> read(args[1], piece);
            case "write" -> write(args[1], piece);
            case "append" -> append(args[1], LINES, 1);
            default -> append(args[1], 1, LINES / 4);
        }
        System.out.println("seconds " + (System.nanoTime() - startNs) / 1e9);
        MPI.Finalize();
    }

    static void write(String file, byte[] piece) throws IOException {
        new Random(1).nextBytes(piece);
        try (OutputStream out = new FileOutputStream(file)) {
            for (long done = 0; done < BYTES; done += piece.length) {
                out.write(piece);
            }
        }
    }

    private static void read(String file, byte[] piece) throws IOException {
        long total = 0;
        try (InputStream in = new FileInputStream(file)) {
            for (int count; (count = in.read(piece)) > 0; ) {
                total += count;
            }
        }
        if (total != BYTES) {
            throw new IllegalStateException("it has read " + total + " bytes");
        }
    }

    private static void append(String file, int linesEachTime, int times) throws IOException {
        for (int time = 0; time < times; time++) {
            try (PrintWriter out = new PrintWriter(new FileWriter(file, UTF_8, true), true)) {
                for (int line = 0; line < linesEachTime; line++) {
                    out.println("step " + (time + line) + ",energy 0.125");
                }
            }
        }
    }
}
