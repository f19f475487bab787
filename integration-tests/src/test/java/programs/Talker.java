package programs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import mpi.MPI;
import mpi.MPIException;
import vmpi.Checkpoint;
import vmpi.control.Sessions;

/**
 * Each rank prints a line in each of {@link #STEPS} steps, and waits at {@link Hold#MIDDLE} before the last. The argument
 * says what is special:
 *
 * <ul>
 *   <li>{@code differs}: from {@link #DIFFERS_FROM} on, rank 0's lines end in the number of its process, which no log replays;
 *   <li>{@code saves}: the same, with a checkpoint before that;
 *   <li>{@code set-up}: with that checkpoint, and only the set-up prints that number, on an unfinished line;
 *   <li>{@code resuming}: with that checkpoint, and a process that jumps to it says so;
 *   <li>{@code ways}: lines take several ways to standard output, and standard error gets that number.
 * </ul>
 */
public final class Talker {
    public static final int STEPS = 12;
    public static final int DIFFERS_FROM = 8;

    private Talker() {}

    public static void main(String[] args) throws MPIException, IOException, InterruptedException {
        MPI.Init(args);
        String mode = args[0];
        int rank = MPI.COMM_WORLD.getRank();
        String incarnation = System.getenv(Sessions.INCARNATION_VARIABLE);
        boolean saves = !mode.equals("differs") && !mode.equals("ways");
        int[] step = {0};
        if (mode.equals("set-up")) {
            System.out.print(incarnation + ": ");
        } else if (mode.equals("ways")) {
            System.err.println("a remark");
            System.err.println("process " + incarnation);
        }
        Checkpoint.protect("step", step);
        if (saves && Checkpoint.restore() && mode.equals("resuming")) {
            System.out.println("resuming at step " + step[0]);
        }
        while (step[0] < STEPS) {
            if (step[0] == STEPS - 1) {
                Hold.pass(Hold.MIDDLE);
            }
            boolean differs = rank == 0 && step[0] >= DIFFERS_FROM && (mode.equals("differs") || mode.equals("saves"));
            print(line(rank, step[0]) + (differs ? " " + incarnation : ""), mode.equals("ways") ? step[0] % 4 : 0);
            System.gc();
            MPI.COMM_WORLD.barrier();
            if (++step[0] == DIFFERS_FROM - 2 && saves) {
                Checkpoint.save();
            }
        }
        MPI.Finalize();
    }

    public static String line(int rank, int step) {
        return "rank " + rank + " step " + step;
    }

    private static void print(String line, int way) throws IOException, InterruptedException {
        switch (way) {
            case 1 -> new FileOutputStream(FileDescriptor.out).write((line + "\n").getBytes(UTF_8));
            case 2 -> {
                try (OutputStream out = new FileOutputStream("/dev/stdout", true)) {
                    out.write((line + "\n").getBytes(UTF_8));
                }
            }
            case 3 -> new ProcessBuilder("echo", line).inheritIO().start().waitFor();
            default -> System.out.println(line);
        }
    }
}
