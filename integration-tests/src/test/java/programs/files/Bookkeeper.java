package programs.files;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.Closeable;
import java.io.DataOutputStream;
import java.io.File;
import java.io.FileOutputStream;
import java.io.FileWriter;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import mpi.MPI;
import vmpi.Checkpoint;

/**
 * Keeps files open across checkpoints, and never flushes. Arguments: a FOLDER, the steps, and by rank one way that no
 * checkpoint can hold: none, gzip, late or reader.
 */
public final class Bookkeeper {
    private Bookkeeper() {}

    public static void main(String[] args) throws Exception {
        MPI.Init(args);
        int rank = MPI.COMM_WORLD.getRank();
        int steps = Integer.parseInt(args[1]);
        String way = args.length > 2 + rank ? args[2 + rank] : "none";
        File own = Files.createDirectory(Path.of(args[0] + "-" + rank)).toFile();
        PrintWriter text = new PrintWriter(new File(own, "text"), UTF_8);
        text.println("step,value");
        BufferedWriter wide = Files.newBufferedWriter(own.toPath().resolve("wide"), UTF_16);
        DataOutputStream data =
                new DataOutputStream(new BufferedOutputStream(new FileOutputStream(new File(own, "data"))));
        RandomAccessFile records = new RandomAccessFile(new File(own, "records"), "rw");
        PrintWriter early = new PrintWriter(new File(own, "early"), UTF_8);
        early.println("closed after a few steps");
        PrintWriter screen = new PrintWriter(new BufferedWriter(new OutputStreamWriter(System.out, UTF_8)));
        OutputStream zipped = way.equals("gzip")
                ? new GZIPOutputStream(new FileOutputStream(new File(own, "steps.gz")))
                : OutputStream.nullOutputStream();
        Files.write(
                own.toPath().resolve("input"),
                IntStream.range(0, steps).mapToObj(String::valueOf).toList());
        BufferedReader input = Files.newBufferedReader(own.toPath().resolve("input"));

        long[] state = {0, rank};
        Checkpoint.protect("state", state);
        Checkpoint.restore();
        PrintWriter later = new PrintWriter(new FileWriter(new File(own, "later"), UTF_8, !way.equals("late")));
        while (state[0] < steps) {
            long[] sum = {state[1] + (way.equals("reader") ? Long.parseLong(input.readLine()) : 0)};
            MPI.COMM_WORLD.allReduce(sum, 1, MPI.LONG, MPI.SUM);
            state[1] = sum[0] * 31 + ++state[0];
            String row = state[0] + "," + state[1];
            text.println(row);
            later.println(row);
            wide.write(row);
            zipped.write(row.getBytes(UTF_8));
            data.writeInt(data.size());
            records.writeLong(state[1]);
            Files.writeString(own.toPath().resolve("snapshot-" + state[0] % 3), row);
            if (state[0] < 4) {
                early.println(row);
            } else if (state[0] == 4) {
                early.close();
            }
            if (rank == 0) {
                screen.println("step " + row);
            }
            Thread.sleep(5);
            if (state[0] % 10 == 0) {
                Checkpoint.save();
            }
        }
        for (Closeable file : List.of(text, wide, data, records, early, zipped, input, later)) {
            file.close();
        }
        screen.flush();
        MPI.Finalize();
    }
}
